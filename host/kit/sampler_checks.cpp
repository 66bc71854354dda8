#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "host/kit/checks.hpp"
#include "host/plugins/view_of.hpp"
#include "host/system/stopwatch.hpp"
#include "host/train/checked_sampler.hpp"
#include "host/train/positives.hpp"
#include "host/train/run.hpp"

namespace antipode::host {
namespace {

// The subject, beside a model that stays as it starts.
class Drawing {
 public:
  explicit Drawing(const Subject& subject, uint64_t seed = 1, uint32_t threads = 1,
                   Dataset dataset = planted_dataset())
      : dataset_(std::move(dataset)),
        graph_(dataset_.graph()),
        runtime_(threads),
        model_(subject.run().model, runtime_, {1, &graph_.abi()}),
        sampler(subject.run().sampler.value(), dataset_, seed, runtime_, &model_) {
    for (const auto [user, item] : draw_positives(graph_, {}, 1, 0, runtime_.pool)) {
      if (graph_.candidates(user) == 0) continue;
      users_.push_back(user);
      positives_.push_back(item);
    }
  }

  // All that it gives for these examples of the run, as bytes.
  std::string draw(size_t first, size_t count, uint32_t width = 2) {
    const size_t at = first % (users_.size() - count);
    const Negatives& drawn =
        sampler.draw({{&users_[at], count}, {&positives_[at], count}, width, 0, first});
    shares_negatives = drawn.layout.form == ANTIPODE_FORM_SHARED;
    const size_t total = (shares_negatives ? 1 : count) * drawn.layout.width;
    if (drawn.items != nullptr)
      return {reinterpret_cast<const char*>(drawn.items), total * sizeof(Item)};
    const size_t dim = view_of(model_).shape().dim;
    return {reinterpret_cast<const char*>(drawn.vectors), total * dim * sizeof(float)};
  }

  const Graph& graph() const { return graph_; }

 private:
  Dataset dataset_;
  Graph graph_;
  CheckRuntime runtime_;
  Instance model_;
  std::vector<User> users_;
  std::vector<Item> positives_;

 public:
  CheckedSampler sampler;
  bool shares_negatives = false;
};

constexpr size_t many_examples = 2000;
constexpr const char* batch_is_the_draw = "not asked of negatives that a batch shares";

std::string negatives_are_valid(const Subject& subject) {
  Drawing drawing(subject);
  size_t first = 0;
  for (const uint32_t width : {1, 2, 5}) {
    for (const size_t count : {many_examples, size_t{1}, size_t{7}}) {
      drawing.draw(first, count, width);
      first += count;
    }
  }
  return "";
}

std::string threads_change_nothing(const Subject& subject) {
  const std::string alone = Drawing(subject).draw(0, many_examples);
  expect(Drawing(subject).draw(0, many_examples) == alone, "one seed gave two results");
  expect(Drawing(subject, 1, 3).draw(0, many_examples) == alone, "3 threads drew unlike 1");
  return "";
}

std::string splitting_changes_nothing(const Subject& subject) {
  Drawing split(subject);
  const std::string start = split.draw(0, 333);
  if (split.shares_negatives) return batch_is_the_draw;
  expect(start + split.draw(333, many_examples - 333) == Drawing(subject).draw(0, many_examples),
         "two batches drew unlike one batch of the same examples");
  return "";
}

std::string seeds_differ(const Subject& subject) {
  Drawing first(subject);
  const std::string drawn = first.draw(0, many_examples);
  if (first.shares_negatives) return batch_is_the_draw;
  expect(Drawing(subject, 2).draw(0, many_examples) != drawn, "seeds 1 and 2 drew the same");
  return "";
}

std::string saturated_users_end(const Subject& subject) {
  Drawing(subject, 1, 1, saturated_dataset()).draw(0, 200);
  return "";
}

std::string sampler_state_survives(const Subject& subject) {
  Drawing original(subject);
  original.draw(0, 500);
  std::string state;
  original.sampler.save(state);
  Drawing resumed(subject);
  std::string_view remaining = state;
  resumed.sampler.load(remaining);
  expect(resumed.draw(500, 500) == original.draw(500, 500), "it drew otherwise after a resume");
  return "";
}

// Whether so many hits are credible. Chernoff's bound, exp(-draws * the relative entropy), keeps a
// false alarm below 1e-10.
bool fits_chance(double hits, double draws, double chance) {
  const auto term = [](double seen, double expected) {
    return seen == 0 ? 0 : seen * std::log(seen / expected);
  };
  return term(hits, draws * chance) + term(draws - hits, draws * (1 - chance)) < 24;
}

void expect_probabilities(Drawing& drawing, User user, uint64_t position) {
  const Graph& graph = drawing.graph();
  std::vector<Item> candidates(graph.candidates(user));
  std::iota(candidates.begin(), candidates.end(), 0);
  graph.to_candidates(user, candidates);
  Eigen::ArrayXf logs(candidates.size());
  drawing.sampler.log_probabilities({&user, 1}, candidates, logs.data());
  const Eigen::ArrayXd chances =
      logs.cast<double>().unaryExpr([](double x) { return std::exp(x); });
  const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
  expect(std::abs(total - 1) < 1e-4,
         fmt::format("the probabilities of user {} sum to {:.5g}", user, total));

  constexpr uint32_t width = 50;
  constexpr size_t draws = many_examples * width;
  const std::vector<User> users(many_examples, user);
  const std::vector<Item> positives(many_examples, graph.items_of(user)[0]);
  std::vector<double> hits(graph.items());
  for (const Item item :
       std::span(drawing.sampler.draw({users, positives, width, 0, position}).items, draws))
    ++hits[item];
  // The running sums show a slight tilt that no single item does.
  double hits_so_far = 0;
  double chance_so_far = 0;
  for (Eigen::Index n = 0; const Item item : candidates) {
    hits_so_far += hits[item];
    chance_so_far += chances(n);
    expect(fits_chance(hits[item], draws, chances(n) / total),
           fmt::format("user {} drew item {} {} times, where {:.0f} are expected", user, item,
                       hits[item], draws * chances(n)));
    expect(fits_chance(hits_so_far, draws, chance_so_far / total),
           fmt::format("user {} drew the items up to {} {} times, where {:.0f} are expected", user,
                       item, hits_so_far, draws * chance_so_far));
    ++n;
  }
}

std::string probabilities_match_draws(const Subject& subject) {
  if (!subject.plugin().can(ANTIPODE_PROBABILITIES)) return "it gives none";
  if (!subject.plugin().needs().empty()) return "not asked of a sampler that is no proposal";
  Drawing drawing(subject);
  for (User user = 0; user < 6; ++user) expect_probabilities(drawing, user, user * many_examples);
  return "";
}

std::string trains_a_model(const Subject& subject) {
  const Dataset dataset = planted_dataset();
  const CheckRuntime runtime(1);
  for (Run run(subject.run(), dataset, runtime); !run.finished();) run.advance();
  return "with " + subject.run().model.plugin->name();
}

std::string draw_throughput(const Subject& subject) {
  Drawing drawing(subject);
  const Stopwatch clock;
  size_t drawn = 0;
  for (; clock.seconds() < 0.2; drawn += many_examples) drawing.draw(drawn, many_examples, 1);
  return fmt::format("{:.3g} million examples a second on one thread",
                     static_cast<double>(drawn) / clock.seconds() / 1e6);
}

}  // namespace

std::vector<Check> sampler_checks() {
  return {{"negatives are in range and never positives",
           "Fill all batch.size() * negatives.layout.width places, with items that graph.has(user, "
           "item) is false for.",
           negatives_are_valid},
          {"one seed gives one result on any threads",
           "Take all randomness from host.stream(), and change nothing that threads share.",
           threads_change_nothing},
          {"splitting a batch changes no draw",
           "Key example n's random numbers by batch.position + n.", splitting_changes_nothing},
          {"seeds differ",
           "Use the Random that you are given, or host.stream(purpose), which follows the seed.",
           seeds_differ},
          {"users with one free item end",
           "Bound each retry loop, and fall back on graph.uniform_candidate(user, random).",
           saturated_users_end},
          {"state survives a checkpoint",
           "Add save() and load(), with all that earlier draws changed.", sampler_state_survives},
          {"probabilities sum to 1 and match the draws",
           "In log_probabilities(), give the natural logarithm of one draw's chance, among the "
           "user's candidates alone.",
           probabilities_match_draws},
          {"it trains a model",
           "Give finite vectors and gradients, and list in `needs` each ability that you call.",
           trains_a_model},
          {"throughput", "Draw without failing, however long the run.", draw_throughput}};
}

}  // namespace antipode::host
