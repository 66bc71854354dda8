#include "antipode/dataset.hpp"
#include "plugins/datasets/text/lines.hpp"

namespace antipode {

class AdjacencyDataset {
 public:
  static About about() { return {"adjacency", "One line for each user: its id, then its items"}; }
  explicit AdjacencyDataset(const Setup& /*setup*/) {}

  void parse(const std::string& /*name*/, const Reader& bytes, const RecordSink& sink) const {
    for_each_line(bytes, " \t\r", [&](size_t, const auto& words) {
      for (size_t n = 1; n < words.size(); ++n) sink.add(make_record(words[0], words[n]));
    });
  }
};

}  // namespace antipode

ANTIPODE_EXPORT_DATASET(antipode::AdjacencyDataset)
