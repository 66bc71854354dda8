#pragma once

#include <map>
#include <string>
#include "host/experiment/run_list.hpp"
#include "host/system/files.hpp"
#include "host/text/console.hpp"

namespace antipode::host {

// The data sets of one call. Each is read once, by a worker, so that a plugin's crash or threads
// stay there.
class Datasets {
 public:
  Datasets(Console& console, uint32_t threads, std::filesystem::path database, double timeout)
      : console_(console), threads_(threads), database_(std::move(database)), timeout_(timeout) {}

  struct Loaded {
    DataFacts facts;
    std::string failure;  // how its plugin died
    std::string log;
    FileDescriptor file;  // the Dataset, for workers; closed where there was no room to keep it
  };

  // Throws InputError for a file that is missing or wrong.
  const Loaded& load(const std::string& label, const Specification& specification);

  // The same, with a file that is open until the next call. Throws InputError if it has to be read
  // again, and has changed.
  const Loaded& open(const std::string& label, const Specification& specification);

 private:
  Loaded read(const std::string& label, const Specification& specification);

  Console& console_;
  uint32_t threads_;
  std::filesystem::path database_;
  double timeout_;
  std::map<std::string, Loaded> loaded_;
  uintmax_t kept_bytes_ = 0;
  std::pair<const Loaded*, Loaded> read_again_;  // of which entry, and with its file
};

inline constexpr const char* reading_task = "read";
std::string serve_reading(std::string_view request);

}  // namespace antipode::host
