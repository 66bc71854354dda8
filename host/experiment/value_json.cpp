#include "host/experiment/value_json.hpp"

namespace antipode::host {

Json json_of(const Value& value) {
  return std::visit(
      []<class Held>(const Held& held) -> Json {
        if constexpr (std::is_same_v<Held, FileValue>) {
          return held.written;
        } else if constexpr (std::is_same_v<Held, std::shared_ptr<const Configured>>) {
          return json_of(*held);
        } else if constexpr (std::is_same_v<Held, std::vector<Value>>) {
          Json elements = Json::array();
          for (const Value& element : held) elements.push_back(json_of(element));
          return elements;
        } else {
          return held;
        }
      },
      value.held);
}

Json json_of(const Configured& configured) {
  Json fields;
  for (const auto& [key, value] : configured.settings) fields[key] = json_of(value);
  if (const Configured* loss = configured.loss()) {
    fields.update(json_of(*loss));
    fields[std::string(loss_key)] = loss->plugin->name();
  }
  fields["plugin"] = configured.plugin->name();
  return fields;
}

Entry entry_from_json(const Json& value, const std::string& key, const Place& place) {
  const auto scalar = [&](Value held) {
    return Entry{key, place, Entry::Form::scalar, std::move(held)};
  };
  if (value.is_boolean()) return scalar({value.get<bool>()});
  if (value.is_number_integer()) return scalar({value.get<int64_t>()});
  if (value.is_number_float()) return scalar({value.get<double>()});
  if (value.is_string()) return scalar({value.get<std::string>()});
  Entry entry{key, place, value.is_array() ? Entry::Form::list : Entry::Form::table};
  for (const auto& [name, member] : value.items()) {
    entry.children.push_back(entry_from_json(member, value.is_array() ? key : name, place));
  }
  return entry;
}

}  // namespace antipode::host
