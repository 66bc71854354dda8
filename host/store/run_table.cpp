#include "host/store/run_table.hpp"

#include <algorithm>

#include "host/store/statement.hpp"

namespace antipode::host {
namespace {

double unix_seconds(RunTable::Time time) {
  return std::chrono::duration<double>(time.time_since_epoch()).count();
}

}  // namespace

RunState RunTable::state(const std::string& identity) {
  SQLite::Statement& rows = prepared(R"(
      SELECT r.status, r.finished_at, r.plugins, s.split, s.metric, v.value
      FROM run r LEFT JOIN result v ON v.run = r.id LEFT JOIN series s ON s.id = v.series
      WHERE r.identity = ?)");
  rows.bind(1, identity);
  RunState state;
  while (rows.executeStep()) {
    state.status = status_named(text_at(rows, 0));
    state.finished_at = text_at(rows, 1);
    state.binaries = text_at(rows, 2);
    if (!rows.isColumnNull(3))
      state.scores.push_back({text_at(rows, 3), text_at(rows, 4), rows.getColumn(5).getDouble()});
  }
  rows.reset();
  return state;
}

void RunTable::clear(const std::string& identity) {
  const int64_t run = integer_from(
      prepared("UPDATE run SET status = 'missing', log = NULL WHERE identity = ? RETURNING id"),
      identity);
  for (const char* sql :
       {"DELETE FROM result WHERE run = ?", "DELETE FROM group_result WHERE run = ?",
        "DELETE FROM curve_point WHERE run = ?"}) {
    execute(prepared(sql), run);
  }
}

void RunTable::start(const std::string& identity, const Machine& machine, const Inputs& inputs,
                     Time time) {
  execute(prepared(R"(
      UPDATE run SET status = 'running', error = NULL, log = iif(status = 'failed', NULL, log),
        version = ?2, host = ?3, cpu = ?4, instruction_set = ?5, finished_at = NULL,
        plugins = ?7, builds = ?8,
        started_at = iif(status IN ('running', 'interrupted'), started_at,
                         strftime('%Y-%m-%dT%H:%M:%fZ', ?6, 'unixepoch'))
      WHERE identity = ?1 AND status != 'done')"),
          identity, machine.version, machine.host, machine.cpu, machine.instruction_set,
          unix_seconds(time), json_text(inputs.binaries()), json_text(inputs.builds()));
}

void RunTable::end(const std::string& identity, const RunEnd& end, Time time) {
  const int64_t run = integer_from(prepared("SELECT id FROM run WHERE identity = ?"), identity);
  const int changed = execute(prepared(R"(
      UPDATE run SET status = ?2, error = nullif(?3, ''), log = coalesce(log, '') || ?4,
        wall_s = ?5, peak_rss_mb = ?6, threads = ?7,
        finished_at = strftime('%Y-%m-%dT%H:%M:%fZ', ?8, 'unixepoch')
      WHERE id = ?1 AND status != 'done')"),
                              run, name_of(end.status), valid_utf8(end.error), valid_utf8(end.log),
                              end.wall_s, end.peak_rss_mb, end.threads, unix_seconds(time));
  if (end.status != Status::done) return;
  const Outcome& outcome = end.outcome;
  add_results(run, outcome);
  // A run that was done before keeps its record, and only gains metrics.
  if (changed == 0) return;
  const PhaseSeconds& cpu = outcome.cpu.seconds;
  execute(prepared(R"(
      UPDATE run SET best_epoch = ?2, epochs = ?3, steps = ?4, skipped_examples = ?5,
        prepare_s = ?6, sample_s = ?7, train_s = ?8, eval_s = ?9, prepare_cpu_s = ?10,
        sample_cpu_s = ?11, train_cpu_s = ?12, eval_cpu_s = ?13, cached_cpu_s = ?14
      WHERE id = ?1)"),
          run, outcome.best_epoch, outcome.epochs, sql_integer(outcome.steps),
          sql_integer(outcome.skipped_examples), outcome.seconds.prepare, outcome.seconds.sample,
          outcome.seconds.train, outcome.seconds.eval, cpu.prepare, cpu.sample, cpu.train, cpu.eval,
          outcome.cpu.cached);
  add_curve(run, outcome);
}

SQLite::Statement& RunTable::prepared(const char* sql) {
  return statements_.try_emplace(sql, database_, sql).first->second;
}

int64_t RunTable::series(const std::string& split, const std::string& metric) {
  int64_t& id = series_[split][metric];
  if (id == 0) {
    id = integer_from(prepared(R"(
        INSERT INTO series (split, metric) VALUES (?, ?)
        ON CONFLICT DO UPDATE SET split = ?1 RETURNING id)"),
                      split, metric);
  }
  return id;
}

void RunTable::add_results(int64_t run, const Outcome& outcome) {
  for (const Score& score : outcome.results) {
    execute(prepared("INSERT OR IGNORE INTO result VALUES (?, ?, ?)"), run,
            series(score.split, score.metric), score.value);
  }
  for (const GroupScore& score : outcome.groups) {
    execute(prepared("INSERT OR IGNORE INTO group_result VALUES (?, ?, ?, ?, ?, ?)"), run,
            series("test", score.metric), score.grouping, score.group, sql_integer(score.users),
            score.value);
  }
}

void RunTable::add_curve(int64_t run, const Outcome& outcome) {
  struct Row {
    int64_t series;
    const CurvePoint* point;
    double value;
  };
  std::vector<Row> rows;
  for (const CurvePoint& point : outcome.curve) {
    for (const Score& score : point.scores) {
      rows.push_back({series(score.split, score.metric), &point, score.value});
    }
  }
  // In the table's order, each row is an append.
  std::ranges::stable_sort(rows, {}, &Row::series);
  SQLite::Statement& insert = prepared("INSERT INTO curve_point VALUES (?, ?, ?, ?, ?, ?, ?)");
  for (const Row& row : rows) {
    execute(insert, run, row.series, row.point->epoch, sql_integer(row.point->steps),
            row.point->seconds, row.value, outcome.cpu.curve.at(row.point - outcome.curve.data()));
  }
}

}  // namespace antipode::host
