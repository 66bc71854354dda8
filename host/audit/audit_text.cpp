#include <fmt/core.h>

#include <cmath>

#include "host/audit/audit.hpp"
#include "host/text/escape.hpp"
#include "host/text/table.hpp"

namespace antipode::host {
namespace {

// Rows in, a report table out. All columns but the first `text_columns` hold numbers.
class AuditTable {
 public:
  AuditTable(std::string title, const std::vector<std::string>& headings, size_t text_columns = 1)
      : table_{std::move(title), {}, {}} {
    for (const std::string& heading : headings) {
      table_.columns.push_back({heading, table_.columns.size() >= text_columns, {}});
    }
  }

  template <class... Cells>
  void add(const Cells&... cells) {
    (add_cell(fmt::format("{}", cells)), ...);
  }
  std::string text() const { return "\n" + table_text(table_); }

 private:
  void add_cell(std::string text) {
    table_.columns[cells_++ % table_.columns.size()].cells.push_back({std::move(text)});
  }

  Table table_;
  size_t cells_ = 0;
};

std::string first_rows_text(const FileSummary& file) {
  const auto number = [](double value) {
    return std::isnan(value) ? "-" : fmt::format("{}", value);
  };
  AuditTable table("First rows of " + file.name, {"user", "item", "rating", "time"}, 2);
  for (const ExampleRow& row : file.first_rows) {
    table.add(row.user, row.item, number(row.rating), number(row.time));
  }
  return table.text();
}

std::string cleaning_text(const Audit& audit) {
  AuditTable files("Rows",
                   {"file", "read", "unmatched", "anonymous", "dislikes", "duplicates", "overlap"});
  for (const FileSummary& file : audit.files) {
    files.add(std::filesystem::path(file.name).filename().string(), file.rows, file.unmatched,
              file.anonymous, file.dislikes(), file.duplicates, file.overlap);
  }
  AuditTable steps(audit.files.size() > 1 ? "Cleaning of the training file" : "Cleaning",
                   {"after", "users", "items", "pairs"});
  for (const CleaningStep& step : audit.steps) {
    steps.add(step.name, step.users, step.items, step.pairs);
  }
  return files.text() + steps.text();
}

std::string split_text(const Audit& audit) {
  AuditTable table("Split", {"part", "users", "items", "pairs", "cold users", "cold items",
                             "cold pairs", "tied users"});
  for (const PartAudit& part : audit.parts) {
    table.add(part.name, part.users, part.items, part.pairs, part.cold_users, part.cold_items,
              part.cold_pairs, part.tied_users);
  }
  if (audit.unscored_users == 0) return table.text();
  return table.text() +
         fmt::format("Not scored, for lack of a pair before the cut: {} users with {} pairs\n",
                     audit.unscored_users, audit.unscored_pairs);
}

std::string degrees_text(const Audit& audit) {
  std::vector<std::string> headings{"of"};
  for (const unsigned percent : degree_percentiles) headings.push_back(fmt::format("{}%", percent));
  headings[1] = "min";
  headings.back() = "max";
  AuditTable table("Degree quantiles", headings);
  table.add("users");
  for (const uint32_t degree : audit.user_degrees) table.add(degree);
  table.add("items");
  for (const uint32_t degree : audit.item_degrees) table.add(degree);
  return table.text();
}

}  // namespace

std::string audit_text(const Audit& audit) {
  const PartAudit& train = audit.parts.front();
  std::string text = fmt::format(
      "{}: {} users, {} items, {} interactions\n"
      "settings    {}\n"
      "protocol    {}\n"
      "digest      {}\n"
      "density     {:.3g}%\n"
      "components  {} in train; the largest has {} of its {} users and items\n",
      printable(audit.label), audit.users, audit.items, audit.pairs, printable(audit.settings),
      audit.protocol, audit.digest, 100 * audit.density(), audit.components,
      audit.largest_component, train.users + train.items);
  for (const FileSummary& file : audit.files) text += first_rows_text(file);
  return text + cleaning_text(audit) + split_text(audit) + degrees_text(audit);
}

}  // namespace antipode::host
