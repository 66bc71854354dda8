#include "tests/report/results_fixture.hpp"

#include <SQLiteCpp/VariadicBind.h>

#include <algorithm>
#include <cmath>

#include "host/store/database.hpp"

namespace antipode::test {
namespace {

const std::vector<double>& shape_of(const MadeSetting& setting, size_t seed_index) {
  return setting.shapes[std::min(seed_index, setting.shapes.size() - 1)];
}

int peak_epoch(const std::vector<double>& shape) {
  return 10 * static_cast<int>(std::ranges::max_element(shape) - shape.begin() + 1);
}

}  // namespace

template <class... Values>
int64_t MadeResults::execute(const char* sql, const Values&... values) {
  SQLite::Statement statement(database_, sql);
  SQLite::bind(statement, values...);
  statement.exec();
  return database_.getLastInsertRowid();
}

MadeResults::MadeResults(const std::filesystem::path& path)
    : database_(host::open_for_writing(path)) {
  database_.exec(R"(
    PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;
    INSERT INTO series (split, metric) VALUES
      ('test', 'ndcg@10'), ('test', 'recall@10'),
      ('validation', 'ndcg@10'), ('validation', 'recall@10'),
      ('train', 'loss'), ('train', 'hardness'), ('train', 'false_negative_rate'),
      ('train', 'negative_popularity'), ('train', 'negative_coverage');
    INSERT INTO inputs VALUES ('none', '{}'))");
}

MadeResults& MadeResults::experiment(const std::string& name, const std::string& baseline,
                                     bool has_validation) {
  has_validation_ = has_validation;
  experiment_ = execute(
      R"(INSERT INTO variant VALUES (NULL, ?, 0, '[]', ?, '["ndcg@10", "recall@10"]', '/made.toml',
                             '# </pre><script>', '[]', '2030-01-01T00:00:00Z', (SELECT count(*) FROM variant)))",
      name, baseline);
  return *this;
}

MadeResults& MadeResults::add(const MadeSetting& setting) {
  SQLite::Transaction transaction(database_);
  const std::string digest = setting.digest + (has_validation_ ? "" : "0");
  execute("INSERT OR IGNORE INTO data VALUES (?, 90, 80, 700, ?, 200, 0, 0, 1, 3, NULL)", digest,
          has_validation_ ? 70 : 0);
  const int64_t configuration =
      execute(R"(INSERT INTO configuration (variant, dataset, model, sampler, params)
             VALUES (?, ?, ?, ?, ?))",
              experiment_, setting.dataset, setting.model, setting.sampler, params_json(setting));
  for (size_t index = 0; index < setting.test.size(); ++index) {
    const double score = setting.test[index];
    const char* status = std::isnan(score) ? "failed" : score < 0 ? "missing" : "done";
    const std::vector<double>& shape = shape_of(setting, index);
    const int64_t run = execute(
        R"(INSERT INTO run (identity, data_digest, plugins, status, error, best_epoch,
                            epochs, steps, prepare_s, sample_s, train_s, eval_s, wall_s,
                            peak_rss_mb, version, host, cpu, instruction_set, threads,
                            prepare_cpu_s, sample_cpu_s, train_cpu_s, eval_cpu_s, cached_cpu_s)
           VALUES ('run' || ?1, ?3, json_object(?4, 'abc'), ?5,
                   iif(?5 = 'failed', 'the loss <b>diverged', NULL), ?6, ?7 * 10, ?7 * 100, ?8,
                   ?7 * 0.25, ?7 * 0.75, 1, ?8 + ?7 + 1, 50, '0.1.0', 'box', 'Z80', 'AVX2', ?9,
                   ?8, ?7 * 0.25, ?7 * 0.75, 1, ?2 - ?8))",
        ++position_, setting.prepare_seconds, digest, setting.sampler, status, peak_epoch(shape),
        static_cast<int>(shape.size()), index == 0 ? setting.prepare_seconds : 0.0,
        setting.threads);
    execute("INSERT INTO cell VALUES (?, 0, 0, ?, ?, ?, 1, 0, 'none', 'code', ?)", configuration,
            static_cast<int>(index + 1), run, position_, digest);
    if (score >= 0) add_scores(setting, index, run);
  }
  transaction.commit();
  return *this;
}

std::string MadeResults::params_json(const MadeSetting& setting) const {
  std::map<std::string, std::string> params = setting.params;
  params.insert({{"train.epochs", "40"},
                 {"eval.metric", R"("ndcg@10")"},
                 {"eval.select", has_validation_ ? R"("validation")" : R"("last")"}});
  std::string json = "{}";
  for (const auto& [key, value] : params) {
    SQLite::Statement set(database_, "SELECT json_set(?, '$.' || ?, json(?))");
    SQLite::bind(set, json, key, value);
    set.executeStep();
    json = set.getColumn(0).getString();
  }
  return json;
}

void MadeResults::add_scores(const MadeSetting& setting, size_t seed_index, int64_t run) {
  const double test = setting.test[seed_index];
  const double validation = setting.validation.empty() ? test : setting.validation[seed_index];
  execute(R"(INSERT INTO result
             SELECT ?, id, iif(split = 'test', ?, ?) * iif(metric = 'ndcg@10', 1, 2) FROM series
             WHERE split = 'test' OR split = 'validation' AND ?)",
          run, test, validation, static_cast<int>(has_validation_));
  execute(R"(INSERT INTO group_result
             SELECT ?, 1, column1, column2, 30, ? * column3
             FROM (VALUES ('user_activity', 'low', 0.5), ('user_activity', 'middle', 1),
                          ('user_activity', 'high', 1.5), ('item_popularity', 'head', 2),
                          ('item_popularity', 'tail', 0.25)))",
          run, test);
  if (setting.sampler == "none") return;
  int point = 0;
  for (const double share : shape_of(setting, seed_index)) {
    execute(R"(INSERT INTO curve_point
               SELECT run, series, ?2 * 10, ?2 * 100, ?2 + ?3, value * ?4, ?2 + ?5
               FROM result WHERE run = ?1
               UNION ALL
               SELECT ?1, id, ?2 * 10, ?2 * 100, ?2 + ?3, 0.6 / ?2, ?2 + ?5
               FROM series WHERE split = 'train')",
            run, ++point, seed_index == 0 ? setting.prepare_seconds : 0.0, share,
            setting.prepare_seconds);
  }
}

}  // namespace antipode::test
