// The rules that turn a user's measures into chances (Erdem and Orman 2024).
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "antipode/parameter.hpp"
#include "antipode/setup.hpp"

namespace antipode {

struct Rule {
  enum class Kind { proportional, inverse, scaled, highest, lowest, quantile };

  static std::vector<Parameter> parameters() {
    return {
        Parameter::choice("rule", {names.begin(), names.end()}, "How the measure becomes chances"),
        Parameter::real("scale", 5, "For scaled: the greatest measure's weight; the least has 1")
            .within(0, 1e6),
        Parameter::integer("window", 10, "For highest, lowest and quantile: items to draw from")
            .within(1, 1e9),
        Parameter::real("quantile", 0.5, "For quantile: where the window lies").within(0, 1),
        Parameter::real("uniform_mix", 0, "The chance that a negative is uniform instead")
            .within(0, 1)
            .usually(0, 0.9)};
  }

  explicit Rule(const Setup& setup)
      : kind(static_cast<Kind>(std::ranges::find(names, setup.text("rule")) - names.begin())),
        scale(setup.real<float>("scale")),
        window(setup.integer<size_t>("window")),
        quantile(setup.real("quantile")),
        uniform_mix(setup.real("uniform_mix")) {
    // No error, since an axis over rules meets such cells.
    for (const std::string& name : changed_settings(setup)) {
      if (name == "scale"    ? kind != Kind::scaled
          : name == "window" ? kind < Kind::highest
                             : name == "quantile" && kind != Kind::quantile) {
        setup.host().log("warning: `" + name + "` has no effect with rule = \"" +
                         setup.text("rule") + "\"");
      }
    }
  }

  // Those of parameters() that are not at their defaults.
  static std::vector<std::string> changed_settings(const Setup& setup) {
    std::vector<std::string> changed;
    for (const Parameter& parameter : parameters()) {
      const antipode_parameter declared = parameter.abi();
      const antipode_value& initial = declared.default_value;
      const antipode_value& given = setup.value(declared.name, declared.type);
      if (given.integer != initial.integer || given.real != initial.real ||
          (initial.text != nullptr && std::string_view(given.text) != initial.text)) {
        changed.emplace_back(declared.name);
      }
    }
    return changed;
  }

  // The first rank of the window among `count` candidates, ascending from 0.
  size_t window_start(size_t count) const {
    const size_t latest = count - std::min(count, window);
    if (kind != Kind::quantile) return kind == Kind::highest ? latest : 0;
    // The nudge keeps 0.29 * 100 from falling to 28.
    const auto centre = static_cast<size_t>(quantile * static_cast<double>(count) * (1 + 1e-12));
    return std::min(centre - std::min(centre, window / 2), latest);
  }

  // For scaled, a user's least and greatest measure. For a window, those at its ends.
  struct Bounds {
    float low = 0;
    float high = 0;
  };

  // Replaces each measure by its weight.
  void weigh(std::span<float> measures, Bounds bounds) const {
    const auto [low, high] = bounds;
    if (kind == Kind::inverse) {
      for (float& x : measures) x = 1 / (1 + x);
    } else if (kind == Kind::scaled) {
      const float span = std::max(high - low, std::numeric_limits<float>::min());
      const float rise = scale - 1;
      for (float& x : measures) x = 1 + rise * ((x - low) / span);
    } else if (kind != Kind::proportional) {
      for (float& x : measures)
        x = static_cast<float>(static_cast<int>(x >= low) & static_cast<int>(x <= high));
    }
  }

  static constexpr std::array names{"proportional", "inverse", "scaled",
                                    "highest",      "lowest",  "quantile"};
  Kind kind;
  float scale;
  size_t window;
  double quantile;
  double uniform_mix;
};

// A rule applied to one user after another. Its loops are plain so that the compiler vectorises
// them; they see every user and item.
class Chances {
 public:
  Chances(const Rule& rule, const Graph& graph) : rule_(rule), graph_(graph) {}

  template <class Value>
  void set(User user, std::span<const Value> row) {
    user_ = user;
    const size_t count = graph_.candidates(user);
    weights_.resize((count + group - 1) / group * group);
    float* next = weights_.data();
    Item from = 0;
    for (const Item seen : graph_.items_of(user)) {
      next = std::copy(row.begin() + from, row.begin() + seen, next);
      from = seen + 1;
    }
    std::copy(row.begin() + from, row.end(), next);
    std::fill(weights_.begin() + static_cast<ptrdiff_t>(count), weights_.end(), weights_.front());
    bounds_ = find_bounds(count, std::is_integral_v<Value>);
    rule_.weigh(weights_, bounds_);
    std::fill(weights_.begin() + static_cast<ptrdiff_t>(count), weights_.end(), 0.0F);
    add_up();
  }

  Rule::Bounds bounds() const { return bounds_; }
  double total_weight() const { return totals_.back(); }

  // Fills `items` with the draws at the stream's positions from `first` on. A draw is one long
  // chain of dependent steps, so each step is taken for all of them, and the processor overlaps
  // those.
  void draw(const Stream& stream, uint64_t first, std::span<Item> items) {
    open_.clear();
    for (Item& item : items) {
      Random random = stream.at(first++);
      if (totals_.back() == 0 || (rule_.uniform_mix > 0 && random.uniform() < rule_.uniform_mix)) {
        item = random.below(graph_.candidates(user_));
      } else {
        open_.push_back({random, &item});
      }
    }
    while (!open_.empty()) find_ranks();
    graph_.to_candidates(user_, items);
  }

 private:
  static constexpr size_t group = 16;

  struct OpenDraw {
    Random random;
    uint32_t* rank;
    double point = 0;
    size_t passed = 0;  // groups
  };

  void find_ranks() {
    for (OpenDraw& open : open_) {
      open.point = open.random.uniform() * totals_.back();
      open.passed = 0;
    }
    for (size_t left = totals_.size() - 1; left > 1; left -= left / 2) {
      for (OpenDraw& open : open_) {
        open.passed +=
            left / 2 * static_cast<size_t>(totals_[open.passed + left / 2] <= open.point);
      }
    }
    // Rounding can carry a point past its group's end. That draw stays open.
    std::erase_if(open_, [&](const OpenDraw& open) {
      const auto rest = static_cast<float>(open.point - totals_[open.passed]);
      size_t within = 0;
      float sum = 0;
#pragma GCC unroll 16
      for (size_t n = 0; n < group; ++n)
        within += (sum += weights_[open.passed * group + n]) <= rest ? 1 : 0;
      *open.rank = static_cast<uint32_t>(open.passed * group + within);
      return within < group;
    });
  }

  Rule::Bounds extremes() const {
    std::array<float, group> least;
    std::array<float, group> most;
    least.fill(weights_.front());
    most.fill(weights_.front());
    for (size_t first = 0; first < weights_.size(); first += group) {
#pragma GCC unroll 1
      for (size_t n = 0; n < group; ++n) {
        least[n] = std::min(least[n], weights_[first + n]);
        most[n] = std::max(most[n], weights_[first + n]);
      }
    }
    return {std::ranges::min(least), std::ranges::max(most)};
  }

  // The measures of these two ranks.
  Rule::Bounds at_ranks(size_t count, size_t first, size_t last, bool whole) {
    const std::span measures(weights_.data(), count);
    if (whole) {
      std::vector<size_t> at_most(static_cast<size_t>(extremes().high) + 1);
      for (const float measure : measures) ++at_most[static_cast<uint32_t>(measure)];
      std::partial_sum(at_most.begin(), at_most.end(), at_most.begin());
      const auto value = [&](size_t rank) {
        return static_cast<float>(std::ranges::upper_bound(at_most, rank) - at_most.begin());
      };
      return {value(first), value(last)};
    }
    std::vector<float> order(measures.begin(), measures.end());
    const auto at = [&](size_t rank) { return order.begin() + static_cast<ptrdiff_t>(rank); };
    std::nth_element(order.begin(), at(first), order.end());
    const float low = *at(first);
    std::partial_sort(at(first), at(last + 1), order.end());
    return {low, *at(last)};
  }

  Rule::Bounds find_bounds(size_t count, bool whole) {
    if (rule_.kind == Rule::Kind::scaled) return extremes();
    if (rule_.kind < Rule::Kind::highest) return {};
    const size_t first = rule_.window_start(count);
    return at_ranks(count, first, std::min(first + rule_.window, count) - 1, whole);
  }

  void add_up() {
    totals_.resize(weights_.size() / group + 1);
    double total = 0;
    for (size_t index = 1; index < totals_.size(); ++index) {
      const float* w = &weights_[(index - 1) * group];
      std::array<float, 4> quarter;
      for (size_t n = 0; n < 4; ++n) quarter[n] = (w[n] + w[n + 4]) + (w[n + 8] + w[n + 12]);
      totals_[index] = total += (quarter[0] + quarter[2]) + (quarter[1] + quarter[3]);
    }
    if (!(total < unbounded)) throw Error("a user's weights are too great to add up");
  }

  const Rule& rule_;
  const Graph& graph_;
  User user_ = 0;
  Rule::Bounds bounds_;
  std::vector<float> weights_;  // by candidate; first the measures, then their weights
  std::vector<double> totals_;  // of the groups before each one
  std::vector<OpenDraw> open_;
};

}  // namespace antipode
