#include "host/experiment/data_keys.hpp"

#include "host/experiment/key.hpp"
#include "host/experiment/value_json.hpp"

namespace antipode::host {
namespace {

bool cuts(const SplitSpec& split, const DatasetSpec& dataset) {
  return dataset.test.empty() || (dataset.validation.empty() && split.validation > 0);
}

const Keys<SplitSpec, DatasetSpec>& split_keys() {
  static const Keys<SplitSpec, DatasetSpec> keys{{
      {Parameter::choice("method", {"random", "temporal", "leave_one_out"}, ""), &SplitSpec::method,
       cuts},
      {Parameter::real("test", 0, "").above(0, 0.99), &SplitSpec::test,
       [](const SplitSpec& split, const DatasetSpec& dataset) {
         return dataset.test.empty() && split.method != SplitMethod::leave_one_out;
       }},
      {Parameter::real("validation", 0, "").within(0, 0.99), &SplitSpec::validation,
       [](const SplitSpec&, const DatasetSpec& dataset) { return dataset.validation.empty(); }},
      {whole_number("seed", 0, unbounded), &SplitSpec::seed,
       [](const SplitSpec& split, const DatasetSpec& dataset) {
         return cuts(split, dataset) && split.method != SplitMethod::temporal;
       }},
  }};
  return keys;
}

}  // namespace

Schema split_schema() { return {"[split]", {}, split_keys().declared()}; }

SplitSpec split_spec(const Combination& combination) { return split_keys().spec(combination); }

Json split_params(const SplitSpec& split, const DatasetSpec& dataset) {
  Json fields = split_keys().params(split, dataset);
  // Any share above 0 holds out one pair of each user.
  if (split.method == SplitMethod::leave_one_out && fields.value("validation", 0.0) > 0) {
    fields["validation"] = 1;
  }
  return fields;
}

SplitSpec split_from_params(Json params, const Place& place, const Resolver& resolver) {
  if (params.value("validation", 0.0) == 1) params.erase("validation");
  const Grid grid(entry_from_json(params, "split", place), split_schema(), resolver);
  return split_spec(grid.combinations().front());
}

}  // namespace antipode::host
