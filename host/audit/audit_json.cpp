#include <nlohmann/json.hpp>

#include "host/audit/audit.hpp"

namespace antipode::host {
namespace {

using AuditJson = nlohmann::ordered_json;

AuditJson file_json(const FileSummary& file) {
  AuditJson rows = AuditJson::array();
  for (const ExampleRow& row : file.first_rows) {
    rows.push_back(
        {{"user", row.user}, {"item", row.item}, {"rating", row.rating}, {"time", row.time}});
  }
  return {{"name", file.name},
          {"rows", file.rows},
          {"below_min_rating", file.below_min_rating},
          {"duplicates", file.duplicates},
          {"overlap", file.overlap},
          {"first_rows", rows}};
}

AuditJson quantiles_json(const DegreeQuantiles& quantiles) {
  AuditJson object;
  for (size_t n = 0; n < quantiles.size(); ++n) {
    object["p" + std::to_string(degree_percentiles[n])] = quantiles[n];
  }
  return object;
}

AuditJson audit_json(const Audit& audit) {
  uint64_t duplicates = 0;
  uint64_t overlap = 0;
  for (const FileSummary& file : audit.files) {
    duplicates += file.duplicates;
    overlap += file.overlap;
  }
  AuditJson object{{"dataset", audit.label},   {"users", audit.users},
                   {"items", audit.items},     {"interactions", audit.pairs},
                   {"duplicates", duplicates}, {"overlap", overlap}};
  for (const PartAudit& part : audit.parts) object[part.name] = part.pairs;
  object["digest"] = audit.digest;
  object["density"] = audit.density();
  object["components"] = audit.components;
  object["largest_component"] = audit.largest_component;
  object["user_degrees"] = quantiles_json(audit.user_degrees);
  object["item_degrees"] = quantiles_json(audit.item_degrees);
  for (const PartAudit& part : audit.parts) {
    object["parts"][part.name] = {{"users", part.users},
                                  {"items", part.items},
                                  {"cold_users", part.cold_users},
                                  {"cold_items", part.cold_items},
                                  {"cold_pairs", part.cold_pairs}};
  }
  for (const CleaningStep& step : audit.steps) {
    object["steps"].push_back(
        {{"step", step.name}, {"users", step.users}, {"items", step.items}, {"pairs", step.pairs}});
  }
  for (const FileSummary& file : audit.files) object["files"].push_back(file_json(file));
  object["params"] = AuditJson::parse(audit.settings);
  return object;
}

}  // namespace

std::string audits_json(const std::vector<Audit>& audits) {
  AuditJson array = AuditJson::array();
  for (const Audit& audit : audits) array.push_back(audit_json(audit));
  // Ids are bytes, and JSON is UTF-8.
  return array.dump(2, ' ', false, AuditJson::error_handler_t::replace) + "\n";
}

std::string audited_settings(const std::string& params) {
  const AuditJson all = AuditJson::parse(params);
  return AuditJson{{"dataset", all.at("dataset")}, {"split", all.at("split")}}.dump();
}

}  // namespace antipode::host
