#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "host/kit/subject.hpp"

namespace antipode::host {

struct Check {
  const char* name;
  const char* advice;  // what to change if it fails
  // Returns a note, such as a speed. Throws to fail.
  std::string (*run)(const Subject& subject);
};

std::vector<Check> sampler_checks();
std::vector<Check> model_checks();
std::vector<Check> loss_checks();
std::vector<Check> dataset_checks();

inline void expect(bool holds, const std::string& fault) {
  if (!holds) throw std::runtime_error(fault);
}

// Runs each check of the library's kind in a process of its own, and prints a line for it. Returns
// whether all passed. Throws InputError for wrong settings.
bool check_library(const CheckRequest& request);

inline constexpr const char* checking_task = "check";
std::string serve_checking(std::string_view bytes);

}  // namespace antipode::host
