#include <set>

#include "host/experiment/identity.hpp"
#include "host/system/files.hpp"
#include "tests/experiment/planning.hpp"

namespace antipode::host {

class Identity : public Planning {
 protected:
  // A sampler over a proposal that reads a file.
  std::string identity(Texts overrides, const std::string& data_digest = "data") const {
    overrides.insert(overrides.begin(),
                     "sampler={plugin=chooser,proposal={plugin=scripted,script=rules.py}}");
    return run_identity(plan(smallest, overrides).cells.at(0).run, data_digest);
  }
};

TEST_F(Identity, ChangesWithAllThatDecidesTheResult) {
  std::set<std::string> seen{identity({}), identity({}, "other data")};
  for (const char* change : {"seeds=[2]",
                             "model.dim=3",
                             "model.layers=64",

                             "model.learning_rate=0.0010000000000000002",
                             "sampler.candidates=8",
                             "sampler.negatives=2",
                             "sampler.proposal=uniform",
                             "sampler.proposal.exact=true",
                             "sampler.proposal.rule=inverse",
                             "sampler.proposal.weights=[0]",
                             "sampler.proposal.script=a.txt",
                             "train.epochs=999",
                             "train.batch_size=1",
                             "train.positives=by_pair",
                             "train.positives=capped",
                             "train={positives=capped,max_positives=3}",
                             "train.patience=0",
                             "eval.every=1",
                             "eval.select=last",
                             "eval.select=test",
                             "eval.cold=drop",
                             "eval.metrics=[ndcg@20]"}) {
    EXPECT_TRUE(seen.insert(identity({change})).second) << change;
  }
  EXPECT_EQ(seen.size(), 24);
}

TEST_F(Identity, IgnoresNamesPathsLimitsAndSettingsWithNoEffect) {
  sandbox.write("copy.py", sandbox.read("rules.py"));
  for (const char* change :
       {"name=other", "timeout=5", "dataset.label=d", "model.label=m", "sampler.label=s",
        "dataset={plugin=adjacency,path=a.txt}", "split.seed=3", "sampler.proposal.script=copy.py",
        "eval.metrics=[NDCG@10,hit@1]", "train.max_positives=3", "model.dim=64", "seeds=[1,2]",
        "model.learning_rate=1e-3", "sampler.negatives=1"}) {
    EXPECT_EQ(identity({change}), identity({})) << change;
  }
  EXPECT_EQ(identity({"model.learning_rate=1"}), identity({"model.learning_rate=1.0"}));
  EXPECT_EQ(identity({"sampler.proposal.weights=[-0.0]"}),
            identity({"sampler.proposal.weights=0"}));
  EXPECT_EQ(identity({"eval.select=last", "train.patience=1"}), identity({"eval.select=last"}));
}

TEST_F(Identity, OfAModelThatDoesNotTrainIgnoresTraining) {
  const std::string control = "model={plugin=control}";
  EXPECT_EQ(identity({control, "train.epochs=1", "eval={every=1,select=last,metrics=hit@1}"}),
            identity({control}));
  EXPECT_NE(identity({control, "eval.cold=drop"}), identity({control}));
}

TEST_F(Identity, FollowsTheContentOfAFile) {
  const std::string before = identity({});
  sandbox.write("rules.py", "edited");
  EXPECT_NE(identity({}), before);
}

TEST_F(Identity, FollowsTheBinaryOfAModelSamplerOrProposal) {
  const std::string text =
      smallest +
      "[[sampler]]\nplugin = 'chooser'\nproposal = {plugin = 'scripted', script = 'rules.py'}";
  const Cell original = plan(text).cells.at(1);
  for (const Plugin* plugin : {original.run.model.plugin, original.run.sampler.value().plugin,
                               proposal_of(original).plugin}) {
    const test::Sandbox rebuilt;
    rebuilt.write("rebuilt.so", read_file(plugin->build.path) + '\0');
    auto folders = planning_folders();
    folders.insert(folders.begin(), rebuilt.path());
    const Registry registry(folders);
    const Cell cell = make_plan({sandbox.path("x.toml"), text, {}}, registry).cells.at(1);
    EXPECT_EQ(cell.params, original.params);
    EXPECT_NE(run_identity(cell.run, "data"), run_identity(original.run, "data")) << plugin->name();
  }
}

}  // namespace antipode::host
