#pragma once

#include <SQLiteCpp/Database.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace antipode::test {

// One setting's runs, for seeds 1, 2, ... Scores are ndcg@10; recall@10 is twice that.
struct MadeSetting {
  std::string sampler;
  std::vector<double> test;  // NaN for a run that failed, and a negative for one that is missing
  std::map<std::string, std::string> params = {};  // JSON values over the defaults, by dotted key
  std::vector<double> validation = {};             // default: as on test
  // Each seed's curve, in shares of its score: a point every 10 epochs, 100 steps and 1 second.
  // The last one also serves all later seeds.
  std::vector<std::vector<double>> shapes = {{0.5, 0.9, 1.0, 0.95}};
  double prepare_seconds = 0;  // of the first seed alone, as a cache would have it
  std::string model = "lightgcn";
  std::string dataset = "toy";
  std::string digest = "0123456789abcdef";
  int threads = 1;
};

// Writes results with known numbers, as `antipode run` would have stored them.
class MadeResults {
 public:
  explicit MadeResults(const std::filesystem::path& path);

  // Starts an experiment, to which `add` then adds.
  MadeResults& experiment(const std::string& name, const std::string& baseline,
                          bool has_validation = true);
  MadeResults& add(const MadeSetting& setting);

 private:
  std::string params_json(const MadeSetting& setting) const;
  void add_scores(const MadeSetting& setting, size_t seed_index, int64_t run);
  template <class... Values>
  int64_t execute(const char* sql, const Values&... values);

  SQLite::Database database_;
  int64_t experiment_ = 0;
  int64_t position_ = 0;
  bool has_validation_ = true;
};

}  // namespace antipode::test
