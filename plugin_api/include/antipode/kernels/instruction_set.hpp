#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace antipode::kernels {

// Those that this machine runs and the kernels are built for, best first.
std::vector<std::string> instruction_sets();

// Highway's number for the target that a dispatched kernel says it runs on.
int64_t dispatched_target();

// Its name. Sums differ in their last bits between instruction sets.
std::string instruction_set();

// Makes the process use one of instruction_sets(), for models created from now on.
void use_instruction_set(const std::string& name);

// While it lives, this thread treats denormal floats as zero. Adam's moments decay into them, and
// they are many times slower.
class FlushDenormals {
 public:
  FlushDenormals();
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals();

 private:
  unsigned saved_ = 0;
};

}  // namespace antipode::kernels
