#include "host/report/page.hpp"

#include <fmt/core.h>

#include <kainjow/mustache.hpp>
#include <span>
#include <sstream>

#include "host/report/figure.hpp"
#include "host/report/result_tables.hpp"
#include "host/text/escape.hpp"

namespace antipode::host::report {
namespace {

using Slots = kainjow::mustache::object;
using SlotList = kainjow::mustache::list;

const char* page_part(const std::string& file) {
  static const std::map<std::string, const char*> parts{
#include "page_parts.inc"
  };
  return parts.at(file);
}

SlotList text_list(const auto& texts) { return {texts.begin(), texts.end()}; }

Slots table_slots(const Table& table) {
  const auto cell_slots = [](const TableColumn& column, const TableCell& cell) {
    return Slots{{"text", cell.text},
                 {"align", column.numeric ? "number" : "word"},
                 {"best", cell.rank == Rank::best},
                 {"runner_up", cell.rank == Rank::runner_up},
                 {"other", cell.rank == Rank::other}};
  };
  SlotList headings;
  for (const TableColumn& column : table.columns) {
    if (!column.is_remark) headings.emplace_back(cell_slots(column, {column.heading}));
  }
  SlotList rows;
  for (size_t row = 0; row < table.rows(); ++row) {
    SlotList cells;
    for (const TableColumn& column : std::span(table.columns).subspan(1)) {
      if (!column.is_remark) cells.emplace_back(cell_slots(column, column.cells[row]));
    }
    rows.emplace_back(Slots{{"label", table.columns.front().cells[row].text},
                            {"remarks", text_list(table.remarks(row))},
                            {"cells", cells}});
  }
  return {{"title", table.title},
          {"headings", headings},
          {"rows", rows},
          {"notes", text_list(table.notes)}};
}

// Each part of the page is rendered by itself, so that only one section's slots exist at a time.
std::string rendered(const char* part, const Slots& slots) {
  kainjow::mustache::mustache page(part);
  page.set_custom_escape(xml_escaped);
  return page.render(slots);
}

std::string tables_html(const std::vector<Table>& tables) {
  std::string html;
  for (const Table& table : tables) html += rendered(page_part("table.html"), table_slots(table));
  return html;
}

std::string figures_html(const std::vector<Figure>& figures, size_t table_number) {
  std::string html;
  for (const Figure& figure : figures) {
    html += rendered(page_part("figure.html"), {{"name", figure.name},
                                                {"table", std::to_string(table_number)},
                                                {"title", figure.title},
                                                {"caption", figure.caption},
                                                {"page_svg", figure_svg(figure, page_width)},
                                                {"column_svg", figure_svg(figure, column_width)}});
  }
  return html;
}

std::string lines_html(const std::string& text) {
  std::string html;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) html += xml_escaped(line) + '\n';
  return html;
}

}  // namespace

std::string page_html(const Records& records, const std::vector<Comparison>& comparisons,
                      const std::set<std::string>& plotted) {
  const ExperimentRecord& experiment = records.experiment();
  SlotList links;
  std::string sections;
  for (const Comparison& comparison : comparisons) {
    links.emplace_back(
        Slots{{"number", std::to_string(comparison.number)}, {"title", comparison.group.title}});
    sections += fmt::format(R"(<section id="table-{}">)", comparison.number);
    sections += tables_html(tables_of(comparison));
    sections += figures_html(figures_of(records, comparison, plotted), comparison.number);
    sections += "</section>\n";
  }
  return rendered(page_part("frame.html"),
                  {{"name", experiment.name},
                   {"style", page_part("page.css")},
                   {"dark_inks", dark_ink_rules()},
                   {"script", page_part("page.js")},
                   {"links", links.size() > 1 ? links : SlotList()},
                   {"sections", std::move(sections)},
                   {"provenance", tables_html(provenance_tables(experiment))},
                   {"file_name", experiment.path.filename().string()},
                   {"file_html", lines_html(experiment.text)},
                   {"overrides", text_list(experiment.overrides)}});
}

}  // namespace antipode::host::report
