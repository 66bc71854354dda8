#pragma once

#include "antipode/batch.hpp"
#include "antipode/export.hpp"

namespace antipode::encoder {

// Whether scores are cosines or dot products. A loss over cosines learns how much likelier an item
// is as a positive than as a negative. Where the negatives follow popularity, the cosines therefore
// lack it, and only the embeddings' lengths can bring it back. `auto` goes by the first step.
class RankingRule {
 public:
  explicit RankingRule(const Setup& setup);

  bool is_cosine() const { return state_ != State::dot; }
  void observe(const Batch& batch, const Negatives& negatives);

  void save(const Writer& writer) const {
    if (is_automatic_) writer.write(state_);
  }
  void load(const Reader& reader) {
    if (is_automatic_) state_ = reader.read<State>();
  }

 private:
  enum class State : uint32_t { undecided, dot, cosine };

  Host host_;
  Graph graph_;
  bool is_automatic_;
  State state_;
};

}  // namespace antipode::encoder
