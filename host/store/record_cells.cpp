#include "host/store/record_cells.hpp"

#include <algorithm>
#include <array>
#include <set>
#include "host/experiment/overrides.hpp"
#include "host/store/statement.hpp"
#include "host/system/digest.hpp"

namespace antipode::host {
namespace {

// So that ORDER BY position gives one variant after another.
constexpr int64_t positions_of_variant = 10 * max_cells;

using CellPlace = std::pair<int64_t, Replicate>;  // with its configuration

struct Link {
  int64_t run;
  std::string identity;
  bool done;
  bool added;
  std::string code_digest;
  std::string data_digest;
};

Variant record_variant(SQLite::Database& database, const RunList& list) {
  const ExperimentSource& source = list.source;
  Variant variant{0,           list.name,  0, source.overrides, list.baseline, list.metrics,
                  source.path, source.text};
  std::erase_if(variant.overrides, sets_seeds);
  for_each_row(
      database, R"(
      INSERT INTO variant VALUES (
        NULL, ?1, iif(?2 = '[]', 0, (SELECT coalesce(max(number), 0) + 1 FROM variant WHERE experiment = ?1)),
        ?2, ?3, ?4, ?5, ?6, ?7, strftime('%Y-%m-%dT%H:%M:%fZ'), (SELECT coalesce(max(call), 0) + 1 FROM variant))
      ON CONFLICT (experiment, overrides) DO UPDATE
      SET (baseline, metrics, path, text, all_overrides, planned_at, call)
        = (?3, ?4, ?5, ?6, ?7, excluded.planned_at, excluded.call)
      RETURNING id, number)",
      [&](SQLite::Statement& row) {
        variant.id = integer_at(row, 0);
        variant.number = integer_at(row, 1);
      },
      list.name, json_text(variant.overrides), list.baseline, json_text(list.metrics),
      source.path.string(), source.text, json_text(source.overrides));
  return variant;
}

// Writes a variant's links anew. The old ones stay, as history.
class Linker {
 public:
  Linker(SQLite::Database& database, const RunList& list)
      : database_(database),
        list_(list),
        seeds_are_set_(std::ranges::any_of(list.source.overrides, sets_seeds)) {
    recorded.variant = record_variant(database, list);
    position_ = recorded.variant.number * positions_of_variant;
    add_data_and_inputs();
    find_unplanned();
    for_each_row(
        database, R"(
        UPDATE cell SET current = 0
        WHERE current AND configuration IN (SELECT id FROM configuration WHERE variant = ?)
        RETURNING configuration, repeat, fold, seed, run, (SELECT identity FROM run WHERE id = run),
                  (SELECT status = 'done' FROM run WHERE id = run), added, code_digest, data_digest)",
        [&](SQLite::Statement& row) {
          earlier_[{integer_at(row, 0), replicate_at(row, 1)}] = {
              integer_at(row, 4),      text_at(row, 5), integer_at(row, 6) != 0,
              integer_at(row, 7) != 0, text_at(row, 8), text_at(row, 9)};
        },
        recorded.variant.id);
  }

  void link_planned_cells() {
    for (const ListedCell& cell : list_.cells) {
      const CellPlace place{configuration_of(cell), cell.replicate};
      const StoredInputs& inputs = inputs_[cell.inputs];
      const int64_t run =
          integer_from(add_run_, cell.identity, list_.data[cell.data].digest, inputs.binaries);
      if (!earlier_.contains(place)) follow_renaming(cell, place.first);
      const auto earlier = earlier_.extract(place);
      link(place, run, seeds_are_set_ && (earlier.empty() || earlier.mapped().added), cell);
      recorded.cells.push_back({place.first, place.second, run});
      if (!earlier.empty() && earlier.mapped().done && earlier.mapped().run != run)
        ++recorded.hidden;
    }
  }

  void keep_other_seeds(const AdoptedRuns& adopted) {
    std::set<int64_t> shown;
    for (const CellKey& cell : recorded.cells) shown.insert(cell.run);
    for (const auto& [place, earlier] : earlier_) {
      const auto planned = planned_.find(place.first);
      const ListedCell* cell = planned == planned_.end() ? nullptr : planned->second;
      const bool holds =
          cell != nullptr && earlier.data_digest == cell->data_digest &&
          (earlier.code_digest == cell->code_digest || is_adopted(earlier, *cell, adopted));
      // A model that does not train runs once, whatever the seeds.
      if (holds && cell->epochs == 0) continue;
      if (holds && (seeds_are_set_ || earlier.added)) {
        link(place, earlier.run, earlier.added, *cell);
      } else if (earlier.done && !shown.contains(earlier.run)) {
        ++recorded.hidden;
      }
    }
  }

  RecordedCells recorded;

 private:
  struct StoredInputs {
    std::string key;
    std::string binaries;
  };

  // A plugin's new parameter gives the same runs other `params`. Their other seeds follow them.
  void follow_renaming(const ListedCell& cell, int64_t configuration) {
    const auto found = unplanned_.find({cell.dataset, cell.model, cell.sampler, cell.identity});
    if (found == unplanned_.end()) return;
    for (auto next = earlier_.lower_bound({found->second, {}});
         next != earlier_.end() && next->first.first == found->second;) {
      auto moved = earlier_.extract(next++);
      moved.key().first = configuration;
      earlier_.insert(std::move(moved));
    }
  }

  void find_unplanned() {
    std::set<std::array<std::string_view, 4>> planned;
    for (const ListedCell& cell : list_.cells)
      planned.insert({cell.dataset, cell.model, cell.sampler, cell.params});
    for_each_row(
        database_, R"(
        SELECT dataset, model, sampler, params, identity, c.id
        FROM configuration c JOIN cell l ON l.configuration = c.id JOIN run r ON r.id = l.run
        WHERE variant = ? AND current)",
        [&](SQLite::Statement& row) {
          std::array key{text_at(row, 0), text_at(row, 1), text_at(row, 2), text_at(row, 3)};
          if (planned.contains({key[0], key[1], key[2], key[3]})) return;
          key[3] = text_at(row, 4);
          unplanned_[key] = integer_at(row, 5);
        },
        recorded.variant.id);
  }

  bool is_adopted(const Link& earlier, const ListedCell& cell, const AdoptedRuns& adopted) const {
    const auto found = adopted.find(earlier.identity);
    return found != adopted.end() && list_.cells[found->second].code_digest == cell.code_digest;
  }

  void add_data_and_inputs() {
    SQLite::Statement add_data(database_, R"(
        INSERT INTO data VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET protocol = excluded.protocol)");
    for (const DataFacts& facts : list_.data) {
      execute(add_data, facts.digest, sql_integer(facts.users), sql_integer(facts.items),
              sql_integer(facts.train_pairs), sql_integer(facts.validation_pairs),
              sql_integer(facts.test_pairs), sql_integer(facts.validation_cold_users),
              sql_integer(facts.validation_cold_pairs), sql_integer(facts.cold_users),
              sql_integer(facts.cold_pairs), facts.protocol);
    }
    SQLite::Statement add_inputs(database_, "INSERT OR IGNORE INTO inputs VALUES (?, ?)");
    for (const Inputs& inputs : list_.inputs) {
      const std::string content = json_text(inputs);
      inputs_.push_back({Digest().add(content).hex(), json_text(inputs.binaries())});
      execute(add_inputs, inputs_.back().key, content);
    }
  }

  int64_t configuration_of(const ListedCell& cell) {
    const int64_t id = integer_from(add_configuration_, recorded.variant.id, cell.dataset,
                                    cell.model, cell.sampler, cell.params);
    planned_.emplace(id, &cell);
    return id;
  }

  void link(const CellPlace& place, int64_t run, bool added, const ListedCell& cell) {
    const Replicate& replicate = place.second;
    execute(add_cell_, place.first, replicate.repeat, replicate.fold, sql_integer(replicate.seed),
            run, position_++, added ? 1 : 0, inputs_[cell.inputs].key, cell.code_digest,
            cell.data_digest);
  }

  SQLite::Database& database_;
  const RunList& list_;
  bool seeds_are_set_;
  std::vector<StoredInputs> inputs_;
  std::map<CellPlace, Link> earlier_;
  // The configurations that the list no longer has, by their labels and each run's identity.
  std::map<std::array<std::string, 4>, int64_t> unplanned_;
  std::map<int64_t, const ListedCell*> planned_;  // by configuration
  int64_t position_ = 0;

  SQLite::Statement add_configuration_{database_, R"(
      INSERT INTO configuration VALUES (NULL, ?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET variant = ?1 RETURNING id)"};
  SQLite::Statement add_run_{database_, R"(
      INSERT INTO run (identity, data_digest, plugins) VALUES (?, ?, ?)
      ON CONFLICT DO UPDATE SET data_digest = ?2 RETURNING id)"};
  SQLite::Statement add_cell_{database_,
                              "REPLACE INTO cell VALUES (?, ?, ?, ?, ?, ?, 1, ?, ?, ?, ?)"};
};

}  // namespace

RecordedCells record_cells(SQLite::Database& database, const RunList& list,
                           const AdoptedRuns& adopted) {
  const auto transaction = write_transaction(database);
  Linker linker(database, list);
  linker.link_planned_cells();
  linker.keep_other_seeds(adopted);
  transaction->commit();
  return std::move(linker.recorded);
}

}  // namespace antipode::host
