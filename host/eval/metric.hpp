#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace antipode::host {

enum class MetricKind { precision, recall, hit, ndcg, mrr, map, coverage, popularity, tail };

inline constexpr std::array<std::string_view, 9> metric_kind_names{
    "precision", "recall", "hit", "ndcg", "mrr", "map", "coverage", "popularity", "tail"};

struct Metric {
  MetricKind kind;
  uint32_t k;

  std::string name() const;
  bool operator==(const Metric&) const = default;
};

// Reads "ndcg@10", in any case. K is at least 1.
std::optional<Metric> parse_metric(std::string_view text);

// How held-out pairs count whose user or item has no training pair.
enum class Cold { miss, drop };

}  // namespace antipode::host
