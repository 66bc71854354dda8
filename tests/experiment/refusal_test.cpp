#include <fmt/core.h>

#include <random>

#include "tests/experiment/planning.hpp"

namespace antipode::host {

using testing::HasSubstr;
using testing::StartsWith;

// Each is appended to the smallest experiment, and so starts on line 8.
const std::pair<const char*, const char*> wrong_endings[]{
    {"[[model]]\nplugin = 'learner'\nlearing_rate = 0.1",
     "x.toml:10: model 'learner' has no key 'learing_rate'; did you mean 'learning_rate'?"},
    {"candidates = 8",
     "x.toml:8: sampler 'uniform' has no key 'candidates'; choose from datasets, label, model, "
     "models, negatives, "
     "plugin"},
    {"[[model]]\nplugin = 'learner'\ndim = 0.5",
     "x.toml:10: 'dim' must be a whole number from 1 to 4096, not 0.5"},
    {"[[model]]\nplugin = 'learner'\ndim = [\n8,\n0]", "x.toml:12: 'dim' must be a whole number"},
    {"[[model]]\nplugin = 'learner'\nlearning_rate = 0", "must be a number above 0, not 0"},
    {"[[model]]\nplugin = 'learner'\nlearning_rate = inf", "must be a number above 0, not inf"},
    {"[[model]]\nplugin = 'learner'\nlearning_rate = nan", "must be a number above 0, not nan"},
    {"[[model]]\nplugin = 'learner'\nlearning_rate = [1, 1.0]",
     ":10: 'learning_rate' lists 1.0 twice"},
    {"[[model]]\nplugin = 'learner'\ndim = []", "x.toml:10: 'dim' is an empty list"},
    {"[[model]]\nplugin = 'learner'\ndim = [[1]]", "not a list"},
    {"[[model]]\nplugin = 'lerner'", R"(:9: "lerner" is no model plugin; did you mean 'learner'?)"},
    {"[[model]]\nplugn = 'learner'", "x.toml:9: model has no key 'plugn'; did you mean 'plugin'?"},
    {"[[model]]", "x.toml:8: this model needs a 'plugin'; choose from cheby_cf, control, "},
    {"[[model]]\nplugin = 'learner'\ndim = [32, 64]",
     "x.toml:8: model 'learner' repeats the label and settings of the one at x.toml:4"},
    {"[[sampler]]\nplugin = 'uniform'\nnegatives = 1", "x.toml:8: sampler 'uniform' repeats"},
    {"[[dataset]]\npreset = 'lastfm'", "x.toml:8: dataset 'lastfm' repeats"},
    {"[[samplers]]",
     "x.toml:8: the top of the file has no key 'samplers'; did you mean 'sampler'?"},
    {"seeds = [1]", "x.toml:8: sampler 'uniform' has no key 'seeds'; that is a key of the top of"},
    {"[eval]\npatience = 1", "x.toml:9: [eval] has no key 'patience'; that is a key of [train]"},
    {"[[train]]", "x.toml:8: 'train' must be a table of keys, not a list"},
    {"label = ''", "x.toml:8: 'label' must be one line of 1 to 200 bytes"},
    {"label = 'none'", "x.toml:8: the label 'none' marks the models that take no sampler"},
    {"label = ['a', 'b']", "x.toml:8: 'label' must be text in quotes, not a list"},
    {"negatives = 0", "x.toml:8: 'negatives' must be a whole number from 1 to 65536, not 0"},
    {"models = ['Learner']", R"(:8: "Learner" is no model's label; did you mean 'learner'?)"},
    {"models = ['control']\n[[model]]\nplugin = 'control'",
     ":8: sampler 'uniform' would never run"},
    {"models = ['learner']\n[[model]]\nplugin = 'ranker'",
     "x.toml:9: model 'ranker' trains, and no [[sampler]] runs with it"},
    {"[[model]]\nplugin = 'ranker'\n[[sampler]]\nplugin = 'chooser'",
     "x.toml:11: sampler 'chooser' needs antipode.score, which model 'ranker' (x.toml:9) lacks"},
    {"[[sampler]]\nplugin = 'chooser'\nproposal = 'chooser'",
     "x.toml:10: 'proposal' must be a static sampler, but 'chooser' needs a model's "
     "antipode.score"},
    {"[[sampler]]\nplugin = 'chooser'\nproposal = { plugin = 'popularity', exponnet = 1 }",
     "x.toml:10: sampler 'popularity' has no key 'exponnet'; did you mean 'exponent'?"},
    {"[[sampler]]\nplugin = 'chooser'\nproposal = ['uniform', { plugin = 'uniform' }]",
     R"(x.toml:10: 'proposal' lists {"plugin":"uniform"} twice)"},
    {"[[sampler]]\nplugin = 'scripted'", "x.toml:8: sampler 'scripted' needs 'script'"},
    {"[[sampler]]\nplugin = 'scripted'\nscript = 'no.py'", R"(:10: "no.py": No such file)"},
    {"[[sampler]]\nplugin = 'scripted'\nweights = [2]", "must be a number from 0 to 1, not 2"},
    {"[[sampler]]\nplugin = 'scripted'\nexact = 1", "x.toml:10: 'exact' must be true or false"},
    {"[[sampler]]\nplugin = 'scripted'\nrule = 'scale'", "did you mean 'scaled'?"},
    {"[[dataset]]\npreset = 'last.fm'", R"(:9: "last.fm" is no preset; did you mean 'lastfm'?)"},
    {"[[dataset]]\npreset = 'gowalla'\npath = 'a.txt'", ":10: a dataset with a preset has no key"},
    {"[[dataset]]\nplugin = 'synthetic'\npath = 'a.txt'", ":10: dataset 'synthetic' has no key"},
    {"[[dataset]]\nplugin = 'adjacency'\npath = 'z.txt'", R"(:10: "z.txt": No such file)"},
    {"[[dataset]]\nplugin = 'adjacency'\npath = '.'", R"(:10: ".": Is a directory)"},
    {"[[dataset]]\nplugin = 'adjacency'\ntrain = 'a.txt'", "x.toml:8: this dataset lacks a file"},
    {"[[dataset]]\nplugin = 'adjacency'\npath = 'a.txt'\ntest = 'b.txt'", ":11: 'test' beside"},
    {"[split]\nvalidation = 0", "x.toml:9: validation = 0 leaves nothing to choose the epoch on"},
    {"[split]\ntest = 20", "x.toml:9: 'test' must be a number above 0 and at most 0.99, not 20"},
    {"[train]\nepochs = '5'", R"(x.toml:9: 'epochs' must be a whole number from 1 to 1000000000)"},
    {"[train]\nepochs = 1.000", "x.toml:9: 'epochs' must be a whole number"},
    {"[train]\nepochs = 4294967297", "x.toml:9: 'epochs' must be a whole number"},
    {"[eval]\nevery = [1, 2]", "x.toml:9: 'every' takes one value"},
    {"[eval]\nmetrics = ['recal@5']", "did you mean 'recall'?"},
    {"[eval]\nmetrics = ['recall@0']", R"(x.toml:9: "recall@0" is no metric)"},
    {"[eval]\nmetrics = ['hit@1', 'HIT@1']", "x.toml:9: 'metrics' lists hit@1 twice"},
    {"label = RNS", R"(text goes in "straight quotes")"},
    {"label = new", R"(text goes in "straight quotes")"},
    {"label = first", R"(text goes in "straight quotes")"},
    {"[split]\ntest = 0,2", "x.toml:9: this is not TOML"},
    {"plugin = 'popularity'", "x.toml:8: this is not TOML"},
};

TEST_F(Planning, RefusesWithTheFileLineAndCause) {
  for (const auto& [ending, message] : wrong_endings) {
    EXPECT_THAT(refusal(smallest + ending), HasSubstr(message)) << ending;
  }
}

TEST_F(Planning, RunRefusesAWrongSettingBeforeAnyWork) {
  sandbox.write("x.toml", R"(name = "typo"
[[dataset]]
plugin = "synthetic"
[[model]]
plugin = "lightgcn"
learing_rate = 0.1
[[sampler]]
plugin = "uniform")");
  const test::Finished refused = sandbox.antipode({"run", "x.toml"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err,
              HasSubstr("x.toml:6: model 'lightgcn' has no key 'learing_rate'; did you "
                        "mean 'learning_rate'?"));
  EXPECT_FALSE(exists(sandbox.path("results.db")));
}

TEST_F(Planning, RefusesAWrongTopOfTheFile) {
  EXPECT_EQ(refusal("seeds = [1, 2, 1]\n" + smallest), "x.toml:1: 'seeds' lists 1 twice");
  EXPECT_THAT(refusal("seeds = [-1]\n" + smallest), HasSubstr("of at least 0, not -1"));
  EXPECT_THAT(refusal("seeds = 5\n" + smallest), HasSubstr("could be a count or a seed"));
  EXPECT_THAT(refusal("baseline = 'unifrm'\n" + smallest), HasSubstr("did you mean 'uniform'?"));
  EXPECT_THAT(refusal(smallest.substr(smallest.find('['))), HasSubstr("needs a 'name'"));
  EXPECT_EQ(refusal("name = 'x'"), "x.toml: the experiment needs a [[dataset]] table");
}

TEST_F(Planning, RefusesALargeMatrixWithoutExpandingIt) {
  const auto axis = [](int length) {
    std::string list = "[";
    for (int n = 1; n <= length; ++n) list += fmt::format("{},", n);
    return list + "]";
  };
  const std::string thousand = axis(1000);
  EXPECT_THAT(refusal(smallest, {"seeds=" + thousand, "model.dim=" + axis(101)}),
              StartsWith("x.toml: the matrix has 101000 runs or more, and the limit is 100000"));
  Texts overrides{"seeds=" + thousand};
  for (const char* key : {"model.dim", "model.layers", "model.learning_rate", "split.seed",
                          "train.epochs", "train.patience", "train.batch_size"}) {
    overrides.push_back(key + ("=" + thousand));
  }
  EXPECT_THAT(refusal(smallest, overrides), HasSubstr("the matrix has 1e+24 runs"));
  overrides.erase(overrides.begin(), overrides.begin() + 5);
  overrides.emplace_back("model={plugin=control}");
  EXPECT_THAT(refusal(smallest, overrides), HasSubstr("the matrix has 1000000000 runs"));
}

TEST_F(Planning, RefusesAFileThatIsMissingTooLargeOrTooDeep) {
  EXPECT_THROW(read_experiment(sandbox.path("missing.toml"), {}), InputError);
  EXPECT_THROW(read_experiment(sandbox.write("large.toml", std::string(2 << 20, '#')), {}),
               InputError);
  for (const int depth : {100, 400'000}) {
    std::string key = "a";
    for (int n = 0; n < depth; ++n) key += ".a";
    EXPECT_THAT(refusal(key + " = 1"), StartsWith("x.toml:1: "));
  }
}

TEST_F(Planning, ADamagedFileIsPlannedOrRefusedWithItsName) {
  const std::string whole = smallest + R"(models = ["learner"]
[[sampler]]
plugin = "chooser"
proposal = { plugin = "scripted", script = "rules.py", weights = [0.5, 1], exact = [true, false] }
[split]
validation = [0.1, 0.2]
[eval]
metrics = ["ndcg@10"]
)";
  ASSERT_EQ(plan(whole).cells.size(), 6);
  std::mt19937 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text = whole;
    text.replace(random() % whole.size(), random() % 4, whole, random() % whole.size(),
                 random() % 4);
    ASSERT_THAT(refusal(text), testing::AnyOf("accepted", StartsWith("x.toml:"))) << text;
  }
}

}  // namespace antipode::host
