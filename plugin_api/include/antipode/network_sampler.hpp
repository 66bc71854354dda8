// A network sampler plugin is a Measure with `static About about()` and a constructor from Setup.
// The rules, `uniform_mix`, probabilities, threads and caching are added here.
#pragma once

#include <optional>
#include <string>

#include "antipode/network/draws_ahead.hpp"
#include "antipode/network/probabilities.hpp"
#include "antipode/sampler.hpp"

namespace antipode {

template <class OwnMeasure>
class NetworkSampler {
 public:
  static About about() {
    About described = OwnMeasure::about();
    for (Parameter& shared : Rule::parameters()) described.parameters.push_back(std::move(shared));
    return described;
  }

  explicit NetworkSampler(const Setup& setup)
      : host_(setup.host()),
        graph_(setup.graph()),
        measure_(setup),
        rows_(setup, measure_, cache_key(setup)),
        draws_(setup, rows_) {}

  void draw(const Batch& batch, const Negatives& negatives) { draws_.draw(batch, negatives); }
  void log_probabilities(std::span<const User> users, std::span<const Item> items, MatrixMap logs) {
    const Probabilities& chances =
        probabilities_ ? *probabilities_ : probabilities_.emplace(graph_, draws_.rule(), rows_);
    fill_logarithms(host_, users, items, logs,
                    [&](User user, Item item) { return chances.of(user, item); });
  }
  void save(Scope /*scope*/, const Writer& writer) const { draws_.save(writer); }
  void load(Scope /*scope*/, const Reader& reader) { draws_.load(reader); }

 private:
  // The measure's own settings, and none of the rule's.
  static std::string cache_key(const Setup& setup) {
    return setup.fingerprint(OwnMeasure::about().parameters.size());
  }

  Host host_;
  Graph graph_;
  OwnMeasure measure_;
  MeasureRows rows_;
  DrawsAhead draws_;
  std::optional<Probabilities> probabilities_;  // once they are asked for
};

}  // namespace antipode

#define ANTIPODE_EXPORT_MEASURE(Class) ANTIPODE_EXPORT_SAMPLER(antipode::NetworkSampler<Class>)
