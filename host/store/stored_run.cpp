#include "host/store/stored_run.hpp"

#include <fmt/core.h>
#include "host/store/statement.hpp"
#include "host/store/variants.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {

Inputs parse_inputs(const std::string& content) {
  // The migration from schema 1 copies a path whatever its bytes are.
  return Json::parse(valid_utf8(content));
}

StoredRun find_run(SQLite::Database& database, const std::string& prefix) {
  // The latest call's paths are the likeliest to hold.
  SQLite::Statement rows(database, R"(
      SELECT r.identity, r.data_digest, c.params, l.repeat, l.fold, l.seed, i.content, c.dataset
      FROM run r JOIN cell l ON l.run = r.id JOIN inputs i ON i.key = l.inputs
      JOIN configuration c ON c.id = l.configuration JOIN variant v ON v.id = c.variant
      WHERE substr(r.identity, 1, length(?1)) = lower(?1) AND ?1 != ''
      ORDER BY l.current DESC, v.call DESC)");
  rows.bind(1, prefix);
  if (!rows.executeStep()) {
    throw InputError(
        fmt::format("no run has the id '{}': `antipode sql \"SELECT run_id, sampler, seed FROM "
                    "runs\"` lists them",
                    prefix));
  }
  StoredRun run{text_at(rows, 0),
                text_at(rows, 7),
                text_at(rows, 1),
                RunTable(database).state(text_at(rows, 0)),
                {text_at(rows, 2), replicate_at(rows, 3), {}, parse_inputs(text_at(rows, 6))}};
  while (rows.executeStep()) {
    if (text_at(rows, 0) != run.identity) {
      throw InputError(fmt::format("several runs' ids start with '{}': give more of it", prefix));
    }
  }
  return run;
}

}  // namespace antipode::host
