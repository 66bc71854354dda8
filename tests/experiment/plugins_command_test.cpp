#include "tests/experiment/planning.hpp"

namespace antipode::host {

using testing::HasSubstr;

class PluginsCommand : public testing::Test {
 protected:
  test::Finished plugins(Texts arguments) const {
    arguments.insert(arguments.begin(),
                     {"plugins", "--plugins", test::test_plugin_folder("experiment")});
    return sandbox.antipode(arguments);
  }

  test::Sandbox sandbox;
};

TEST_F(PluginsCommand, ListsShippedAndOutsidePlugins) {
  const test::Finished listed = plugins({});
  EXPECT_EQ(listed.status, 0);
  EXPECT_THAT(listed.out, testing::ContainsRegex("\nmodel +learner +Trains, and scores"));
  EXPECT_THAT(listed.out, testing::ContainsRegex("\nsampler +uniform "));
}

TEST_F(PluginsCommand, DescribesParametersAbilitiesAndNeeds) {
  EXPECT_THAT(plugins({"learner"}).out,
              HasSubstr("  dim = 64\n      Width\n      Takes a whole number from 1 to 4096\n"));
  EXPECT_THAT(plugins({"control"}).out, HasSubstr("Abilities: antipode.score_all\n"));
  EXPECT_THAT(plugins({"chooser"}).out, HasSubstr("Needs:     antipode.score\n"));
  EXPECT_THAT(plugins({"scripted"}).out,
              testing::AllOf(HasSubstr("script (required)"), HasSubstr("one of scaled, inverse"),
                             HasSubstr("a list, each a number from 0 to 1")));
}

TEST_F(PluginsCommand, RefusesAnUnknownName) {
  const test::Finished refused = plugins({"unifrom"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_EQ(refused.err, "error: 'unifrom' is no plugin; did you mean 'uniform'?\n");
}

}  // namespace antipode::host
