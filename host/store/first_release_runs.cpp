#include "host/store/first_release_runs.hpp"

#include <set>
#include "host/experiment/identity.hpp"
#include "host/store/statement.hpp"

namespace antipode::host {

AdoptedRuns adopt_first_release_runs(SQLite::Database& database, const Plan& plan, RunList& list) {
  std::set<std::string> identities;
  std::map<FirstReleaseRun, std::set<uint64_t>> seeds_by_kind;
  for_each_row(
      database, R"(
      SELECT identity, first_binaries, seed, params
      FROM run r JOIN cell ON run = r.id JOIN configuration c ON c.id = configuration
      WHERE first_binaries NOT NULL)",
      [&](SQLite::Statement& row) {
        identities.insert(text_at(row, 0));
        seeds_by_kind[first_release_run(Json::parse(text_at(row, 1)), text_at(row, 3))].insert(
            integer_at(row, 2));
      });
  AdoptedRuns adopted;
  SQLite::Statement done(database,
                         "SELECT count(*) FROM run WHERE identity = ? AND status = 'done'");
  for (const auto& [then, seeds] : seeds_by_kind) {
    std::map<uint64_t, std::string> by_seed;  // of the configuration in hand
    for (size_t index = 0; index < list.cells.size(); ++index) {
      ListedCell& cell = list.cells[index];
      if (index == 0 || cell.params != list.cells[index - 1].params ||
          cell.data != list.cells[index - 1].data) {
        by_seed.clear();
        RunSpec run = plan.cells[index].run;
        for (const uint64_t seed : seeds) {
          run.seed = seed;
          const std::string identity =
              first_release_identity(run, list.data[cell.data].digest, then);
          if (identities.contains(identity)) adopted.emplace(by_seed[seed] = identity, index);
        }
      }
      const auto found = by_seed.find(cell.replicate.seed);
      if (found != by_seed.end() && integer_from(done, cell.identity) == 0)
        cell.identity = found->second;
    }
  }
  return adopted;
}

}  // namespace antipode::host
