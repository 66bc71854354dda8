#include "antipode/encoder/hook.hpp"

namespace antipode::encoder {

std::shared_ptr<Hook> no_hook() { return make_hook(NoHook{}); }

}  // namespace antipode::encoder
