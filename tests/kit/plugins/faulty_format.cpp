#include <cstdlib>

#include "antipode/dataset.hpp"

namespace antipode {

// It crashes on an empty file, and its ids change with each reading.
class FaultyFormat {
 public:
  static About about() { return {"faulty_format", "For tests"}; }
  explicit FaultyFormat(const Setup& /*setup*/) {}

  static void parse(const std::string& /*name*/, const Reader& bytes, const RecordSink& sink) {
    static int readings = 0;
    if (bytes.read_rest().empty()) std::abort();
    sink.add(make_record("user", std::to_string(++readings)));
  }
};

}  // namespace antipode

ANTIPODE_EXPORT_DATASET(antipode::FaultyFormat)
