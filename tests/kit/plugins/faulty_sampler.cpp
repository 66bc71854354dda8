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
            {Parameter::choice("fault",
                               {"none", "positive", "threads", "batches", "seed", "hangs", "state",
                                "crashes", "sum", "tilt", "swap"},
                               "Which")}};
  }

  explicit FaultySampler(const Setup& setup)
      : host_(setup.host()),
        graph_(setup.graph()),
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

  void log_probabilities(std::span<const User> users, std::span<const Item> items,
                         MatrixMap logs) const {
    fill_logarithms(host_, users, items, logs, [&](User user, Item item) {
      if (fault_ == "sum") return 1.0 / graph_.items();
      const uint32_t count = graph_.candidates(user);
      // What one half of the candidates gains, or the first alone, as many of the last lose.
      const uint32_t moved = fault_ == "tilt" ? count / 2 : 1;
      const double error = fault_ == "tilt" ? 0.06 : fault_ == "swap" ? 0.7 : 0;
      if (item <= graph_.candidate(user, moved - 1)) return (1 + error) / count;
      return (item >= graph_.candidate(user, count - moved) ? 1 - error : 1) / count;
    });
  }

 private:
  Host host_;
  Graph graph_;
  std::string fault_;
  Stream stream_;
  uint64_t seen_ = 0;
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::FaultySampler)
