#include "antipode/kernels/instruction_set.hpp"

#include <hwy/targets.h>

#include "antipode/error.hpp"

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace antipode::kernels {

namespace {

// Asking Highway what the machine supports sends its dispatch back to the best target.
std::vector<int64_t> supported_targets() {
  const int64_t in_use = dispatched_target();
  std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  hwy::GetChosenTarget().Update(in_use);
  return targets;
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const int64_t target : supported_targets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

std::string instruction_set() { return hwy::TargetName(dispatched_target()); }

void use_instruction_set(const std::string& name) {
  std::string offered;
  for (const int64_t target : supported_targets()) {
    if (name == hwy::TargetName(target)) return hwy::GetChosenTarget().Update(target);
    offered.append(offered.empty() ? "" : ", ").append(hwy::TargetName(target));
  }
  throw Error("this machine has no instruction set '" + name + "'; it has " + offered);
}

#ifdef __SSE__
FlushDenormals::FlushDenormals() : saved_(_mm_getcsr()) {
  constexpr unsigned denormals_are_zero = 0x40;
  _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON | denormals_are_zero);
}
FlushDenormals::~FlushDenormals() { _mm_setcsr(saved_); }
#else
FlushDenormals::FlushDenormals() = default;
FlushDenormals::~FlushDenormals() = default;
#endif

}  // namespace antipode::kernels
