#include <fmt/core.h>

#include <map>

#include "antipode/dataset.hpp"
#include "plugins/datasets/table/table_reader.hpp"

namespace antipode {

class TableDataset {
 public:
  static About about() {
    std::vector<Parameter> parameters = ColumnSettings::parameters();
    parameters.insert(
        parameters.end(),
        {Parameter::text("separator", "", R"(Such as ",", "\t", "::" or " "; found if empty)"),
         Parameter::choice("header", {"auto", "yes", "no"}, "Whether a line names the columns"),
         Lines::skip_parameter(),
         Parameter::boolean("quotes", true, "Whether double quotes enclose fields"),
         Parameter::boolean("exact_ids", false,
                            "Takes ids such as 12.0, 1.2E+11 or NA as they are")});
    std::ranges::move(ValueReader::parameters(), std::back_inserter(parameters));
    return {"table", "A row for each pair: CSV, TSV, RecBole's .inter and the like", parameters};
  }

  explicit TableDataset(const Setup& setup)
      : host_(setup.host()),
        skip_(setup.integer<uint64_t>("skip")),
        settings_{separator(setup.text("separator")), header_rule(setup.text("header")),
                  setup.boolean("quotes"), setup.boolean("exact_ids"), ColumnSettings(setup)},
        values_(setup) {}

  void parse(const std::string& name, const Reader& bytes, const RecordSink& sink,
             Selection& selection) {
    Lines lines(name, bytes, host_, skip_);
    lines.require_plain_rows();
    const Sample sample = take_sample(lines, settings_);
    if (sample.rows.empty()) return;
    RowFilter filter(selection);
    const Layout layout = find_layout(sample, settings_, values_, filter, lines);
    check_against_earlier_files(layout, lines);
    note_choices(layout, lines);
    TableReader(layout, settings_, values_, filter, lines).read(sink);
  }

 private:
  static std::string separator(const std::string& setting) {
    // In TOML's single quotes \t is two characters.
    static const std::map<std::string, std::string> names{
        {"\\t", "\t"}, {"tab", "\t"}, {"comma", ","}, {"semicolon", ";"}, {"space", " "}};
    const auto named = names.find(setting);
    return named == names.end() ? setting : named->second;
  }

  static HeaderRule header_rule(const std::string& setting) {
    if (setting == "auto") return HeaderRule::detect;
    return setting == "yes" ? HeaderRule::yes : HeaderRule::no;
  }

  // Whether both give each role one column, unless the one that lacks it is too narrow for it.
  static bool agree(const Layout& one, const Layout& other) {
    return std::ranges::all_of(roles, [&](Role role) {
      const auto own = one.columns[role];
      const auto others = other.columns[role];
      return own == others || (!own && others >= one.most_width) ||
             (!others && own >= other.most_width);
    });
  }

  // A file that was cut into parts has its header in one of them alone.
  void check_against_earlier_files(const Layout& layout, const Lines& lines) {
    const bool named = !layout.header.empty();
    (named ? last_named_ : last_unnamed_) = layout;
    if (!last_named_ || !last_unnamed_ || agree(*last_named_, *last_unnamed_)) return;
    lines.fail(fmt::format(
        "{} has no header, and its columns would not be read as {} header names them. Give each "
        "file the header",
        named ? "an earlier file" : "this file", named ? "this file's" : "an earlier file's"));
  }

  // Says what was taken for what, where the table has more columns than that.
  static void note_choices(const Layout& layout, const Lines& lines) {
    std::string choices;
    size_t used = 0;
    for (const Role role : roles) {
      const auto column = layout.columns[role];
      if (!column) continue;
      choices += fmt::format("{}{} = {}", used++ == 0 ? "" : ", ", role_names[role],
                             layout.header.empty() ? fmt::format("column {}", *column + 1)
                                                   : shown(layout.header[*column]));
    }
    if (used + layout.where_columns.size() < layout.least_width)
      lines.note(choices + "; the other columns are not read");
  }

  Host host_;
  uint64_t skip_;
  TableSettings settings_;
  ValueReader values_;
  // Of the last file with a header, and of the last without.
  std::optional<Layout> last_named_;
  std::optional<Layout> last_unnamed_;
};

}  // namespace antipode

ANTIPODE_EXPORT_DATASET(antipode::TableDataset)
