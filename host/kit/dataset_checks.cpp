#include <fmt/core.h>

#include "host/data/load.hpp"
#include "host/kit/checks.hpp"
#include "host/plugins/instance.hpp"
#include "host/system/files.hpp"
#include "host/system/random.hpp"
#include "host/system/stopwatch.hpp"

namespace antipode::host {
namespace {

constexpr const char* no_file_given = "not checked: give a sample with --set path=FILE";

Dataset read_with(const Subject& subject, uint32_t threads) {
  return load_dataset(subject.data().dataset, subject.data().split, CheckRuntime(threads));
}

std::string reading_repeats(const Subject& subject) {
  if (!subject.has_data()) return no_file_given;
  expect(read_with(subject, 1).digest == read_with(subject, 3).digest,
         "two readings gave other pairs");
  return "";
}

// An error is as good as records here.
std::string survives_bad_input(const Subject& subject) {
  if (!subject.plugin().can(ANTIPODE_PARSE)) return "it reads no file";
  const std::string sample =
      subject.has_data() ? read_file(subject.data().dataset.path).substr(0, 2000) : "1,2 3\t4\n";
  const CheckRuntime runtime(1);
  const antipode_record_sink sink{
      nullptr, [](void*, const antipode_record*, uint64_t) -> antipode_error { return nullptr; }};
  Random random = random_stream(0, "damage").at(0);
  for (uint32_t round = 0; round < 300; ++round) {
    std::string damaged = sample.substr(0, round == 0 ? 0 : 1 + random.below(sample.size() + 1));
    for (uint32_t n = 0; !damaged.empty() && n < round / 10; ++n) {
      damaged[random.below(damaged.size())] = static_cast<char>(random.word());
    }
    std::string_view remaining = damaged;
    const antipode_reader reader = reader_over(remaining);
    const Instance instance(subject.data().dataset.reader, runtime, {});
    instance.table<antipode_records>(ANTIPODE_PARSE)
        ->read(instance.handle(), "damaged", &reader, &sink);
  }
  return "";
}

std::string read_throughput(const Subject& subject) {
  if (!subject.has_data()) return no_file_given;
  const Stopwatch clock;
  const Dataset dataset = read_with(subject, 1);
  return fmt::format("{} pairs in {:.3g} s",
                     dataset.graph().pairs() + dataset.validation.pairs() + dataset.test.pairs(),
                     clock.seconds());
}

}  // namespace

std::vector<Check> dataset_checks() {
  return {
      {"it gives the same pairs each time",
       "Let the records depend on the bytes and settings alone.", reading_repeats},
      {"bad input gives an error, not a crash",
       "Check each length and index, and throw Error with the name and line.", survives_bad_input},
      {"throughput", "Read the sample without failing.", read_throughput}};
}

}  // namespace antipode::host
