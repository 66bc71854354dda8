#include "host/plugins/description.hpp"
#include "antipode/growth.hpp"

#include <algorithm>
#include <deque>
#include <span>

namespace antipode::host {
namespace {

ParameterDescription description_of(const antipode_parameter& parameter) {
  ParameterDescription description{parameter.name,
                                   parameter.help,
                                   parameter.type,
                                   parameter.flags,
                                   {},
                                   parameter.minimum,
                                   parameter.maximum,
                                   std::nullopt,
                                   parameter.usual_minimum,
                                   parameter.usual_maximum,
                                   parameter.need == nullptr ? "" : parameter.need};
  const antipode_value& given = parameter.default_value;
  const bool is_list = (parameter.flags & ANTIPODE_LIST) != 0;
  for (const antipode_value& value :
       is_list ? std::span(given.elements, given.element_count) : std::span(&given, 1)) {
    description.defaults.push_back(
        {value.integer, value.real, value.text == nullptr ? "" : value.text});
  }
  if (parameter.choices != nullptr) description.choices = texts_of(parameter.choices);
  return description;
}

// Owns all that `abi` points to.
class Declarations {
 public:
  explicit Declarations(PluginDescription description) : description_(std::move(description)) {
    for (const ParameterDescription& parameter : description_.parameters) {
      parameter_list_.push_back(&parameters_.emplace_back(declared(parameter)));
    }
    parameter_list_.push_back(nullptr);
    for (const std::string& name : description_.abilities)
      abilities_.push_back({name.c_str(), nullptr});
    abilities_.push_back({nullptr, nullptr});
    abi_.size = sizeof abi_;
    abi_.abi_version = ANTIPODE_ABI_VERSION;
    abi_.kind = description_.kind;
    abi_.name = description_.name.c_str();
    abi_.help = description_.help.c_str();
    abi_.parameters = parameter_list_.data();
    abi_.abilities = abilities_.data();
    abi_.needs = list_of(description_.needs);
    abi_.defaults = list_of(description_.defaults);
    abi_.least_negatives = description_.least_negatives;
    abi_.gram_entry_bytes = description_.gram_entry_bytes;
  }

  void take_code(const antipode_plugin& loaded) {
    abi_.abilities = loaded.abilities;
    abi_.create = loaded.create;
    abi_.destroy = loaded.destroy;
    abi_.numerics = loaded.numerics;
  }

  Plugin plugin() const { return {&abi_, description_.build}; }

 private:
  const char* const* list_of(const std::vector<std::string>& texts) {
    std::vector<const char*>& list = text_lists_.emplace_back(texts.size() + 1);
    std::ranges::transform(texts, list.begin(),
                           [](const std::string& text) { return text.c_str(); });
    return list.data();
  }

  antipode_parameter declared(const ParameterDescription& parameter) {
    std::vector<antipode_value>& values = value_lists_.emplace_back();
    for (const ValueDescription& value : parameter.defaults) {
      values.push_back({value.integer, value.real, value.text.c_str(), nullptr, nullptr, 0});
    }
    const antipode_value as_list{0, 0, nullptr, nullptr, values.data(), values.size()};
    return {sizeof(antipode_parameter),
            parameter.type,
            parameter.flags,
            parameter.name.c_str(),
            parameter.help.c_str(),
            (parameter.flags & ANTIPODE_LIST) != 0 ? as_list : values.front(),
            parameter.minimum,
            parameter.maximum,
            parameter.choices ? list_of(*parameter.choices) : nullptr,
            parameter.usual_minimum,
            parameter.usual_maximum,
            parameter.need.empty() ? nullptr : parameter.need.c_str()};
  }

  PluginDescription description_;
  std::deque<std::vector<const char*>> text_lists_;
  std::deque<std::vector<antipode_value>> value_lists_;
  std::deque<antipode_parameter> parameters_;
  std::vector<const antipode_parameter*> parameter_list_;
  std::vector<antipode_ability> abilities_;
  antipode_plugin abi_{};
};

Declarations& lasting_declarations(PluginDescription description) {
  static auto& all = *new std::deque<Declarations>;
  return all.emplace_back(std::move(description));
}

}  // namespace

PluginDescription description_of(const Plugin& plugin) {
  PluginDescription description{plugin.build,
                                plugin.abi->kind,
                                plugin.name(),
                                plugin.abi->help,
                                {},
                                {},
                                plugin.needs(),
                                plugin.defaults(),
                                plugin.abi->least_negatives,
                                plugin.abi->gram_entry_bytes};
  for (const antipode_parameter* parameter : plugin.parameters()) {
    description.parameters.push_back(description_of(whole(parameter)));
  }
  for (const auto* ability = plugin.abi->abilities; ability->name != nullptr; ++ability) {
    description.abilities.emplace_back(ability->name);
  }
  return description;
}

Plugin described_plugin(PluginDescription description) {
  return lasting_declarations(std::move(description)).plugin();
}

Plugin loaded_plugin(const antipode_plugin* abi, const PluginBuild& build) {
  const antipode_plugin loaded = whole(abi);
  Declarations& declarations = lasting_declarations(description_of(Plugin{&loaded, build}));
  declarations.take_code(loaded);
  return declarations.plugin();
}

}  // namespace antipode::host
