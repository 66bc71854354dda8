#include <fmt/format.h>

#include <utility>

#include "antipode/dataset.hpp"
#include "plugins/datasets/npz/arrays.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {
namespace {

void require_length(const Array& array, uint64_t length, std::string_view name) {
  if (array.size() == length) return;
  throw NpzError(fmt::format("its array '{}' has {} values, not {}", name, array.size(), length));
}

// Both call add(row, column, place in the data) for each entry.
template <class Add>
void read_coordinates(Arrays& arrays, uint64_t rows, uint64_t columns, size_t entries, Add add) {
  const Array row = arrays.take("row");
  const Array column = arrays.take("col");
  require_length(row, entries, "row");
  require_length(column, entries, "col");
  for (size_t n = 0; n < entries; ++n) add(row.index(n, rows), column.index(n, columns), n);
}

template <class Add>
void read_compressed_rows(Arrays& arrays, uint64_t rows, uint64_t columns, size_t entries,
                          Add add) {
  const Array starts = arrays.take("indptr");
  const Array column = arrays.take("indices");
  require_length(starts, rows + 1, "indptr");
  require_length(column, entries, "indices");
  size_t n = starts.index(0, 1);
  for (uint64_t row = 0; row < rows; ++row) {
    const uint64_t end = starts.index(row + 1, entries + 1);
    if (end < n) throw NpzError("its array 'indptr' does not ascend");
    for (; n < end; ++n) add(row, column.index(n, columns), n);
  }
  if (n != entries) throw NpzError("its array 'indptr' ends before the data does");
}

}  // namespace

// Ids are the indices, from 0, and values are ratings.
class NpzDataset {
 public:
  static About about() {
    return {"npz",
            "A sparse matrix as scipy.sparse.save_npz writes it",
            {Parameter::choice("users", {"rows", "columns"}, "Which side the users are")}};
  }

  explicit NpzDataset(const Setup& setup) : users_in_rows_(setup.text("users") == "rows") {}

  void parse(const std::string& name, const Reader& bytes, const RecordSink& sink) const try {
    Arrays arrays(bytes.read_rest());
    const std::string format = arrays.take("format").text();
    if (format != "csr" && format != "csc" && format != "coo") {
      throw NpzError(
          fmt::format("the matrix's format is {}. Convert it with .tocsr()", shown(format)));
    }
    const Array shape = arrays.take("shape");
    require_length(shape, 2, "shape");
    const uint64_t rows = shape.index(0, INT64_MAX);
    const uint64_t columns = shape.index(1, INT64_MAX);
    const Array data = arrays.take("data");
    const bool swapped = users_in_rows_ == (format == "csc");
    const auto add = [&](uint64_t major, uint64_t minor, size_t place) {
      const fmt::format_int user(swapped ? minor : major);
      const fmt::format_int item(swapped ? major : minor);
      sink.add(
          make_record({user.data(), user.size()}, {item.data(), item.size()}, data.number(place)));
    };
    if (format == "coo") return read_coordinates(arrays, rows, columns, data.size(), add);
    if (format == "csr") return read_compressed_rows(arrays, rows, columns, data.size(), add);
    read_compressed_rows(arrays, columns, rows, data.size(), add);
  } catch (const NpzError& error) {
    throw Error(fmt::format("{}: {}", name, error.what()));
  }

 private:
  bool users_in_rows_;
};

}  // namespace antipode

ANTIPODE_EXPORT_DATASET(antipode::NpzDataset)
