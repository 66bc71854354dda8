#include <cstdlib>
#include <thread>

#include "antipode/sampler.hpp"

namespace antipode {

// A uniform sampler with the one fault that its setting names.
class FaultySampler {
 public:
  static About about() {
    return {"faulty_sampler",
            "For tests",
            {Parameter::choice(
                "fault",
                {"none", "positive", "threads", "batches", "seed", "hangs", "state", "crashes"},
                "Which")}};
  }

  explicit FaultySampler(const Setup& setup)
      : graph_(setup.graph()),
        fault_(setup.text("fault")),
        stream_(setup.host()
                    .stream("negatives", fault_ == "seed" ? 0 : setup.abi().host->seed)
                    .branch(fault_ == "threads" ? setup.host().threads() : 0)) {}

  void draw(const Batch& batch, const Negatives& negatives) {
    if (fault_ == "crashes") std::abort();
    for (size_t n = 0; n < batch.size(); ++n, ++seen_) {
      while (fault_ == "hangs" && graph_.candidates(batch.users[n]) == 1)
        std::this_thread::sleep_for(std::chrono::seconds(1));
      Random random = stream_.at(fault_ == "state"     ? seen_
                                 : fault_ == "batches" ? n
                                                       : batch.position + n);
      for (Item& item : std::span(negatives.items + n * batch.negatives, batch.negatives)) {
        item = fault_ == "positive" ? batch.positives[n]
                                    : graph_.uniform_candidate(batch.users[n], random);
      }
    }
  }

 private:
  Graph graph_;
  std::string fault_;
  Stream stream_;
  uint64_t seen_ = 0;
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::FaultySampler)
