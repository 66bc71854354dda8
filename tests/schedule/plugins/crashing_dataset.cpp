#include <csignal>

#include "antipode/dataset.hpp"

namespace antipode {

struct CrashingDataset {
  static About about() { return {"crashing", "Ends its process"}; }
  explicit CrashingDataset(const Setup& /*setup*/) {}

  void generate(const RecordSink& /*sink*/) { std::raise(SIGSEGV); }
};

}  // namespace antipode

ANTIPODE_EXPORT_DATASET(antipode::CrashingDataset)
