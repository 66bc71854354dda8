// `antipode report` as users call it, and the programs that read what it writes.
#include <gmock/gmock.h>
#include <unistd.h>

#include <boost/locale/encoding_utf.hpp>
#include <cmath>

#include "host/system/files.hpp"
#include "tests/report/results_fixture.hpp"
#include "tests/support/places.hpp"
#include "tests/support/sandbox.hpp"

namespace antipode::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* markup_label = "<b>&_%$#";

class ReportCommand : public testing::Test {
 protected:
  Finished attempt(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "report");
    return sandbox.antipode(arguments);
  }

  std::string report(const std::vector<std::string>& arguments) const {
    const Finished finished = attempt(arguments);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished.out;
  }

  std::string refusal(const std::vector<std::string>& arguments) const {
    const Finished finished = attempt(arguments);
    EXPECT_EQ(finished.status, 2);
    EXPECT_EQ(finished.out, "");
    return finished.err;
  }

  bool has_program(const std::string& name) const {
    return sandbox.execute({"sh", "-c", "command -v " + name}).status == 0;
  }

  // Every plot has something to show, and every name is hostile to some format.
  void make_awkward_results(MadeResults& made) const {
    made.experiment("</title><script>alert(1)</script>", markup_label);
    const auto add = [&](MadeSetting setting) {
      setting.dataset = "[a]\\{b}~^|";
      setting.model = "\"it's\" {{name}}";
      made.add(setting);
    };
    add({markup_label, {.20, .21, .22}});
    add({"=1+1", {.30, .32, .33}, {{"sampler.<i>", R"("</svg>")"}}});
    add({"=1+1", {.10, .12, .13}, {{"sampler.<i>", R"("&amp;")"}}});
    add({"[1cm]a,\"b\"\n\x1b[31m", {.25, NAN, .26}});
    add({"*é τ 負 -- ?`", {.01, .02, .01}});
  }

  Sandbox sandbox;
};

TEST_F(ReportCommand, SaysWhatExists) {
  EXPECT_THAT(refusal({}), HasSubstr("there is no database"));
  MadeResults made(sandbox.path("results.db"));
  EXPECT_THAT(refusal({}), HasSubstr("holds no experiment"));
  made.experiment("first", "gone").add({"RNS", {.1}});
  made.experiment("second", "RNS").add({"RNS", {.1}}).add({"A", {.2}});
  made.add({.sampler = "A", .test = {.2}, .model = "mf"});
  EXPECT_THAT(refusal({"third"}), HasSubstr("the database has: first, second"));
  EXPECT_THAT(sandbox.antipode({"report", "first"}).out,
              HasSubstr("The baseline, gone, has no finished run"));
  EXPECT_THAT(refusal({"--baseline", "B"}), HasSubstr("one of: A, RNS"));
  EXPECT_THAT(refusal({"--metric", "hit@1"}), HasSubstr("it has: ndcg@10, recall@10"));
  EXPECT_THAT(refusal({"--format", "pdf"}), HasSubstr("text, markdown, latex, csv, html"));
  EXPECT_THAT(refusal({"--plot", "gains"}), HasSubstr("1  toy, lightgcn\n  2  toy, mf"));
  EXPECT_THAT(refusal({"--plot", "x", "--table", "1"}), HasSubstr("steps, seconds, gains, cost"));
  EXPECT_THAT(refusal({"--plot", "gains", "--sampler", "B"}), HasSubstr("one of: A, RNS"));
  EXPECT_THAT(attempt({}).err, HasSubstr("'second', which was run last"));
}

TEST_F(ReportCommand, TakesTheFormatFromTheOutputAndNeverWritesOverTheDatabase) {
  MadeResults(sandbox.path("results.db")).experiment("e", "RNS").add({"RNS", {.1}});
  EXPECT_EQ(report({"--output", "page.html"}), "");
  EXPECT_THAT(sandbox.read("page.html"), StartsWith("<!DOCTYPE html>"));
  EXPECT_THAT(refusal({"--output", "./results.db"}), HasSubstr("is the database"));
  EXPECT_THAT(refusal({"--output", "no/folder.md"}), HasSubstr("cannot write no/folder.md"));
  EXPECT_THAT(report({}), HasSubstr("0.1000"));
}

TEST_F(ReportCommand, LabelsStayTextAndTheBestStandOut) {
  MadeResults made(sandbox.path("results.db"));
  make_awkward_results(made);
  EXPECT_THAT(report({}), AllOf(HasSubstr(markup_label), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(report({"--format", "markdown"}),
              AllOf(HasSubstr(R"(| \<b\>\&\_%\$\# )"), HasSubstr(R"(\[a\]\\{b}\~^\|)"),
                    HasSubstr(" **0.3167 ± 0.0153** "), HasSubstr(" *0.2550 ± 0.0071* ")));
  EXPECT_THAT(report({"--format", "csv"}), AllOf(HasSubstr(",'=1+1,"), Not(HasSubstr(",=1+1")),
                                                 HasSubstr(",\"[1cm]a,\"\"b\"\"\n\x1b[31m\",")));
  EXPECT_THAT(report({"--format", "latex"}),
              AllOf(HasSubstr(R"(\textless{}b\textgreater{}\&\_\%{\normalfont\char36}\#)"),
                    HasSubstr(R"(\textbf{0.3167 $\pm$ 0.0153})"),
                    HasSubstr(R"(\underline{0.2550 $\pm$ 0.0071})")));
  EXPECT_THAT(
      report({"--plot", "gains"}),
      AllOf(StartsWith("<svg xmlns="), HasSubstr("&#60;b&#62;&#38;_%$#"), Not(HasSubstr("<b>"))));
}

// Differences of 1/8 and 3/8 give t = 2 at one degree of freedom: p = 1 - 2 atan(2) / pi.
TEST_F(ReportCommand, CsvHasEveryMetricInFull) {
  MadeResults(sandbox.path("results.db"))
      .experiment("e", "RNS")
      .add({"RNS", {.25, .25}})
      .add({"A", {.375, .625}});
  EXPECT_THAT(report({"--format", "csv"}),
              AllOf(HasSubstr("metric,n,mean,sd,baseline,pairs,difference,gain_percent,"),
                    HasSubstr("A,,,validation,ndcg@10,2,0.5,0.176776695296636"),
                    HasSubstr(",RNS,2,0.25,100,-1.33827559"), HasSubstr(",0.29516723530086"),
                    HasSubstr(",RNS,2,0.5,100,-2.67655118")));
}

TEST_F(ReportCommand, AnEpochChosenOnTestIsMarkedInEveryFormat) {
  MadeResults(sandbox.path("results.db"))
      .experiment("e", "RNS", false)
      .add({"RNS", {.1, .2}, {{"eval.select", R"("test")"}}});
  for (const char* format : {"text", "markdown", "latex", "html"}) {
    EXPECT_THAT(report({"--format", format}), HasSubstr("(epoch chosen on test)"));
  }
  EXPECT_THAT(report({"--format", "csv"}), HasSubstr(",test,ndcg@10,"));
  EXPECT_THAT(report({"--plot", "steps"}), HasSubstr("Epochs chosen on the test set"));
}

TEST_F(ReportCommand, EachAxisHasItsPlotAndTunedOnesShowValidation) {
  MadeResults made(sandbox.path("results.db"));
  made.experiment("e", "RNS");
  for (const std::string share : {"0.2", "0.5"}) {
    for (const std::string dim : {"128", "16"}) {
      made.add({.sampler = "RNS",
                .test = {.1, .2},
                .params = {{"split.test", share}, {"model.dim", dim}},
                .digest = share});
    }
  }
  const std::string tuned = report({"--table", "1", "--plot", "model.dim"});
  EXPECT_THAT(tuned, HasSubstr(">validation ndcg@10<"));
  EXPECT_LT(tuned.find(">16<"), tuned.find(">128<"));
  EXPECT_THAT(report({"--table", "2", "--plot", "split.test", "--width", "column"}),
              AllOf(HasSubstr(">test ndcg@10<"), HasSubstr(R"(width="360")")));
}

TEST_F(ReportCommand, FlatOrAbsentResultsGiveFinitePlots) {
  MadeResults made(sandbox.path("results.db"));
  made.experiment("e", "RNS").add({"RNS", {0}, {}, {}, {{1}}}).add({"A", {0}, {}, {}, {{1}}});
  made.add({.sampler = "RNS", .test = {NAN}, .model = "failing"});
  made.add({.sampler = "none", .test = {.1}, .dataset = "controls only"});
  EXPECT_THAT(report({"--format", "html"}),
              AllOf(HasSubstr("<circle"), Not(testing::ContainsRegex("[ \"-](nan|inf)[ \"]"))));
}

TEST_F(ReportCommand, LatexCompilesByItselfAndInAPaper) {
  if (!has_program("pdflatex")) GTEST_SKIP() << "no pdflatex";
  MadeResults made(sandbox.path("results.db"));
  make_awkward_results(made);
  // Each character up to the end of Greek, over more rows than one float takes.
  for (char32_t first = 1; first < 0x400; first += 24) {
    std::u32string label;
    for (char32_t letter = first; letter < first + 24; ++letter) label += letter;
    made.add({boost::locale::conv::utf_to_utf<char>(label), {.1, .2}});
  }
  report({"--output", "tables.tex"});
  sandbox.write("paper.tex", R"(\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}
                                \begin{document}\input{tables}\typeout{still here}\end{document})");
  for (const std::string name : {"tables", "paper"}) {
    const Finished finished = sandbox.execute({"pdflatex", "-halt-on-error", name});
    EXPECT_EQ(finished.status, 0) << finished.out;
    EXPECT_THAT(sandbox.read(name + ".log"),
                AllOf(HasSubstr("Output written"), Not(HasSubstr("Missing character"))));
  }
  EXPECT_THAT(sandbox.read("paper.log"), HasSubstr("still here"));
}

// The probe's own line shows that the console is being heard. The page's policy turns any request
// into a further line.
TEST_F(ReportCommand, PageLoadsWithNoErrorOrRequestAndSavesItsPlots) {
  if (!has_program("chromium")) GTEST_SKIP() << "no chromium";
  MadeResults made(sandbox.path("results.db"));
  make_awkward_results(made);
  for (int index = 0; index < 14; ++index) made.add({"S" + std::to_string(index), {.2, .3, .1}});
  made.add({markup_label, {.2, .2, .3}});
  const std::string page = report({"--format", "html"});
  EXPECT_THAT(page, HasSubstr("default-src 'none'"));
  const std::string probe = host::read_file(source_path("tests/report/page_probe.js"));
  const auto file = sandbox.write("page.html", page + "<script>" + probe + "</script>");
  std::vector<std::string> command{"chromium",
                                   "--headless",
                                   "--disable-gpu",
                                   "--disable-quic",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--host-resolver-rules=MAP * ~NOTFOUND",
                                   "--user-data-dir=" + sandbox.path("profile").string(),
                                   "--enable-logging=stderr",
                                   "--window-size=500,900",
                                   "--dump-dom",
                                   "file://" + file.string()};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  const std::string log = sandbox.execute(command).err;
  EXPECT_THAT(log, HasSubstr("figures 17, saved 34, requests 0, scripts 2, overflow false, "
                             "first label <b>&_%$#"));
  EXPECT_EQ(log.find(":CONSOLE"), log.rfind(":CONSOLE")) << log;
}

TEST_F(ReportCommand, RunEndsWithTheSameTable) {
  sandbox.write("tiny.toml", R"(
    name = "tiny"
    seeds = [1, 2]
    dataset = [{plugin = "synthetic", users = 60, items = 80, interactions = 900, communities = 3}]
    model = [{plugin = "lightgcn", dim = 8}, {plugin = "most_popular"}]
    sampler = [{plugin = "uniform"}, {plugin = "dns", candidates = [2, 4]}]
    train = {epochs = 4}
    eval = {every = 2})");
  const Finished run = sandbox.antipode({"run", "tiny.toml"});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(report({}),
              AllOf(HasSubstr("(best of 2)"), HasSubstr("control"), HasSubstr("2 of 2")));
  EXPECT_THAT(run.out, testing::EndsWith(report({})));
  EXPECT_THAT(refusal({"--plot", "?"}),
              HasSubstr("steps, seconds, gains, cost, sampler.candidates, diagnostics, hardness, "
                        "users, items"));
}

}  // namespace
}  // namespace antipode::test
