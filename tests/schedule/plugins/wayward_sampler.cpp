// A sampler with state, which misbehaves on request. What the environment asks of it stays out of a
// run's identity:
//
//   WAYWARD_HEALED    it ignores `fault`
//   WAYWARD_PAUSE_US  it sleeps in each step
//   WAYWARD_TRACE     a file that gets a line "EVENT SEED PID" for each start and each cache fill
//   WAYWARD_SIGNAL    it sends this signal to the process group at the start of the fourth epoch
//   WAYWARD_HOLD      it stays in the fourth epoch for as long as this file exists
//   WAYWARD_SALT      it draws other negatives
//   WAYWARD_BURN_MS   it spends this much CPU time on filling its cache
//   WAYWARD_NO_MEMORY it runs out of memory when it resumes
//   WAYWARD_WORD      it logs a word of the stream with this name
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <string>
#include <utility>

#include "antipode/sampler.hpp"

namespace antipode {

class WaywardSampler {
 public:
  static About about() {
    return {"wayward",
            "For tests",
            {Parameter::choice(
                 "fault", {"none", "crash", "abort", "throw", "exit", "hang", "chatter", "greed"},
                 "What it does in its second step"),
             Parameter::integer("faulty_seed", 0, "The only seed that has the fault; 0 for all")}};
  }

  explicit WaywardSampler(const Setup& setup)
      : host_(setup.host()), graph_(setup.graph()), seed_(setup.abi().host->seed) {
    const auto faulty_seed = setup.integer<uint64_t>("faulty_seed");
    if (std::getenv("WAYWARD_HEALED") == nullptr && (faulty_seed == 0 || faulty_seed == seed_)) {
      fault_ = setup.text("fault");
    }
    trace("start");
    if (const char* name = std::getenv("WAYWARD_WORD")) {
      host_.log("sampler's word " + std::to_string(host_.stream(name).at(0).word()));
    }
    host_.cached("table", 1, [&](std::byte* /*bytes*/) {
      trace("fill");
      usleep(20 * number_in("WAYWARD_PAUSE_US"));
      const std::clock_t end =
          std::clock() + number_in("WAYWARD_BURN_MS") * (CLOCKS_PER_SEC / 1000);
      while (std::clock() < end) {
      }
    });
  }

  void draw(const Batch& batch, const Negatives& negatives) {
    usleep(number_in("WAYWARD_PAUSE_US"));
    if (++steps_ == 2 && fault_ != "none") misbehave();
    if (batch.epoch == 3 && std::exchange(epoch_, batch.epoch) == 2) await_the_test();
    epoch_ = batch.epoch;
    // Each draw depends on all before it, so a state that is not restored changes the results.
    for (size_t n = 0; n < batch.size() * negatives.layout.width; ++n) {
      Random random = host_.stream("negatives").at(history_);
      negatives.items[n] =
          graph_.uniform_candidate(batch.users[n / negatives.layout.width], random);
      history_ = (history_ * 31 + negatives.items[n] + 1) % 1'000'000'007;
    }
  }

  void save(Scope /*scope*/, const Writer& writer) const { writer.write(history_); }
  void load(Scope /*scope*/, const Reader& reader) {
    if (number_in("WAYWARD_NO_MEMORY") != 0) throw std::bad_alloc();
    history_ = reader.read<uint64_t>();
  }

 private:
  static int number_in(const char* variable) {
    const char* text = std::getenv(variable);
    return text == nullptr ? 0 : std::atoi(text);
  }

  void trace(const char* event) const {
    if (const char* path = std::getenv("WAYWARD_TRACE")) {
      std::ofstream(path, std::ios::app) << event << ' ' << seed_ << ' ' << getpid() << '\n';
    }
  }

  void await_the_test() const {
    if (const int signal = number_in("WAYWARD_SIGNAL")) kill(0, signal);
    if (const char* path = std::getenv("WAYWARD_HOLD")) {
      trace("hold");
      while (access(path, F_OK) == 0) usleep(5000);
    }
  }

  void misbehave() {
    host_.log("about to " + fault_);
    std::printf("last words");
    if (fault_ == "crash") std::raise(SIGSEGV);
    if (fault_ == "abort") std::abort();
    if (fault_ == "throw") throw Error("it's broken");
    if (fault_ == "exit") std::exit(0);
    if (fault_ == "greed") hoard_.assign(100'000'000, 'x');
    for (int n = 0; fault_ == "chatter" && n < 20'000; ++n) std::printf("line %d \xff\n", n);
    while (fault_ == "hang") pause();
  }

  Host host_;
  Graph graph_;
  uint64_t seed_;
  std::string fault_ = "none";
  uint64_t history_ = number_in("WAYWARD_SALT");
  uint64_t steps_ = 0;  // in this process, as is the next
  uint32_t epoch_ = 0;
  std::string hoard_;
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::WaywardSampler)
