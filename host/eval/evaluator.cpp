#include "host/eval/evaluator.hpp"

#include <numeric>

#include "host/eval/accuracy.hpp"

namespace antipode::host {

// The metrics of one split.
class Evaluator::SplitTally {
 public:
  SplitTally(const Evaluator& owner, const HeldOut& split)
      : owner_(owner), split_(split), accuracy_(owner.metrics_), listed_(owner.metrics_.size()) {
    if (owner.cold_ == Cold::miss) accuracy_.add_misses(split.cold_users);
  }

  void add(User user, const Ranking& list) {
    hit_ranks_.clear();
    const size_t relevant = owner_.relevant(split_, user);
    if (relevant == 0) return;
    for (uint32_t rank = 1; rank <= std::min<size_t>(list.size(), owner_.longest_k_); ++rank) {
      if (sorted_contains(split_.items[user], list[rank - 1].item)) hit_ranks_.push_back(rank);
    }
    accuracy_.add(hit_ranks_, relevant);
    for (size_t n = 0; n < listed_.size(); ++n) {
      const Metric& metric = owner_.metrics_[n];
      if (measures_accuracy(metric)) continue;
      listed_[n].resize(owner_.in_head_.size());
      for (size_t at = 0; at < std::min<size_t>(list.size(), metric.k); ++at)
        ++listed_[n][list[at].item];
    }
  }

  // Of the user last added.
  const std::vector<uint32_t>& hit_ranks() const { return hit_ranks_; }

  void report(const char* name, std::vector<Score>& scores) const {
    for (size_t n = 0; accuracy_.users() > 0 && n < listed_.size(); ++n) {
      const Metric& metric = owner_.metrics_[n];
      scores.push_back(
          {name, metric.name(),
           measures_accuracy(metric) ? accuracy_.mean(n) : describe(metric, listed_[n])});
    }
  }

 private:
  double describe(const Metric& metric, const std::vector<uint32_t>& times_listed) const {
    double sum = 0;
    double total = 0;
    for (Item item = 0; item < times_listed.size(); ++item) {
      const double times = times_listed[item];
      if (metric.kind == MetricKind::coverage) {
        sum += std::min(times, 1.0);
        total += 1;
      } else {
        const size_t tail = owner_.in_head_[item] ? 0 : 1;
        const size_t degree = owner_.dataset_.train_by_item[item].size();
        sum += times * static_cast<double>(metric.kind == MetricKind::tail ? tail : degree);
        total += times;
      }
    }
    return total == 0 ? 0 : sum / total;
  }

  const Evaluator& owner_;
  const HeldOut& split_;
  AccuracyMeans accuracy_;
  std::vector<std::vector<uint32_t>> listed_;  // for each metric of the lists: by item
  std::vector<uint32_t> hit_ranks_;
};

// The test accuracy by user activity, and with only the head's or only the tail's items as
// relevant. A cold item belongs to the tail; cold users are in no group.
class Evaluator::GroupTally {
 public:
  explicit GroupTally(const Evaluator& owner)
      : owner_(owner), means_(names.size(), AccuracyMeans(owner.metrics_)) {}

  void add(User user, const Ranking& list, const std::vector<uint32_t>& hit_ranks) {
    const HeldOut& test = owner_.dataset_.test;
    const size_t relevant = owner_.relevant(test, user);
    const size_t activity = owner_.dataset_.train[user].size();
    means_[std::ranges::count_if(owner_.activity_limits_, [&](size_t most) {
      return activity > most;
    })].add(hit_ranks, relevant);

    const auto in_head = [&](Item item) { return owner_.in_head_[item]; };
    std::vector<uint32_t> head_ranks;
    std::vector<uint32_t> tail_ranks;
    for (const uint32_t rank : hit_ranks) {
      (in_head(list[rank - 1].item) ? head_ranks : tail_ranks).push_back(rank);
    }
    const auto head_items = static_cast<size_t>(std::ranges::count_if(test.items[user], in_head));
    means_[3].add(head_ranks, head_items);
    means_[4].add(tail_ranks, relevant - head_items);
  }

  void report(std::vector<GroupScore>& scores) const {
    for (size_t group = 0; group < names.size(); ++group) {
      for (size_t n = 0; means_[group].users() > 0 && n < owner_.metrics_.size(); ++n) {
        if (!measures_accuracy(owner_.metrics_[n])) continue;
        scores.push_back({group < 3 ? "user_activity" : "item_popularity", names[group],
                          owner_.metrics_[n].name(), means_[group].mean(n), means_[group].users()});
      }
    }
  }

 private:
  static constexpr std::array names{"low", "middle", "high", "head", "tail"};

  const Evaluator& owner_;
  std::vector<AccuracyMeans> means_;
};

Evaluator::Evaluator(const Dataset& dataset, std::vector<Metric> metrics, Cold cold)
    : dataset_(dataset),
      metrics_(std::move(metrics)),
      cold_(cold),
      longest_k_(std::ranges::max(metrics_, {}, &Metric::k).k),
      in_head_(dataset.train_by_item.size()) {
  std::vector<size_t> activities;
  for (User user = 0; user < dataset.train.size(); ++user) {
    activities.push_back(dataset.train[user].size());
    if (relevant(dataset.validation, user) + relevant(dataset.test, user) == 0) continue;
    users_.push_back(user);
    depths_.push_back(depth(user, longest_k_));
  }
  std::ranges::sort(activities);
  const size_t last = activities.size() - 1;
  activity_limits_ = {activities[last / 3], activities[2 * last / 3]};

  std::vector<Item> items(in_head_.size());
  std::iota(items.begin(), items.end(), 0);
  std::ranges::stable_sort(items, std::greater(),
                           [&](Item item) { return dataset.train_by_item[item].size(); });
  for (size_t place = 0; 5 * place < items.size(); ++place) in_head_[items[place]] = true;
}

size_t Evaluator::relevant(const HeldOut& split, User user) const {
  return split.items[user].size() + (cold_ == Cold::miss ? split.cold_items[user] : 0);
}

bool Evaluator::can_score(const HeldOut& split) const {
  return std::ranges::any_of(users_, [&](User user) { return relevant(split, user) > 0; });
}

uint32_t Evaluator::depth(User user, uint32_t k) const {
  return static_cast<uint32_t>(
      std::min(k + dataset_.validation.items[user].size(), dataset_.train_by_item.size()));
}

void Evaluator::drop_validation_items(User user, Ranking& ranking) const {
  std::erase_if(ranking, [&](const Recommendation& listed) {
    return sorted_contains(dataset_.validation.items[user], listed.item);
  });
}

Evaluation Evaluator::evaluate(const Ranker& ranker) const {
  SplitTally validation(*this, dataset_.validation);
  SplitTally test(*this, dataset_.test);
  GroupTally groups(*this);
  // Only a wave of users' lists is held at a time, however long they are.
  const size_t deepest = depths_.empty() ? 1 : std::ranges::max(depths_);
  const size_t wave = std::clamp<size_t>((size_t{1} << 22U) / deepest, 1, 16384);
  for (size_t first = 0; first < users_.size(); first += wave) {
    const size_t count = std::min(wave, users_.size() - first);
    std::vector<Ranking> rankings = ranker.rank({&users_[first], count}, {&depths_[first], count});
    for (size_t n = 0; n < count; ++n) {
      const User user = users_[first + n];
      validation.add(user, rankings[n]);
      drop_validation_items(user, rankings[n]);
      test.add(user, rankings[n]);
      groups.add(user, rankings[n], test.hit_ranks());
    }
  }
  Evaluation evaluation;
  validation.report("validation", evaluation.scores);
  test.report("test", evaluation.scores);
  groups.report(evaluation.groups);
  return evaluation;
}

std::vector<Ranking> Evaluator::recommend(const Ranker& ranker, std::span<const User> users,
                                          uint32_t k) const {
  std::vector<uint32_t> depths(users.size());
  std::ranges::transform(users, depths.begin(), [&](User user) { return depth(user, k); });
  std::vector<Ranking> rankings = ranker.rank(users, depths);
  for (size_t n = 0; n < users.size(); ++n) {
    drop_validation_items(users[n], rankings[n]);
    rankings[n].resize(std::min<size_t>(rankings[n].size(), k));
  }
  return rankings;
}

}  // namespace antipode::host
