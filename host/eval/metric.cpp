#include "host/eval/metric.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

namespace antipode::host {

std::string Metric::name() const {
  return fmt::format("{}@{}", metric_kind_names.at(static_cast<size_t>(kind)), k);
}

std::optional<Metric> parse_metric(std::string_view text) {
  const size_t at = text.find('@');
  if (at == std::string_view::npos) return std::nullopt;
  const auto* name = std::ranges::find_if(metric_kind_names, [&](std::string_view known) {
    return std::ranges::equal(text.substr(0, at), known,
                              [](unsigned char a, char b) { return std::tolower(a) == b; });
  });
  uint32_t k = 0;
  const char* end = text.data() + text.size();
  const char* stop = std::from_chars(text.data() + at + 1, end, k).ptr;
  if (name == metric_kind_names.end() || stop != end || k == 0) return std::nullopt;
  return Metric{static_cast<MetricKind>(name - metric_kind_names.begin()), k};
}

}  // namespace antipode::host
