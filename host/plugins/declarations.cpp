#include "host/plugins/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string_view>

#include "antipode/setup.hpp"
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
    const double number =
        parameter.type == ANTIPODE_REAL ? value.real : static_cast<double>(value.integer);
    const bool excluded =
        (parameter.flags & ANTIPODE_ABOVE_MINIMUM) != 0 && number == parameter.minimum;
    return number >= parameter.minimum && number <= parameter.maximum && !excluded;
  }
  if (parameter.type == ANTIPODE_BOOLEAN) return true;
  if (value.text == nullptr || parameter.type == ANTIPODE_FILE) return false;
  if (parameter.choices == nullptr) return true;
  for (const auto* choice = parameter.choices; *choice != nullptr; ++choice) {
    if (std::string_view(*choice) == value.text) return true;
  }
  return false;
}

void check_parameters(const antipode_plugin& plugin) {
  std::set<std::string_view> names{"plugin", "label"};
  if (plugin.kind == ANTIPODE_KIND_SAMPLER)
    names.insert({"negatives", "models", "datasets", "model"});
  for (const auto* next = plugin.parameters; *next != nullptr; ++next) {
    const antipode_parameter& parameter = **next;
    require_declared(parameter.size >= sizeof parameter, "a parameter's `size` is too small");
    require_declared(has_text(parameter.name) && has_text(parameter.help),
                     "a parameter lacks its name or help");
    const auto require = [&](bool holds, std::string_view fault) {
      require_declared(holds, fmt::format("parameter '{}' {}", parameter.name, fault));
    };
    require(names.insert(parameter.name).second, "has a name that is taken");
    require(parameter.type >= ANTIPODE_BOOLEAN && parameter.type <= ANTIPODE_SAMPLER,
            "has an unknown type");
    require(default_is_allowed(parameter), "has a default that it does not allow");
  }
}

template <class Table>
bool offers(const antipode_plugin& plugin, const char* name) {
  const antipode_ability* ability = find_ability(plugin.abilities, name);
  if (ability == nullptr) return false;
  const auto* table = static_cast<const Table*>(ability->table);
  require_declared(table != nullptr && table->size >= sizeof(Table),
                   fmt::format("the table of '{}' is missing or too small", name));
  return true;
}

void check_abilities(const antipode_plugin& plugin) {
  const bool has_state = offers<antipode_state>(plugin, ANTIPODE_STATE);
  if (plugin.kind == ANTIPODE_KIND_DATASET) {
    require_declared(offers<antipode_records>(plugin, ANTIPODE_PARSE) !=
                         offers<antipode_records>(plugin, ANTIPODE_GENERATE),
                     "a data set needs one of " ANTIPODE_PARSE " and " ANTIPODE_GENERATE);
    offers<antipode_select>(plugin, ANTIPODE_SELECT);
  } else if (plugin.kind == ANTIPODE_KIND_SAMPLER) {
    require_declared(offers<antipode_draw>(plugin, ANTIPODE_DRAW),
                     "a sampler needs " ANTIPODE_DRAW);
  } else {
    require_declared(plugin.kind == ANTIPODE_KIND_MODEL, "its kind is unknown");
    offers<antipode_score>(plugin, ANTIPODE_SCORE);
    const bool embeds = offers<antipode_embeddings>(plugin, ANTIPODE_EMBEDDINGS);
    const bool scores = offers<antipode_score_all>(plugin, ANTIPODE_SCORE_ALL);
    require_declared(offers<antipode_top_k>(plugin, ANTIPODE_TOP_K) || scores || embeds,
                     "a model needs " ANTIPODE_TOP_K ", " ANTIPODE_SCORE_ALL
                     " or " ANTIPODE_EMBEDDINGS);
    require_declared(
        !offers<antipode_vector_negatives>(plugin, ANTIPODE_VECTOR_NEGATIVES) || embeds,
        "a model with " ANTIPODE_VECTOR_NEGATIVES " needs " ANTIPODE_EMBEDDINGS);
    require_declared(!offers<antipode_train>(plugin, ANTIPODE_TRAIN) || has_state,
                     "a model that trains needs " ANTIPODE_STATE);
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
}

}  // namespace antipode::host
