#include "host/worker/planned_inputs.hpp"

namespace antipode::host {

Registry load_planned_inputs(Inputs& inputs, const InputCopies& copies,
                             std::initializer_list<Kind> kinds) {
  Registry registry;
  for (const Kind kind : kinds) {
    for (const auto& [name, build] : inputs.plugins) {
      if (!name.starts_with(kind_name(kind))) continue;
      registry.add(
          load_plugin(build, exists(copies.path(build)) ? copies.path(build) : build.path));
    }
  }
  use_file_copies(inputs, copies);
  return registry;
}

void use_file_copies(Inputs& inputs, const InputCopies& copies) {
  for (auto& [written, file] : inputs.files) {
    if (exists(copies.path(file))) file.copy = copies.path(file);
  }
}

}  // namespace antipode::host
