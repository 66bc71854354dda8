#include "plugins/datasets/table/fields.hpp"

#include <new>

namespace antipode {
namespace {

std::string with_doubled_quotes(std::string_view line) {
  std::string doubled(line);
  for (size_t n = 0; n + 1 < doubled.size(); ++n) {
    if (doubled[n] != '\\') continue;
    if (doubled[++n] == '"') doubled[n - 1] = '"';
  }
  return doubled;
}

}  // namespace

FieldSplitter::FieldSplitter(std::string_view separator, bool quotes)
    : separator_(separator),
      by_spaces_(separator == spaces),
      quotes_(quotes && separator.size() == 1) {
  csv_init(&parser_, 0);
  csv_set_delim(&parser_, static_cast<unsigned char>(separator.front()));
  csv_set_blk_size(&parser_, size_t{1} << 16U);
}

const Words& FieldSplitter::split_line(std::string_view line) {
  if (split(line) != Parsed::complete) cut(line);
  return fields_;
}

const Words& FieldSplitter::split_row(std::string_view line, Lines& lines) {
  Parsed parsed = split(line);
  if (parsed == Parsed::complete) return fields_;

  const uint64_t first_line = lines.number();
  if (parsed == Parsed::open) parse(line, CSV_STRICT);
  for (size_t size = line.size(); parsed == Parsed::open && size <= max_line_bytes;) {
    const auto more = lines.next();
    if (!more) break;
    size += more->size();
    parsed = feed(*more);
  }
  lines.point_at(first_line);
  if (parsed != Parsed::complete) {
    lines.fail(
        "a quoted field starts here and is not properly closed. Correct it or, if quotes in this "
        "file are ordinary text, set quotes = false");
  }
  lines.tally("rows with a line break inside quotes");
  return fields_;
}

void FieldSplitter::cut(std::string_view line) {
  if (by_spaces_) return split_words(line, fields_);
  fields_.clear();
  for (;;) {
    const size_t end = separator_.size() == 1 ? line.find(separator_[0]) : line.find(separator_);
    fields_.push_back(trimmed(line.substr(0, end)));
    if (end == std::string_view::npos) return;
    line.remove_prefix(end + separator_.size());
  }
}

FieldSplitter::Parsed FieldSplitter::split(std::string_view line) {
  cut(line);
  const auto quoted = [](std::string_view field) { return field.starts_with('"'); };
  if (!quotes_ || std::ranges::none_of(fields_, quoted)) return Parsed::complete;
  const Parsed strictly = parse(line, CSV_STRICT);
  if (strictly == Parsed::complete) return strictly;
  // Database dumps write \" for "", and some programs escape nothing.
  if (parse(with_doubled_quotes(line), CSV_STRICT) == Parsed::complete) return Parsed::complete;
  if (strictly == Parsed::open) return strictly;
  return parse(line, 0) == Parsed::complete ? Parsed::complete : Parsed::malformed;
}

FieldSplitter::Parsed FieldSplitter::parse(std::string_view line, unsigned char options) {
  csv_fini(&parser_, nullptr, nullptr, nullptr);
  csv_set_opts(&parser_, options);
  unquoted_.clear();
  ends_.clear();
  row_ended_ = false;
  return feed(line);
}

FieldSplitter::Parsed FieldSplitter::feed(std::string_view line) {
  const auto on_field = [](void* text, size_t length, void* context) {
    auto& self = *static_cast<FieldSplitter*>(context);
    self.ends_.push_back(self.unquoted_.append(static_cast<char*>(text), length).size());
  };
  const auto on_row = [](int /*terminator*/, void* context) {
    static_cast<FieldSplitter*>(context)->row_ended_ = true;
  };
  for (const std::string_view text : {line, std::string_view("\n")}) {
    if (csv_parse(&parser_, text.data(), text.size(), on_field, on_row, this) < text.size()) {
      if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
      return Parsed::malformed;
    }
  }
  if (!row_ended_) return Parsed::open;
  fields_.clear();
  size_t start = 0;
  for (const size_t end : ends_) {
    const std::string_view field = trimmed(std::string_view(unquoted_).substr(start, end - start));
    if (!field.empty() || !by_spaces_) fields_.push_back(field);
    start = end;
  }
  return Parsed::complete;
}

}  // namespace antipode
