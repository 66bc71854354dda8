#include <gmock/gmock.h>

#include "host/system/random.hpp"
#include "tests/support/places.hpp"
#include "tests/support/sandbox.hpp"

namespace antipode::test {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST(Loading, ALibraryThatIsNoPluginIsNamedAndSkipped) {
  const Sandbox sandbox;
  sandbox.write("more/text.so", "not a library");
  const Finished listed =
      sandbox.antipode({"plugins", "--plugins", test_plugin_folder("odd"), "--plugins", "more"});
  EXPECT_EQ(listed.status, 0);
  EXPECT_THAT(listed.out, AllOf(HasSubstr("Dropped in"), HasSubstr("lightgcn")));
  for (const char* reason :
       {"odd_no_entry.so is no Antipode plugin", "odd_other_abi.so is built for ABI version 77",
        "odd_missing_symbol.so cannot be loaded [^\n]*undefined symbol: defined_nowhere\\)\n",
        "odd_bad_default.so [^\n]*'count' has a default", "odd_no_draw.so [^\n]*antipode.draw",
        "odd_bad_range.so [^\n]*usual range", "text.so cannot be loaded",
        "odd_crash.so cannot be loaded [^\n]*SIGABRT"}) {
    EXPECT_THAT(listed.err, ContainsRegex(reason));
  }
}

TEST(Loading, FieldsPastAStructsSizeAreZero) {
  const Finished shown =
      Sandbox().antipode({"plugins", "old", "--plugins", test_plugin_folder("odd")});
  EXPECT_THAT(shown.out, HasSubstr("Takes a whole number from 0 to 9\n\nAbilities")) << shown.err;
}

TEST(Loading, TheEnvironmentListsFolders) {
  Sandbox sandbox;
  EXPECT_THAT(sandbox.antipode({"plugins"}).out, Not(HasSubstr("Dropped in")));
  sandbox.environment["ANTIPODE_PLUGINS"] = "nowhere:" + test_plugin_folder("odd").string();
  EXPECT_THAT(sandbox.antipode({"plugins"}).out, HasSubstr("Dropped in"));
}

TEST(CommandLine, AWrongOneExitsWithTwo) {
  const Sandbox sandbox;
  for (const std::vector<std::string>& words :
       std::vector<std::vector<std::string>>{{},
                                             {"plug"},
                                             {"plugins", "--plug", "."},
                                             {"plugins", "a", "b"},
                                             {"plugins", "--plugins", "nowhere"}}) {
    const Finished refused = sandbox.antipode(words);
    EXPECT_EQ(refused.status, 2) << refused.err;
    EXPECT_EQ(refused.out, "");
  }
  EXPECT_THAT(sandbox.antipode({"plugins", "--help"}).out, HasSubstr("Examples:"));
}

// Every seeded result rests on these words.
TEST(RandomStreams, GivePhiloxsKnownAnswer) {
  std::array<uint32_t, 4> words{};
  host::random_words(0, 0, 0, 1, words.data());
  EXPECT_THAT(words, testing::ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
}

}  // namespace antipode::test
