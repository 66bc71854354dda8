#include "plugins/datasets/text/signatures.hpp"

#include <initializer_list>

namespace antipode {
namespace {

using namespace std::string_view_literals;

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  for (const std::string_view start : starts) {
    if (text.starts_with(start)) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string_view> foreign_format(std::string_view start) {
  const auto is = [&](std::initializer_list<std::string_view> signatures) {
    return starts_with_any(start, signatures);
  };
  if (is({"\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05", "(dp0\n", "(dp1\n", "(lp0\n", "(lp1\n",
          "ccopy_reg\n"})) {
    return "this is a Python pickle, which could run code and is never loaded. Save the pairs as "
           "CSV";
  }
  if (is({"\x93NUMPY"})) {
    return "this is a NumPy array (.npy). Save rows of pairs with numpy.savetxt, or a users x "
           "items matrix with scipy.sparse.save_npz";
  }
  if (is({"PK\x03\x04"})) {
    if (start.find(".npy") == std::string_view::npos)
      return "this is a zip archive inside another. Unpack it";
    return R"(this is an .npz file of SciPy or NumPy. Set plugin = "npz", and no `member` inside it)";
  }
  if (is({"\xFF\xFE", "\xFE\xFF"})) return "this is UTF-16 text. Save it as UTF-8";
  if (is({"\x89HDF\r\n"})) return "this is an HDF5 file. Save the pairs as CSV";
  if (is({"\xD0\xCF\x11\xE0"}))
    return "this is an old Excel workbook (.xls). Save the sheet as CSV";
  if (is({"7z\xBC\xAF", "Rar!\x1A"})) return "this is a 7z or RAR archive. Unpack it";
  if (is({"Obj\x01"})) return "this is an Avro file. Save the pairs as CSV";
  if (is({"SQLite format 3\0"sv})) return "this is an SQLite database. Save the pairs as CSV";
  if (is({"version https://git-lfs"}))
    return "this is a Git LFS pointer, not the data. Run `git lfs pull`";
  if (is({"<!DOCTYPE", "<!doctype", "<html", "<?xml"})) {
    return "this is a web page or other markup, not rows of data. If it was downloaded, fetch the "
           "raw file";
  }
  // An id could start as these do, but no text has a zero byte.
  if (start.find('\0') == std::string_view::npos) return std::nullopt;
  if (is({"PAR1"})) return "this is a Parquet file. Save the pairs as CSV";
  if (is({"ARROW1", "FEA1"})) return "this is an Arrow or Feather file. Save the pairs as CSV";
  if (is({"ORC"})) return "this is an ORC file. Save the pairs as CSV";
  if (is({"RDX2\n", "RDX3\n", "X\n\0"sv})) return "this is a data file of R. Save the pairs as CSV";
  if (is({"MATLAB "})) return "this is a MATLAB file. Save the matrix with scipy.sparse.save_npz";
  return std::nullopt;
}

}  // namespace antipode
