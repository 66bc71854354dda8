#include "host/plugins/runtime.hpp"

#include <fmt/core.h>

#include <charconv>

#include "antipode/error.hpp"
#include "antipode/kernels/instruction_set.hpp"
#include "host/system/folders.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

uint64_t gigabytes_from(const char* variable, double gigabytes) {
  if (const auto text = environment(variable)) {
    const char* end = text->data() + text->size();
    const auto [stop, error] = std::from_chars(text->data(), end, gigabytes);
    if (error != std::errc() || stop != end || !(gigabytes >= 0 && gigabytes <= 1e6)) {
      throw InputError(
          fmt::format("{} is '{}': give a number of gigabytes, such as 2.5", variable, *text));
    }
  }
  return static_cast<uint64_t>(gigabytes * 1e9);
}

}  // namespace

void choose_instruction_set() {
  constexpr const char* variable = "ANTIPODE_INSTRUCTION_SET";
  try {
    if (const auto name = environment(variable)) kernels::use_instruction_set(*name);
  } catch (const Error& error) {
    throw InputError(fmt::format("{}: {}", variable, error.what()));
  }
}

Limits Limits::from_environment() {
  return {host::cache_folder(), gigabytes_from("ANTIPODE_CACHE_GB", 10),
          gigabytes_from("ANTIPODE_SAMPLER_GB", 2)};
}

}  // namespace antipode::host
