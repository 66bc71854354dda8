#include <deque>

#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/gcn_probe.hpp"
#include "tests/fixtures/instruction_sets.hpp"
#include "tests/samplers/examples.hpp"

namespace antipode::test {
namespace {

// One negative after another, with whole matrices of scores. It shares only the random streams.
class PlainSrns {
 public:
  static constexpr size_t size = 3;
  static constexpr uint32_t fresh = 7;
  static constexpr double temperature = 0.7;
  static constexpr int64_t warmup = 4;

  PlainSrns(const host::Dataset& dataset, double alpha) : dataset_(dataset), alpha_(alpha) {
    const Graph graph = dataset.graph();
    for (User user = 0; user < graph.users(); ++user) {
      Random random = host::random_stream(1, "memory").at(user);
      for (Item& item : memories_.emplace_back(size)) item = graph.uniform_candidate(user, random);
    }
  }

  void end_epoch(const Eigen::MatrixXd& scores) {
    past_.push_back(scores);
    if (past_.size() > 5) past_.pop_front();
  }

  std::vector<Item> draw(const Batch& batch, const Eigen::MatrixXd& scores) {
    std::vector<Item> drawn;
    for (const std::vector<Item>& candidates : uniform_candidates(dataset_, batch, fresh)) {
      const size_t row = drawn.size();
      const User user = batch.users[row / batch.negatives];
      drawn.push_back(std::ranges::max(memories_[user], {}, [&](Item item) {
        return merit(scores, user, batch.positives[row / batch.negatives], item, batch.epoch);
      }));
      redraw(memories_[user], candidates, scores.row(user),
             host::random_stream(1, "redraw").at(batch.position * batch.negatives + row));
    }
    return drawn;
  }

 private:
  double merit(const Eigen::MatrixXd& now, User user, Item positive, Item item,
               double epoch) const {
    const auto chance = [&](const Eigen::MatrixXd& scores) {
      return 1 / (1 + std::exp(scores(user, positive) - scores(user, item)));
    };
    const auto count = static_cast<double>(past_.size());
    double mean = 0;
    double variance = 0;
    for (const Eigen::MatrixXd& scores : past_) mean += chance(scores) / count;
    for (const Eigen::MatrixXd& scores : past_)
      variance += std::pow(chance(scores) - mean, 2) / count;
    return chance(now) + alpha_ * std::min(1.0, epoch / warmup) * std::sqrt(variance);
  }

  // A race: each item's time is exponential, at the rate exp(score / temperature).
  static void redraw(std::vector<Item>& memory, const std::vector<Item>& candidates,
                     const Eigen::RowVectorXd& scores, Random random) {
    std::vector<std::pair<double, Item>> times;
    for (size_t n = 0; n < size + fresh; ++n) {
      const Item item = n < size ? memory[n] : candidates[n - size];
      const double time = -std::log(((random.word() >> 9U) + 0.5) / (1U << 23U));
      if (n < size || std::ranges::count(memory, item) == 0)
        times.emplace_back(time / std::exp(scores(item) / temperature), item);
    }
    std::ranges::sort(times);
    for (size_t n = 0; n < size; ++n) memory[n] = times[n].second;
  }

  const host::Dataset& dataset_;
  double alpha_;
  std::vector<std::vector<Item>> memories_;
  std::deque<Eigen::MatrixXd> past_;
};

Eigen::MatrixXd all_scores(const GcnProbe& model) {
  const Eigen::MatrixXd embeddings = model.embeddings();
  return embeddings.topRows(model.graph().users()) *
         embeddings.bottomRows(model.graph().items()).transpose();
}

void expect_plain_srns(double alpha) {
  const host::Dataset dataset = synthetic_dataset(90, 61, 700);
  const GcnProbe model(
      configured("lightgcn", {{"dim", integer(7)}, {"init_std", {1.5}}, {"learning_rate", {0.1}}}),
      dataset);
  host::CheckedSampler sampler(
      with_uniform_proposal("srns", {{"memory", integer(PlainSrns::size)},
                                     {"candidates", integer(PlainSrns::fresh)},
                                     {"temperature", {PlainSrns::temperature}},
                                     {"warmup", integer(PlainSrns::warmup)},
                                     {"alpha", {alpha}}}),
      dataset, 1, model.runtime(), &model.instance());
  PlainSrns plain(dataset, alpha);
  for (uint32_t step = 0; step < 18; ++step) {
    const RandomExamples examples(model.graph(), 150, 2, step / 2, step * 150);
    const Negatives& negatives = sampler.draw(examples.batch);
    ASSERT_EQ(std::vector(negatives.items, negatives.items + 300),
              plain.draw(examples.batch, all_scores(model)))
        << "alpha " << alpha << ", step " << step;
    model.loss(examples.batch, negatives);
    model.update();
    if (step % 2 == 1) plain.end_epoch(all_scores(model));
  }
}

}  // namespace

TEST(Srns, MatchesAPlainImplementationOverNineEpochs) {
  expect_plain_srns(0);
  on_each_instruction_set([] { expect_plain_srns(5); });
}

// With one item remembered and one fresh, the redraw is Barker's rule, whose chain ends in the
// softmax.
TEST(Srns, AMemoryOfOneFollowsTheSoftmaxOfTheScores) {
  const host::Dataset dataset = adjacency_dataset("u a\nv b c d e\n");
  const GcnProbe model(configured("lightgcn", {{"dim", integer(1)}, {"layers", integer(0)}}),
                       dataset);
  model.set_weights(Eigen::VectorXd{{1, 0, 0, 4, 2, 0, -1}});
  host::CheckedSampler sampler(
      with_uniform_proposal(
          "srns", {{"memory", integer(1)}, {"candidates", integer(1)}, {"temperature", {2.0}}}),
      dataset, 1, model.runtime(), &model.instance());
  const std::vector<Item> chain = draw_for(sampler, dataset, std::vector<User>(5000), 50);
  std::vector<Item> far_apart;
  for (size_t n = 49; n < chain.size(); n += 50) far_apart.push_back(chain[n]);
  EXPECT_TRUE(drawn_like(far_apart, {0, std::exp(2), std::exp(1), 1, std::exp(-0.5)}));
}

TEST(Srns, ItsStateGrowsWithUsersPlusItems) {
  const host::Dataset dataset = synthetic_dataset(900, 1100, 9000);
  const GcnProbe model(configured("lightgcn", {{"dim", integer(4)}}), dataset);
  const auto state_bytes = [&](double alpha) {
    std::string state;
    host::CheckedSampler(
        with_uniform_proposal("srns", {{"alpha", {alpha}}, {"memory", integer(8)}}), dataset, 1,
        model.runtime(), &model.instance())
        .save(state);
    return state.size();
  };
  EXPECT_NEAR(state_bytes(0), model.graph().users() * 8 * sizeof(Item), 32);
  EXPECT_NEAR(state_bytes(1) - state_bytes(0), model.graph().nodes() * 5 * 4 * sizeof(float), 32);
}

}  // namespace antipode::test
