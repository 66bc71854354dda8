#include <algorithm>
#include <optional>
#include <vector>

#include "antipode/candidates.hpp"
#include "antipode/sampler.hpp"
#include "plugins/samplers/srns/score_history.hpp"
#include "plugins/samplers/srns/scored_memory.hpp"

namespace antipode {

// SRNS (Ding et al. 2020). Each user remembers some hard items. Among them it prefers those whose
// scores waver from epoch to epoch, since a false negative's stays high.
class Srns {
 public:
  static About about() {
    return {"srns",
            "From a memory of hard items for each user, one whose score is high and unsteady",
            Candidates::parameters(
                {Parameter::integer("memory", 8, "Items that each user remembers")
                     .within(1, 1024)
                     .usually_logarithmic(2, 32),
                 Parameter::real("temperature", 10, "Lower values keep harder items in the memory")
                     .within(1e-6, 1e6)
                     .usually_logarithmic(0.5, 20),
                 Parameter::real("alpha", 5, "The weight of the deviation over five epochs")
                     .within(0, 1000)
                     .usually(0, 20)
                     .needs(ANTIPODE_EMBEDDINGS),
                 Parameter::integer("warmup", 50, "Epochs until alpha counts in full")
                     .within(1, 1e9)
                     .usually_logarithmic(10, 200)},
                64),
            {ANTIPODE_SCORE}};
  }

  explicit Srns(const Setup& setup)
      : host_(setup.host()),
        model_(setup),
        candidates_(setup),
        size_(setup.integer<size_t>("memory")),
        temperature_(setup.real<float>("temperature")),
        alpha_(setup.real<float>("alpha")),
        warmup_(setup.integer<float>("warmup")),
        stream_(host_.stream("redraw")),
        memories_(setup.graph().users() * size_) {
    if (alpha_ > 0) history_.emplace(setup);
    const Graph graph = setup.graph();
    const Stream first_items = host_.stream("memory");
    for (User user = 0; user < graph.users(); ++user) {
      if (graph.candidates(user) == 0) continue;
      Random random = first_items.at(user);
      for (Item& item : memory_of(user)) item = graph.uniform_candidate(user, random);
    }
  }

  // A user's negatives are taken one after another, each from the memory that the one before left.
  // So no draw depends on where a batch ends, and threads can share out the users.
  void draw(const Batch& batch, const Negatives& negatives) {
    if (history_) history_->observe(batch.epoch);
    candidates_.draw(batch);
    group_by_user(batch);
    std::vector<Item> remembered;
    for (const User user : users_)
      remembered.insert(remembered.end(), memory_of(user).begin(), memory_of(user).end());
    const Matrix remembered_scores = model_.score(users_, remembered);
    const Matrix fresh_scores = candidates_.scores();
    const Eigen::VectorXf positives = candidates_.positive_scores();
    const size_t fresh = candidates_.count();
    host_.parallel_ranges(users_.size(), 64, [&](size_t begin, size_t end) {
      ScoredMemory memory(size_, fresh, temperature_);
      for (size_t group = begin; group < end; ++group) {
        const std::span<Item> items = memory_of(users_[group]);
        for (size_t n = 0; n < size_; ++n)
          memory.entries()[n] = {items[n], remembered_scores(group, n)};
        for (size_t at = starts_[group]; at < starts_[group + 1]; ++at) {
          const size_t n = examples_[at].second;
          for (size_t row = n * batch.negatives; row < (n + 1) * batch.negatives; ++row) {
            negatives.items[row] = choose(memory.entries(), batch, n, positives(n));
            memory.redraw(candidates_.items().subspan(row * fresh, fresh), &fresh_scores(row, 0),
                          stream_.at(batch.position * batch.negatives + row));
          }
        }
        std::ranges::transform(memory.entries(), items.begin(), &ScoredMemory::Entry::item);
      }
    });
  }

  void save(Scope /*scope*/, const Writer& writer) const {
    writer.write_all(memories_);
    if (history_) history_->save(writer);
  }
  void load(Scope /*scope*/, const Reader& reader) {
    reader.read_all(memories_);
    if (history_) history_->load(reader);
  }

 private:
  std::span<Item> memory_of(User user) { return {&memories_[user * size_], size_}; }

  void group_by_user(const Batch& batch) {
    examples_.clear();
    for (uint32_t n = 0; n < batch.size(); ++n) examples_.emplace_back(batch.users[n], n);
    std::ranges::sort(examples_);
    users_.clear();
    starts_.clear();
    for (size_t at = 0; at < examples_.size(); ++at) {
      if (at > 0 && examples_[at].first == users_.back()) continue;
      users_.push_back(examples_[at].first);
      starts_.push_back(at);
    }
    starts_.push_back(examples_.size());
  }

  // The greatest p + alpha * min(1, epoch / warmup) * deviation(p), with p = sigmoid(s - s⁺).
  Item choose(std::span<const ScoredMemory::Entry> entries, const Batch& batch, size_t example,
              float positive) const {
    const float weight = alpha_ * std::min(1.0F, static_cast<float>(batch.epoch) / warmup_);
    // The sigmoid keeps the order, but would round great scores to a tie.
    if (!history_ || weight == 0)
      return std::ranges::max(entries, {}, &ScoredMemory::Entry::score).item;
    const User user = batch.users[example];
    const ScoreHistory::Scores of_positive = history_->scores(user, batch.positives[example]);
    Item chosen = entries.front().item;
    float greatest = -1;
    for (const ScoredMemory::Entry& entry : entries) {
      const ScoreHistory::Scores past =
          (1 + (of_positive - history_->scores(user, entry.item)).exp()).inverse();
      const float merit =
          1 / (1 + std::exp(positive - entry.score)) + weight * history_->deviation(past);
      chosen = merit > greatest ? entry.item : chosen;
      greatest = std::max(greatest, merit);
    }
    return chosen;
  }

  Host host_;
  ModelView model_;
  Candidates candidates_;
  size_t size_;
  float temperature_;
  float alpha_;
  float warmup_;
  Stream stream_;
  std::vector<Item> memories_;  // [users][size_]
  std::optional<ScoreHistory> history_;
  std::vector<std::pair<User, uint32_t>> examples_;  // of the batch, sorted
  std::vector<User> users_;                          // its distinct ones
  std::vector<size_t> starts_;                       // of each of those in examples_
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::Srns)
