// The arithmetic that losses are made of, on the calling thread. `weights` has one for each value.
#pragma once

#include <cstddef>
#include <span>

namespace antipode::kernels {

// Returns the weighted sum of softplus(value), and replaces each value by `factor` times the slope
// of that sum in it.
float softplus_sum(std::span<float> values, const float* weights, float factor);

struct Exponentials {
  // Of the sum of exp(value / temperature), with the weights scaled by their count.
  double logarithm(float temperature) const { return double{highest} / temperature + log_of_sum(); }
  double log_of_sum() const;

  size_t count;   // of the weights above zero
  float highest;  // among their values
  float sum;
};

// Replaces each value by weight * exp((value - highest) / temperature).
Exponentials exponentials(std::span<float> values, const float* weights, float temperature);

// Replaces each cosine by exp((cosine - 1) / temperature), and returns their sum. It is faster,
// since cosines are bounded and have no weights.
// The temperature is at least 0.025.

float cosine_exponentials(std::span<float> cosines, float temperature);

// Replaces each value, which is above zero, by its natural logarithm.
void logarithms(std::span<float> values);

void scale(std::span<float> values, float factor);

// Writes minus the sum of each row of `width` values.
void negated_row_sums(std::span<const float> values, size_t width, float* sums);

}  // namespace antipode::kernels
