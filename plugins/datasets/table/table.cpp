#include <fmt/core.h>

#include <charconv>

#include "antipode/dataset.hpp"
#include "plugins/datasets/text/lines.hpp"

namespace antipode {

class TableDataset {
 public:
  static About about() { return {"table", "One row for each user, item, rating and time"}; }
  explicit TableDataset(const Setup& /*setup*/) {}

  void parse(const std::string& name, const Reader& bytes, const RecordSink& sink) const {
    for_each_line(bytes, " \t\r,;:", [&](size_t line, const auto& words) {
      if (line == 1 && words[0].starts_with("user")) return;
      if (words.size() < 2) throw Error(fmt::format("{}:{}: the row has no item", name, line));
      const auto number = [&](size_t column) {
        double value = absent;
        if (column < words.size())
          std::from_chars(words[column].begin(), words[column].end(), value);
        return value;
      };
      sink.add(make_record(words[0], words[1], number(2), number(3)));
    });
  }
};

}  // namespace antipode

ANTIPODE_EXPORT_DATASET(antipode::TableDataset)
