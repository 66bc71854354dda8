#include <gmock/gmock.h>

#include "tests/fixtures/lab.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {

// A plugin that is added is held to this floor too.
TEST(Defaults, BringEveryShippedMethodNearToLightGcnWithUniformNegatives) {
  std::string models;
  std::string samplers;
  size_t methods = 0;
  for (const host::Plugin& plugin : shipped_plugins().plugins()) {
    const std::string name = "'" + plugin.name() + "'";
    // One is the floor's opposite, one needs a script, and generated data has no dislikes.
    if (plugin.kind() == host::Kind::dataset || plugin.name() == "most_popular" ||
        plugin.name() == "python" || plugin.can(ANTIPODE_WITH_DISLIKES))
      continue;
    ++methods;
    if (plugin.kind() == host::Kind::model) {
      models += "{plugin = " + name + "},";
    } else if (plugin.kind() == host::Kind::loss) {
      models += "{plugin = 'lightgcn', label = 'loss " + plugin.name() + "', loss = " + name + "},";
    } else {
      samplers +=
          "{plugin = " + name + (plugin.name() == "uniform" ? "}," : ", models = 'lightgcn'},");
    }
  }
  const Lab lab;
  lab.write("e.toml", R"(name = "floor"
dataset = [{plugin = "synthetic", users = 300, items = 800, interactions = 6000, communities = 10}]
train = {epochs = 60, batch_size = 256}
eval = {metrics = ["recall@20"]}
model = [)" + models + "]\nsampler = [" +
                          samplers + "]");
  lab.run({"--jobs", "2"});
  const std::string scores = "FROM results WHERE split = 'test'";
  EXPECT_EQ(lab.rows("SELECT count(*) + 1 " + scores), std::to_string(methods));
  const std::string plain =
      lab.rows("SELECT value " + scores + " AND model = 'lightgcn' AND sampler = 'uniform'");
  EXPECT_GT(std::stod(plain), 8 * 20.0 / 800);
  EXPECT_EQ(lab.rows("SELECT model, sampler, value " + scores + " AND value < 0.7 * " + plain), "")
      << plain;
}

// Generated data is too kind to show that negatives are too easy or too few.
TEST(Defaults, OfAhnsAndTheSoftmaxLossHoldOnLastFm) {
  if (std::getenv("ANTIPODE_DATA") == nullptr) GTEST_SKIP() << "needs Last.fm in ANTIPODE_DATA";
  const Lab lab;
  lab.write("e.toml", R"(name = "floor"
dataset = [{preset = "lastfm"}]
model = [{plugin = "lightgcn"}]
sampler = [{plugin = "ahns"}, {plugin = "uniform", model = {loss = "softmax"}}]
train = {epochs = 30}
)");
  lab.run();
  EXPECT_EQ(lab.rows("SELECT sampler FROM results WHERE split = 'validation' AND metric = "
                     "'recall@10' AND value > 0.14 ORDER BY 1"),
            "ahns\nuniform");
}

}  // namespace antipode::test
