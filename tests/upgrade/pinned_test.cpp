// Runs are shared between builds that declare the same versions, so those must give the same
// results.
#include <boost/algorithm/string.hpp>
#include <sstream>
#include "antipode/kernels/instruction_set.hpp"
#include "host/system/files.hpp"
#include "host/train/spec.hpp"
#include "tests/fixtures/lab.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {
namespace {

std::vector<Words> csv_rows(const std::string& text) {
  std::vector<Words> rows;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);)
    boost::split(rows.emplace_back(), line, boost::is_any_of(","));
  rows.erase(rows.begin());
  return rows;
}

enum Column { plugin, numerics, results_version, model, sampler, ndcg, mean_loss };

const std::vector<Words>& pins() {
  static const std::vector<Words> rows =
      csv_rows(host::read_file(source_path("tests/upgrade/pinned.csv")));
  return rows;
}

}  // namespace

TEST(Pinned, EachShippedModelLossAndSamplerDeclaresThePinnedNumerics) {
  for (const host::Plugin& each : shipped_plugins().plugins()) {
    if (each.kind() == host::Kind::dataset) continue;
    // A folder of your own under plugins/ declares none, and needs no pin.
    const auto pin =
        std::ranges::find(pins(), each.full_name(), [](const Words& row) { return row[plugin]; });
    EXPECT_EQ(each.abi->numerics == nullptr ? "" : each.abi->numerics,
              pin == pins().end() ? "" : (*pin)[numerics])
        << each.name();
  }
  for (const Words& pin : pins())
    EXPECT_EQ(pin[results_version], std::to_string(host::results_version));
}

TEST(Pinned, ThoseNumericsGiveThePinnedResults) {
  if (std::ranges::count(kernels::instruction_sets(), "AVX2") == 0) GTEST_SKIP() << "needs AVX2";
  if (shipped_plugins().find("sampler/python") == nullptr) GTEST_SKIP() << "built without Python";
  Lab lab;
  lab.environment["ANTIPODE_INSTRUCTION_SET"] = "AVX2";
  ASSERT_EQ(lab.antipode({"run", source_path("tests/upgrade/pinned.toml")}).status, 0);
  ASSERT_EQ(lab.rows("SELECT count(*) FROM runs"), std::to_string(pins().size()));
  for (const Words& pin : pins()) {
    for (const auto& [column, metric] : {std::pair{ndcg, "ndcg@20"}, {mean_loss, "loss"}}) {
      if (pin[column].empty()) continue;
      const std::string now = lab.rows(
          "SELECT value FROM curves WHERE split != 'validation' AND (model, sampler, metric) = ('" +
          pin[model] + "', '" + pin[sampler] + "', '" + metric + "')");
      EXPECT_NEAR(std::stod(now), std::stod(pin[column]), 1e-9)
          << pin[plugin]
          << " computes other numbers. Raise its numerics in plugins/CMakeLists.txt, or "
             "results_version if the host "
          << "has changed, and then pin " << metric << " = " << now;
    }
  }
}

}  // namespace antipode::test
