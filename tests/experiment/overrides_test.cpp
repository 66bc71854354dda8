#include "host/experiment/identity.hpp"
#include "tests/experiment/planning.hpp"

namespace antipode::host {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Planning, AnOverrideIsTheSameAsEditingTheFile) {
  const Plan set =
      plan(smallest + "[train]\nepochs = [1, 2]",
           {"train.epochs=5", "train.epochs = 600", "split.validation=0", "eval.select=last",
            "seeds=[3,4]", "eval.metrics=[hit@1, \"map@2\"]", "name=it's #2, $(really)"});
  const Plan edited = plan("seeds = [3, 4]\n" + smallest + R"(
[train]
epochs = 600
[split]
validation = 0
[eval]
select = "last"
metrics = ["hit@1", "map@2"])");
  const auto describe = [](const Cell& cell) {
    return cell.params + run_identity(cell.run, "data");
  };
  EXPECT_EQ(each_cell(set, describe), each_cell(edited, describe));
  EXPECT_EQ(set.cells.at(0).run.eval.metrics, edited.cells.at(0).run.eval.metrics);
  EXPECT_EQ(set.name, "it's #2, $(really)");
}

TEST_F(Planning, AnOverrideReachesEveryTableThatTakesTheKey) {
  const Plan result = plan(smallest + R"(
[[model]]
plugin = "control"
[[model]]
label = "deep"
plugin = "learner"
layers = 9)",
                           {"model.dim=32"});
  ASSERT_EQ(result.cells.size(), 3);
  EXPECT_EQ(setting_of<int64_t>(result.cells[0].run.model, "dim"), 32);
  EXPECT_EQ(setting_of<int64_t>(result.cells[2].run.model, "dim"), 32);
}

TEST_F(Planning, AnOverrideMayNameOneLabel) {
  const std::string text = smallest + R"(
[[sampler]]
label = "m=0"
plugin = "uniform"
[[sampler]]
label = "PL 0"
plugin = "uniform"
[[sampler]]
label = "PL 0.5"
plugin = "uniform")";
  const auto negatives = [&](const std::string& assignment) {
    return each_cell(plan(text, {assignment}),
                     [](const Cell& cell) { return std::to_string(cell.run.train.negatives); });
  };
  EXPECT_THAT(negatives("sampler.uniform.negatives=2"), ElementsAre("2", "1", "1", "1"));
  EXPECT_THAT(negatives("sampler.\"m=0\".negatives=2"), ElementsAre("1", "2", "1", "1"));
  EXPECT_THAT(negatives("sampler.PL 0.negatives=2"), ElementsAre("1", "1", "2", "1"));
  EXPECT_THAT(negatives("sampler.PL 0.5.negatives=2"), ElementsAre("1", "1", "1", "2"));
}

TEST_F(Planning, AnOverrideReachesIntoAProposal) {
  const std::string text = smallest + "[[sampler]]\nplugin = 'chooser'";
  for (const Texts& overrides :
       {Texts{"sampler.proposal={plugin=popularity, exponent=2}"},
        Texts{"sampler.proposal=popularity", "sampler.chooser.proposal.exponent=2"},
        Texts{"sampler.proposal.plugin=popularity", "sampler.proposal.exponent=2"}}) {
    const Plan result = plan(text, overrides);
    EXPECT_EQ(setting_of<double>(proposal_of(result.cells.at(1)), "exponent"), 2);
  }
}

TEST_F(Planning, AWrongOverrideIsNamed) {
  const std::pair<std::string, const char*> cases[]{
      {"train.epochs", "write KEY=VALUE"},
      {"=1", "write KEY=VALUE"},
      {"train.=1", "write KEY=VALUE"},
      {"train.epochs=", "the value must be a TOML value or a word"},
      {"seeds=[1,2", "the value must be a TOML value or a word"},
      {"seeds=1,2", "'seeds' must be a whole number"},
      {"name=\xFF", "the value must be a TOML value or a word"},
      {"train.epochs=many", "'epochs' must be a whole number"},
      {"train.epochs=5#0", "'epochs' must be a whole number"},
      {"train.epoch=5", "did you mean 'epochs'?"},
      {"trian.epochs=5", "did you mean 'train'?"},
      {"epochs=5", "that is a key of [train]"},
      {"train.more.epochs=5", "[train] has no key 'more.epochs'"},
      {"name.first=x", "'name' has no keys"},
      {"model.dims=8", "did you mean 'dim'?"},
      {"model.dim=[8,0]", "'dim' must be a whole number from 1 to 4096, not 0"},
      {"sampler.uniform.exponent=1", "sampler 'uniform' has no key 'exponent'"},
      {"sampler.unifrm.negatives=1", "did you mean 'uniform'?"},
      {"split.validation=0", "leaves nothing to choose the epoch on"},
  };
  for (const auto& [assignment, cause] : cases) {
    EXPECT_THAT(
        refusal(smallest, {assignment}),
        testing::AllOf(testing::StartsWith("--set " + assignment + ": "), HasSubstr(cause)));
  }
}

}  // namespace antipode::host
