#include "host/plugins/instance.hpp"

#include <fmt/core.h>

#include "host/system/digest.hpp"

namespace antipode::host {

Instance::Instance(const Configured& configured, const Runtime& runtime,
                   const InstanceContext& context)
    : plugin_(*configured.plugin),
      services_(runtime, plugin_.kind(), context.seed,
                plugin_.build.digest + context.graph_digest) {
  if (const Configured* loss = configured.loss())
    loss_ = std::make_unique<Instance>(*loss, runtime, context);
  for (const antipode_parameter* parameter : plugin_.parameters()) {
    const auto set = configured.settings.find(parameter->name);
    values_.push_back(set == configured.settings.end() ? parameter->default_value
                                                       : lend(set->first, set->second, context));
    fingerprints_.push_back(
        texts_.emplace_back(fingerprint(configured.value_of(*parameter), &Plugin::code_digest))
            .c_str());
  }
  setup_ = {sizeof setup_,
            &services_.abi(),
            values_.data(),
            fingerprints_.data(),
            context.graph,
            nullptr,
            nullptr,
            context.dislike_offsets,
            context.dislike_items,
            context.times,
            loss_ ? loss_->handle() : nullptr,
            loss_ ? loss_->plugin().abi->abilities : nullptr};
  const std::vector<std::string> needs = configured.needs();
  if (context.model != nullptr && !needs.empty()) {
    for (const std::string& need : needs) {
      const antipode_ability* ability = find_ability(context.model->plugin().abi->abilities, need);
      if (ability == nullptr) fail(fmt::format("it needs a model with '{}'", need));
      model_abilities_.push_back(*ability);
    }
    model_abilities_.push_back({nullptr, nullptr});
    setup_.model = context.model->handle();
    setup_.model_abilities = model_abilities_.data();
  }
  check(plugin_.abi->create(&setup_, &handle_));
}

Instance::~Instance() { plugin_.abi->destroy(handle_); }

antipode_value Instance::lend(const std::string& name, const Value& value,
                              const InstanceContext& context) {
  antipode_value lent{};
  if (const auto* flag = std::get_if<bool>(&value.held)) {
    lent.integer = *flag ? 1 : 0;
  } else if (const auto* integer = std::get_if<int64_t>(&value.held)) {
    lent.integer = *integer;
  } else if (const auto* real = std::get_if<double>(&value.held)) {
    lent.real = *real;
  } else if (const auto* text = std::get_if<std::string>(&value.held)) {
    lent.text = texts_.emplace_back(*text).c_str();
  } else if (const auto* file = std::get_if<FileValue>(&value.held)) {
    const std::filesystem::path& path = file->copy.empty() ? file->path : file->copy;
    if (file_digest(path) != file->digest) {
      fail(fmt::format("{} has changed since the run was planned: run the command again",
                       path.string()));
    }
    lent.text = texts_.emplace_back(path).c_str();
    services_.add_copy(path, file->path);
  } else if (const auto* elements = std::get_if<std::vector<Value>>(&value.held)) {
    std::vector<antipode_value>& list = lists_.emplace_back();
    for (const Value& element : *elements) list.push_back(lend(name, element, context));
    lent.elements = list.data();
    lent.element_count = list.size();
  } else if (loss_ && name == loss_key) {
    lent.text = loss_->plugin().abi->name;
  } else {
    lent.proposal =
        context.start_proposal(name, *std::get<std::shared_ptr<const Configured>>(value.held));
  }
  return lent;
}

void Instance::check(antipode_error error) const {
  if (error == nullptr) return;
  if (services_.cancelled()) throw Cancelled();
  fail(error);
}

void Instance::fail(std::string_view fault) const {
  throw PluginError(fmt::format("{} '{}': {}", kind_name(plugin_.kind()), plugin_.name(), fault));
}

std::string Instance::save(Scope scope) const {
  std::string bytes;
  save(scope, bytes);
  return bytes;
}

void Instance::save(Scope scope, std::string& append_to) const {
  if (const auto state = table<antipode_state>(ANTIPODE_STATE)) {
    const antipode_writer writer = writer_into(append_to);
    check(state->save(handle_, static_cast<uint32_t>(scope), &writer));
  }
}

void Instance::load(Scope scope, std::string_view state) const {
  if (const auto ability = table<antipode_state>(ANTIPODE_STATE)) {
    const antipode_reader reader = reader_over(state);
    check(ability->load(handle_, static_cast<uint32_t>(scope), &reader));
  }
  if (!state.empty()) fail("it loads less state than it saved");
}

antipode_writer writer_into(std::string& bytes) {
  return {&bytes, [](void* context, const void* more, uint64_t length) {
            return guarded([&] {
              static_cast<std::string*>(context)->append(static_cast<const char*>(more), length);
            });
          }};
}

antipode_reader reader_over(std::string_view& remaining) {
  return {&remaining,
          [](void* context, void* bytes, uint64_t capacity, uint64_t* length) -> antipode_error {
            auto& rest = *static_cast<std::string_view*>(context);
            *length = rest.copy(static_cast<char*>(bytes), capacity);
            rest.remove_prefix(*length);
            return nullptr;
          }};
}

}  // namespace antipode::host
