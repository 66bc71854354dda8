#include "host/plugins/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string_view>

#include "antipode/setup.hpp"
#include "host/plugins/plugin.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

void require_declared(bool holds, std::string_view fault) {
  if (!holds) throw InputError(fmt::format("is declared wrongly: {}", fault));
}

bool has_text(const char* text) { return text != nullptr && *text != '\0'; }

bool default_is_allowed(const antipode_parameter& parameter) {
  if ((parameter.flags & (ANTIPODE_REQUIRED | ANTIPODE_LIST)) != 0) return true;
  const antipode_value& value = parameter.default_value;
  if (parameter.type == ANTIPODE_INTEGER || parameter.type == ANTIPODE_REAL) {
    return is_in_range(
        parameter.type == ANTIPODE_REAL ? value.real : static_cast<double>(value.integer),
        parameter);
  }
  if (parameter.type == ANTIPODE_BOOLEAN) return true;
  if (value.text == nullptr || parameter.type == ANTIPODE_FILE) return false;
  if (parameter.choices == nullptr) return true;
  for (const auto* choice = parameter.choices; *choice != nullptr; ++choice) {
    if (std::string_view(*choice) == value.text) return true;
  }
  return false;
}

bool usual_range_is_allowed(const antipode_parameter& parameter) {
  const bool is_logarithmic = (parameter.flags & ANTIPODE_LOGARITHMIC) != 0;
  if (parameter.usual_minimum == 0 && parameter.usual_maximum == 0) return !is_logarithmic;
  return (parameter.type == ANTIPODE_INTEGER || parameter.type == ANTIPODE_REAL) &&
         is_in_range(parameter.usual_minimum, parameter) &&
         is_in_range(parameter.usual_maximum, parameter) &&
         parameter.usual_minimum < parameter.usual_maximum &&
         (!is_logarithmic || parameter.usual_minimum > 0);
}

void check_parameters(const antipode_plugin& plugin) {
  std::set<std::string_view> names{"plugin", "label"};
  if (plugin.kind == ANTIPODE_KIND_SAMPLER)
    names.insert({"negatives", "models", "datasets", "model"});
  for (const auto* next = plugin.parameters; *next != nullptr; ++next) {
    const antipode_parameter parameter = whole(*next);
    require_declared(ANTIPODE_HAS(*next, antipode_parameter, choices),
                     "a parameter's `size` is too small");
    require_declared(has_text(parameter.name) && has_text(parameter.help),
                     "a parameter lacks its name or help");
    const auto require = [&](bool holds, std::string_view fault) {
      require_declared(holds, fmt::format("parameter '{}' {}", parameter.name, fault));
    };
    require(names.insert(parameter.name).second, "has a name that is taken");
    require(parameter.type >= ANTIPODE_BOOLEAN && parameter.type <= ANTIPODE_LOSS,
            "has an unknown type");
    require(default_is_allowed(parameter), "has a default that it does not allow");
    require(usual_range_is_allowed(parameter), "has a usual range that it does not allow");
    require(parameter.need == nullptr ||
                (plugin.kind == ANTIPODE_KIND_SAMPLER && parameter.type <= ANTIPODE_REAL &&
                 (parameter.flags & ANTIPODE_LIST) == 0),
            "has a need, but is no number or boolean of a sampler");

    require(parameter.type != ANTIPODE_LOSS || (plugin.kind == ANTIPODE_KIND_MODEL &&
                                                parameter.name == loss_key && parameter.flags == 0),
            "names a loss, which only a model's `loss` may");
  }
}

// `least` is the table's size when the ability was first released.
bool offers(const antipode_plugin& plugin, const char* name, size_t least) {
  const antipode_ability* ability = find_ability(plugin.abilities, name);
  if (ability == nullptr) return false;
  require_declared(
      ability->table != nullptr && *static_cast<const uint32_t*>(ability->table) >= least,
      fmt::format("the table of '{}' is missing or too small", name));
  return true;
}

// Of a table with so many functions after its `size`.
constexpr size_t functions(size_t count) { return (1 + count) * sizeof(void*); }

void check_model_abilities(const antipode_plugin& plugin, bool has_state) {
  offers(plugin, ANTIPODE_SCORE, functions(1));
  const bool embeds = offers(plugin, ANTIPODE_EMBEDDINGS, functions(2));
  const bool scores = offers(plugin, ANTIPODE_SCORE_ALL, functions(1));
  require_declared(offers(plugin, ANTIPODE_TOP_K, functions(2)) || scores || embeds,
                   "a model needs " ANTIPODE_TOP_K ", " ANTIPODE_SCORE_ALL
                   " or " ANTIPODE_EMBEDDINGS);
  require_declared(!offers(plugin, ANTIPODE_VECTOR_NEGATIVES, functions(1)) || embeds,
                   "a model with " ANTIPODE_VECTOR_NEGATIVES " needs " ANTIPODE_EMBEDDINGS);
  require_declared(!offers(plugin, ANTIPODE_TRAIN, functions(2)) || has_state,
                   "a model that trains needs " ANTIPODE_STATE);
}

void check_abilities(const antipode_plugin& plugin) {
  const bool has_state = offers(plugin, ANTIPODE_STATE, functions(2));
  if (plugin.kind == ANTIPODE_KIND_DATASET) {
    require_declared(offers(plugin, ANTIPODE_PARSE, functions(1)) !=
                         offers(plugin, ANTIPODE_GENERATE, functions(1)),
                     "a data set needs one of " ANTIPODE_PARSE " and " ANTIPODE_GENERATE);
    offers(plugin, ANTIPODE_SELECT, functions(1));
  } else if (plugin.kind == ANTIPODE_KIND_SAMPLER) {
    require_declared(offers(plugin, ANTIPODE_DRAW, functions(3)), "a sampler needs " ANTIPODE_DRAW);
    offers(plugin, ANTIPODE_PROBABILITIES, functions(1));
  } else if (plugin.kind == ANTIPODE_KIND_LOSS) {
    const bool over_scores = offers(plugin, ANTIPODE_SCORE_LOSS, functions(1));
    require_declared(offers(plugin, ANTIPODE_EMBEDDING_LOSS, functions(1)) || over_scores,
                     "a loss needs " ANTIPODE_SCORE_LOSS " or " ANTIPODE_EMBEDDING_LOSS);
    require_declared(!has_state, "a loss keeps no state");
  } else {
    require_declared(plugin.kind == ANTIPODE_KIND_MODEL, "its kind is unknown");
    check_model_abilities(plugin, has_state);
  }
}

void check_defaults(const antipode_plugin& plugin) {
  for (const std::string& text : texts_of(plugin.defaults)) {
    require_declared(
        text.starts_with("train.negatives=") ||
            (text.starts_with("model.") && text.find('=') != text.npos),
        fmt::format("the default '{}' is neither train.negatives=VALUE nor model.KEY=VALUE", text));
  }
}

}  // namespace

void check_declarations(const antipode_plugin* plugin) {
  require_declared(plugin != nullptr, "its entry returns NULL");
  if (plugin->abi_version != ANTIPODE_ABI_VERSION) {
    throw InputError(fmt::format("is built for ABI version {}, and this host has {}: rebuild it",
                                 plugin->abi_version, ANTIPODE_ABI_VERSION));
  }
  require_declared(ANTIPODE_HAS(plugin, antipode_plugin, destroy), "its `size` is too small");
  require_declared(has_text(plugin->name) && has_text(plugin->help), "it lacks its name or help");
  require_declared(plugin->parameters != nullptr && plugin->abilities != nullptr &&
                       plugin->needs != nullptr && plugin->create != nullptr &&
                       plugin->destroy != nullptr,
                   "`parameters`, `abilities`, `needs`, `create` or `destroy` is NULL");
  check_parameters(*plugin);
  check_abilities(*plugin);
  check_defaults(whole(plugin));
}

}  // namespace antipode::host
