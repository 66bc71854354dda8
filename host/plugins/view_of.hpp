#pragma once

#include "antipode/model_view.hpp"
#include "host/plugins/instance.hpp"

namespace antipode::host {

// All of the model's abilities, for the host's own use.
inline ModelView view_of(const Instance& model) {
  return {model.handle(), model.plugin().abi->abilities};
}

}  // namespace antipode::host
