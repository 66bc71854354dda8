#include "antipode/kernels/instruction_set.hpp"

#include <hwy/targets.h>

#include "antipode/error.hpp"

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace antipode::kernels {

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    names.emplace_back(hwy::TargetName(target));
  }
  return names;
}

std::string instruction_set() { return instruction_sets().front(); }

void use_instruction_set(const std::string& name) {
  hwy::DisableTargets(0);
  std::string offered;
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    if (name == hwy::TargetName(target)) {
      hwy::DisableTargets(target - 1);  // better targets have lower bits
      return;
    }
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
