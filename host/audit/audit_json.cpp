#include <functional>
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
          {"sources", file.sources},
          {"rows", file.rows},
          {"unmatched", file.unmatched},
          {"anonymous", file.anonymous},
          {"below_min_rating", file.below_min_rating},
          {"labelled_no", file.labelled_no},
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
  const auto total = [&](auto count) {
    uint64_t sum = 0;
    for (const FileSummary& file : audit.files) sum += std::invoke(count, file);
    return sum;
  };
  AuditJson object{{"dataset", audit.label},
                   {"users", audit.users},
                   {"items", audit.items},
                   {"interactions", audit.pairs},
                   {"duplicates", total(&FileSummary::duplicates)},
                   {"overlap", total(&FileSummary::overlap)},
                   {"dislikes", total(&FileSummary::dislikes)},
                   {"unmatched", total(&FileSummary::unmatched)},
                   {"anonymous", total(&FileSummary::anonymous)}};
  for (const PartAudit& part : audit.parts) object[part.name] = part.pairs;
  object["unscored_users"] = audit.unscored_users;
  object["unscored_pairs"] = audit.unscored_pairs;
  object["protocol"] = audit.protocol;
  object["digest"] = audit.digest;
  object["density"] = audit.density();
  object["components"] = audit.components;
  object["largest_component"] = audit.largest_component;
  object["user_degrees"] = quantiles_json(audit.user_degrees);
  object["item_degrees"] = quantiles_json(audit.item_degrees);
  for (const PartAudit& part : audit.parts) {
    object["parts"][part.name] = {{"users", part.users},           {"items", part.items},
                                  {"cold_users", part.cold_users}, {"cold_items", part.cold_items},
                                  {"cold_pairs", part.cold_pairs}, {"tied_users", part.tied_users}};
  }
  for (const CleaningStep& step : audit.steps) {
    object["steps"].push_back(
        {{"step", step.name}, {"users", step.users}, {"items", step.items}, {"pairs", step.pairs}});
  }
  for (const FileSummary& file : audit.files) object["files"].push_back(file_json(file));
  object["params"] = AuditJson::parse(audit.settings);
  return object;
}

// Ids are bytes, and JSON is UTF-8.
std::string json_text(const AuditJson& value) {
  return value.dump(2, ' ', false, AuditJson::error_handler_t::replace) + "\n";
}

}  // namespace

std::string manifest_json(const Audit& audit, const std::vector<std::string>& notes) {
  const AuditJson all = audit_json(audit);
  AuditJson manifest;
  for (const char* key : {"dataset", "params", "protocol", "digest", "users", "items", "train",
                          "validation", "test"}) {
    manifest[key] = all.at(key);
  }
  manifest["notes"] = notes;
  return json_text(manifest);
}

std::string audits_json(const std::vector<Audit>& audits) {
  AuditJson array = AuditJson::array();
  for (const Audit& audit : audits) array.push_back(audit_json(audit));
  return json_text(array);
}

std::string audited_settings(const std::string& params, const SplitSpec& split) {
  AuditJson all = AuditJson::parse(params);
  if (split.repeats > 1) all["split"]["repeat"] = split.repeat + 1;
  if (split.folds > 1) all["split"]["fold"] = split.fold + 1;
  return AuditJson{{"dataset", all.at("dataset")}, {"split", all.at("split")}}.dump();
}

}  // namespace antipode::host
