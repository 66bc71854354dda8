// The shipped measures, read from the cache file that each one leaves.
#include <cstring>

#include "host/system/digest.hpp"
#include "host/system/files.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/fixtures/near.hpp"
#include "tests/samplers/draws.hpp"
#include "tests/support/places.hpp"
#include "tests/support/sandbox.hpp"

namespace antipode::test {
namespace {

// The cache holds zeros for the training pairs.
template <class Stored>
Eigen::MatrixXd measure(const host::Configured& sampler, const host::Dataset& dataset) {
  const Sandbox sandbox;
  host::Runtime runtime(2);
  runtime.limits.cache_folder = sandbox.path();
  const host::CheckedSampler prepared(sampler, dataset, 1, runtime, nullptr);
  Eigen::Matrix<Stored, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> values;
  for (const auto& file : std::filesystem::directory_iterator(sandbox.path())) {
    if (file.path().extension() != ".measure") continue;
    const std::string bytes = host::read_file(file.path());
    values.resize(dataset.train.size(), dataset.train_by_item.size());
    constexpr size_t trailer = sizeof(double) + host::Digest::hex_length;
    if (bytes.size() != values.size() * sizeof(Stored) + trailer) return {};
    std::memcpy(values.data(), bytes.data(), values.size() * sizeof(Stored));
  }
  return values.template cast<double>();
}

Eigen::MatrixXd of_candidates(const Eigen::MatrixXd& values, const host::Dataset& dataset) {
  return values - values.cwiseProduct(dense_pairs(dataset));
}

template <class Stored>
testing::AssertionResult stores(const host::Configured& sampler, const host::Dataset& dataset,
                                const Eigen::MatrixXd& expected, double tolerance) {
  return near(measure<Stored>(sampler, dataset), of_candidates(expected, dataset), tolerance);
}

Eigen::MatrixXd with_unreached_beyond(Eigen::MatrixXd lengths) {
  for (auto row : lengths.rowwise()) {
    const double beyond = row.maxCoeff<Eigen::PropagateNumbers>() + 2;
    for (double& length : row) length = std::isnan(length) ? beyond : length;
  }
  return lengths;
}

}  // namespace

TEST(PathLength, MatchesNetworkx) {
  EXPECT_TRUE(stores<uint8_t>(configured("path_length"), golden_dataset(),
                              with_unreached_beyond(golden("/path_length")), 0));
}

TEST(PathLength, MatchesPowersOfTheMatrixAcrossBlocks) {
  const host::Dataset dataset = synthetic_dataset(333, 420, 1000);
  const Eigen::MatrixXd pairs = dense_pairs(dataset);
  const Eigen::MatrixXd two_steps = pairs.transpose() * pairs;
  Eigen::MatrixXd lengths = Eigen::MatrixXd::Constant(pairs.rows(), pairs.cols(), NAN);
  Eigen::MatrixXd walks = pairs;
  for (double length = 1; (lengths.array().isNaN() && walks.array() > 0).any(); length += 2) {
    lengths = (lengths.array().isNaN() && walks.array() > 0).select(length, lengths);
    walks = walks * two_steps;
  }
  ASSERT_TRUE(lengths.hasNaN());
  EXPECT_TRUE(
      stores<uint8_t>(configured("path_length"), dataset, with_unreached_beyond(lengths), 0));
}

TEST(PathLength, OutgrowsAByteOnALongChain) {
  std::string chain;
  Eigen::MatrixXd lengths(300, 301);
  for (int user = 0; user < 300; ++user) {
    for (const int id : {user, user, user + 1}) chain += std::to_string(id) + " ";
    chain += "\n";
    for (int item = 0; item <= 300; ++item) lengths(user, item) = std::abs(2 * (item - user) - 1);
  }
  EXPECT_TRUE(stores<uint16_t>(configured("path_length"), adjacency_dataset(chain), lengths, 0));
}

TEST(Diffusion, MatchesScipy) {
  EXPECT_TRUE(stores<float>(configured("diffusion", {{"tau", {1.0}}}), golden_dataset(),
                            golden("/diffusion_tau1"), 1e-6));
  EXPECT_TRUE(
      stores<float>(configured("diffusion"), golden_dataset(), golden("/diffusion_tau2"), 1e-6));
}

TEST(Diffusion, MatchesTheDenseExponentialAcrossBlocks) {
  const host::Dataset dataset = synthetic_dataset(71, 53, 500);
  const Eigen::MatrixXd pairs = dense_pairs(dataset);
  const Eigen::Index nodes = pairs.rows() + pairs.cols();
  Eigen::MatrixXd walk = Eigen::MatrixXd::Zero(nodes, nodes);
  walk.topRightCorner(pairs.rows(), pairs.cols()) = pairs;
  walk.bottomLeftCorner(pairs.cols(), pairs.rows()) = pairs.transpose();
  for (auto row : walk.rowwise()) row /= row.sum();
  // exp(A) = (I + A / n)^n in the limit.
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(nodes, nodes);
  Eigen::MatrixXd heat = identity + 3.5 * 0x1p-26 * (walk - identity);
  for (int squaring = 0; squaring < 26; ++squaring) heat = heat * heat;
  Eigen::MatrixXd distances = pairs;
  for (Eigen::Index user = 0; user < pairs.rows(); ++user) {
    distances.row(user) =
        (heat.bottomRows(pairs.cols()).rowwise() - heat.row(user)).rowwise().norm();
  }
  EXPECT_TRUE(stores<float>(configured("diffusion", {{"tau", {3.5}}}), dataset, distances, 1e-5));
}

TEST(PathDensity, MatchesTheAbsorbingChainWithinSamplingError) {
  constexpr double walks = 50001;
  const Eigen::ArrayXXd shares =
      measure<uint16_t>(configured("path_density", {{"walks", integer(walks)}}), golden_dataset()) /
      walks;
  const Eigen::ArrayXXd chances =
      of_candidates(golden("/hit_probability_10_steps"), golden_dataset());
  const Eigen::ArrayXXd errors = (chances * (1 - chances) / walks).sqrt();
  EXPECT_TRUE(((shares - chances).abs() <= 4 * errors + 1e-9).all());
}

TEST(PathDensity, AnOddLastStepReachesAnItem) {
  const host::Dataset dataset = adjacency_dataset("u a\nv a b\n");
  const auto visits_to_b = [&](int64_t steps) {
    return measure<uint16_t>(configured("path_density", {{"steps", integer(steps)}}), dataset)(0,
                                                                                               1);
  };
  EXPECT_EQ(visits_to_b(2), 0);
  EXPECT_NEAR(visits_to_b(3), 250, 55);
}

}  // namespace antipode::test
