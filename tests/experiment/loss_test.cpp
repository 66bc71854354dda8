// How a model gets its loss, and a run the defaults that suit it.
#include "host/experiment/identity.hpp"
#include "host/experiment/params.hpp"
#include "tests/experiment/planning.hpp"

namespace antipode::host {

using testing::ElementsAre;
using testing::HasSubstr;

class Losses : public Planning {
 protected:
  // The model's own keys start on line 6.
  static std::string file(const std::string& model,
                          const std::string& rest = "[[sampler]]\nplugin = 'uniform'") {
    return "name = 'x'\n[[dataset]]\npreset = 'lastfm'\n[[model]]\nplugin = 'lightgcn'\n" + model +
           "\n" + rest;
  }
  Texts values(const std::string& text, const Texts& keys, const Texts& overrides = {}) const {
    return each_cell(plan(text, overrides), [&](const Cell& cell) {
      Params params = flattened(cell.params);
      std::string line = cell.sampler_label;
      for (const std::string& key : keys) line += " " + (params.contains(key) ? params[key] : "-");
      return line;
    });
  }
};

TEST_F(Losses, TheirKeysStandBesideThemAndAreAxesOnlyWhereTheyCount) {
  EXPECT_THAT(values(file("loss = ['bpr', 'softmax', 'psl']\ntemperature = [0.2, 1]"),
                     {"model.loss", "model.temperature", "model.slope"}),
              ElementsAre("uniform bpr - 1.0", "uniform softmax 0.2 -", "uniform softmax 1.0 -",
                          "uniform psl 0.2 -", "uniform psl 1.0 -"));
  EXPECT_THAT(
      values(file("temperature = 0.3", "[[sampler]]\nplugin = 'dns'\nmodel = {loss = 'softmax'}"),
             {"model.temperature", "model.kappa"}, {"model.kappa=0.9"}),
      ElementsAre("dns 0.3 0.9"));
}

TEST_F(Losses, AKeyThatNoRunUsesDrawsANote) {
  EXPECT_THAT(plan(file("temperature = 0.2")).notes,
              ElementsAre(HasSubstr(":6: 'temperature' has no effect")));
  EXPECT_THAT(plan(file("temperature = 0.2\nloss = ['bpr', 'softmax']")).notes, ElementsAre());
  EXPECT_THAT(plan(file("loss = 'direct_au'")).notes,
              ElementsAre(HasSubstr("sampler 'uniform' does not run")));
}

TEST_F(Losses, TheirSettingsCountInARunsIdentity) {
  const auto identity = [&](const std::string& keys) {
    return run_identity(plan(file(keys)).cells[0].run, "data");
  };
  EXPECT_EQ(identity(""), identity("temperature = 0.7\nslope = 1"));
  EXPECT_NE(identity(""), identity("slope = 0.5"));
  EXPECT_NE(identity(""), identity("ranking = 'cosine'"));
  EXPECT_NE(identity("loss = 'softmax'"), identity("loss = 'softmax'\ntemperature = 0.7"));
}

TEST_F(Losses, TheFileBeatsASamplersDefaultsWhichBeatTheLosss) {
  const Texts keys{"train.negatives", "model.ranking", "model.init_std"};
  const std::string both =
      file("loss = 'softmax'", "[[sampler]]\nplugin = ['uniform', 'in_batch']");
  EXPECT_THAT(values(both, keys), ElementsAre("uniform 64 auto 0.01", "in_batch 1 dot 0.01"));
  EXPECT_THAT(
      values(both, keys, {"train.negatives=5", "model.ranking=cosine", "model.init_std=0.1"}),
      ElementsAre("uniform 5 cosine 0.1", "in_batch 5 cosine 0.1"));
  EXPECT_THAT(values(both, keys, {"model.loss=bpr"}),
              ElementsAre("uniform 1 dot 0.1", "in_batch 1 dot 0.1"));
}

TEST_F(Losses, OneOverEmbeddingsTrainsWithEachSeedAndNoSampler) {
  const Texts keys{"model.loss", "train.epochs", "train.negatives"};
  EXPECT_THAT(values(file("loss = 'direct_au'", ""), keys, {"seeds=[1,2]"}),
              ElementsAre("none direct_au 1000 -", "none direct_au 1000 -"));
  EXPECT_THAT(
      values(file("loss = ['bpr', 'direct_au']", "[[sampler]]\nplugin = ['uniform', 'dns']"), keys),
      ElementsAre("uniform bpr 1000 1", "dns bpr 1000 1", "none direct_au 1000 -"));
  EXPECT_THAT(refusal(file("loss = ['direct_au', 'bpr']", "")),
              HasSubstr("no [[sampler]] runs with it"));
  EXPECT_THAT(refusal(file("", "[[sampler]]\nplugin = 'dns'\nmodel = {loss = 'direct_au'}")),
              HasSubstr(":9: loss 'direct_au' takes no sampler"));
}

TEST_F(Losses, WhatCannotWorkIsRefusedAtItsLine) {
  EXPECT_THAT(refusal(file("loss = 'softmx'")), HasSubstr(":6: \"softmx\" is no loss plugin"));
  EXPECT_THAT(refusal(file("loss = 'ccl'\nmargin = 2")),
              HasSubstr(":7: 'margin' must be a number from -1"));
  EXPECT_THAT(refusal(file("loss = 'ccl'\nmargin = nan")),
              HasSubstr(":7: 'margin' must be a number"));
  EXPECT_THAT(refusal(file("tempreature = 1")), HasSubstr("temperature"));
  EXPECT_THAT(refusal(file("loss = 'softmax'"), {"train.negatives=1"}),
              HasSubstr("degenerate with negatives = 1"));
  EXPECT_EQ(
      refusal(file("loss = 'softmax'", "[[sampler]]\nplugin = 'in_batch'"), {"train.negatives=1"}),
      "accepted");
  EXPECT_THAT(refusal(smallest, {"model.temperature=1"}), HasSubstr("has no key 'temperature'"));
}

}  // namespace antipode::host
