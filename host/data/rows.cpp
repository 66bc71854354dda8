#include "host/data/rows.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <span>

#include "host/data/input_file.hpp"
#include "host/data/limits.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

constexpr size_t example_rows = 5;
constexpr size_t most_waiting_rows = 64;

ExampleRow example_of(const antipode_record& record) {
  return {std::string(record.user, record.user_length),
          std::string(record.item, record.item_length), record.rating, record.time};
}

void see_rating(const antipode_record& record, RatingsSeen& seen) {
  const double rating = record.rating;
  if (std::isnan(rating)) {
    if (!seen.first_unrated) seen.first_unrated = example_of(record);
    return;
  }
  if (rating < 0 && !seen.first_negative) seen.first_negative = example_of(record);
  seen.ones += rating == 1 ? 1 : 0;
  seen.zeros += rating == 0 ? 1 : 0;
  seen.minus_ones += rating == -1 ? 1 : 0;
  seen.others += rating != 0 && std::abs(rating) != 1 ? 1 : 0;
}

std::string joint_name(const std::vector<std::string>& sources) {
  if (sources.size() == 1) return sources.front();
  return fmt::format("{} and {} more", sources.front(), sources.size() - 1);
}

void require_records(const FileSummary& file) {
  if (file.records() > 0) return;
  if (file.rows == 0) {
    throw InputError(file.name + ": it is empty: no line has both a user and an item");
  }
  throw InputError(fmt::format(
      "{}: none of its {} rows is left: {} do not match `where`, and {} have no user. Check the "
      "settings against the file",
      file.name, file.rows, file.unmatched, file.anonymous));
}

// Lends the host's own functions to a plugin. Their first fault is kept, and outranks whatever the
// plugin makes of it.
class Callbacks {
 public:
  std::function<size_t(char*, size_t)> read;
  std::function<void(std::span<const antipode_record>)> add;

  antipode_reader reader() {
    return {this, [](void* context, void* bytes, uint64_t capacity, uint64_t* length) {
              auto& self = *static_cast<Callbacks*>(context);
              return self.call([&] { *length = self.read(static_cast<char*>(bytes), capacity); });
            }};
  }
  antipode_record_sink sink() {
    return {this, [](void* context, const antipode_record* records, uint64_t count) {
              auto& self = *static_cast<Callbacks*>(context);
              return self.call([&] { self.add({records, count}); });
            }};
  }
  void rethrow() const {
    if (fault_) std::rethrow_exception(fault_);
  }

 private:
  template <class Body>
  antipode_error call(Body body) noexcept {
    try {
      if (!fault_) body();
    } catch (...) {
      fault_ = std::current_exception();
    }
    return fault_ ? "the host stopped reading" : nullptr;
  }

  std::exception_ptr fault_;
};

}  // namespace

RowReader::RowReader(const DatasetSpec& spec, bool strict, const Runtime& runtime)
    : spec_(spec), strict_(strict), runtime_(runtime) {}

Rows RowReader::read(const std::vector<std::filesystem::path>& paths, TimeUse times) {
  times_ = times;
  Rows rows;
  std::filesystem::path current = paths.front();
  try {
    // One instance reads all of `files`, since each goes on where the last one ended.
    const bool continued = spec_.files.size() > 1;
    // One that reads columns gets the given files too, to see that their columns agree.
    const bool compares = strict_ && spec_.reader.plugin->can(ANTIPODE_SELECT);
    for (const std::filesystem::path& path : paths) {
      if (!plugin_ || !(continued || compares)) {
        plugin_.emplace(spec_.reader, runtime_, InstanceContext());
      }
      // Programs that write in parts leave some of them empty.
      std::error_code unreadable;
      if (continued && file_size(path, unreadable) == 0) {
        rows.summary.sources.push_back(path);
      } else {
        read_file(*plugin_, current = path, rows);
      }
    }
  } catch (const PluginError& error) {
    throw InputError(current.empty() ? error.what() : current.string() + ": " + error.what());
  }
  FileSummary& file = rows.summary;
  file.name = joint_name(file.sources);
  require_records(file);
  if (spec_.min_rating && rows.liked.users.empty()) {
    throw InputError(fmt::format("{}: min_rating = {} removes all {} rows. Lower it", file.name,
                                 *spec_.min_rating, file.records()));
  }
  return rows;
}

void RowReader::read_file(const Instance& plugin, const std::filesystem::path& path, Rows& rows) {
  if (!plugin.plugin().can(path.empty() ? ANTIPODE_GENERATE : ANTIPODE_PARSE)) {
    plugin.fail(path.empty() ? "it needs a `path`" : "it reads no file");
  }
  std::optional<InputFile> file;
  if (!path.empty()) file.emplace(path, spec_.member);
  file_name_ = rows.summary.sources.emplace_back(file ? file->name() : plugin.plugin().name());
  file_records_ = 0;
  rows.ratings.emplace_back().source = file_name_;

  Callbacks callbacks;
  callbacks.read = [&](char* bytes, size_t capacity) { return file->read(bytes, capacity); };
  callbacks.add = [&](std::span<const antipode_record> batch) {
    for (const antipode_record& record : batch) add(record, rows);
  };
  const antipode_reader reader = callbacks.reader();
  const antipode_error error =
      call(plugin, file ? &reader : nullptr, callbacks.sink(), rows.summary);
  callbacks.rethrow();
  if (error != nullptr && std::string_view(error).starts_with(file_name_)) throw InputError(error);
  plugin.check(error);
  number_waiting_rows(rows);
}

antipode_error RowReader::call(const Instance& plugin, const antipode_reader* bytes,
                               const antipode_record_sink& sink, FileSummary& summary) const {
  const char* name = bytes == nullptr ? nullptr : file_name_.c_str();
  const auto select = plugin.table<antipode_select>(ANTIPODE_SELECT);
  if (!select || bytes == nullptr) {
    if (!spec_.where.empty() || spec_.drop_anonymous) {
      plugin.fail("its rows have no columns, which `where` and `drop_anonymous` need");
    }
    return plugin.table<antipode_records>(bytes == nullptr ? ANTIPODE_GENERATE : ANTIPODE_PARSE)
        ->read(plugin.handle(), name, bytes, &sink);
  }
  std::vector<antipode_condition> where;
  for (const auto& [column, values] : spec_.where) {
    for (const std::string& value : values) where.push_back({column.c_str(), value.c_str()});
  }
  antipode_selection selection{};
  selection.size = sizeof selection;
  if (strict_) selection.uses = spec_.min_rating ? ANTIPODE_USES_RATINGS : ANTIPODE_USES_LABELS;
  if (times_ == TimeUse::kept_and_checked && !spec_.time_by_row) {
    selection.uses |= ANTIPODE_USES_TIMES;
  }
  selection.where = where.data();
  selection.where_count = static_cast<uint32_t>(where.size());
  selection.drop_anonymous = spec_.drop_anonymous ? 1 : 0;
  const antipode_error error = select->read(plugin.handle(), name, bytes, &sink, &selection);
  summary.unmatched += selection.unmatched;
  summary.anonymous += selection.anonymous;
  summary.rows += selection.unmatched + selection.anonymous;
  return error;
}

void RowReader::add(const antipode_record& record, Rows& rows) {
  FileSummary& file = rows.summary;
  ++file.rows;
  ++records_;
  if (++file_records_ > max_rows) refuse_record("is past the limit on the rows of one file");
  if (record.user_length == 0 || record.item_length == 0) refuse_record("has an empty id");
  if (record.user_length > max_id_bytes || record.item_length > max_id_bytes) {
    refuse_record(fmt::format(
        "has an id longer than the limit of {} bytes. Is that the right column?", max_id_bytes));
  }
  const double time = spec_.time_by_row ? static_cast<double>(records_) : record.time;
  if (file.records() <= example_rows) file.first_rows.emplace_back(example_of(record)).time = time;
  const Verdict verdict = judge(record, rows);
  if (times_ != TimeUse::none && verdict != Verdict::dropped) {
    (verdict == Verdict::liked ? rows.liked : rows.disliked).times.push_back(time);
  }
  const std::string_view user_id(record.user, record.user_length);
  const std::string_view item_id(record.item, record.item_length);
  users_.prefetch(user_id);
  items_.prefetch(item_id);
  waiting_users_.push_back(user_id);
  waiting_items_.push_back(item_id);
  waiting_verdicts_.push_back(verdict);
  if (waiting_verdicts_.size() == most_waiting_rows) number_waiting_rows(rows);
}

RowReader::Verdict RowReader::judge(const antipode_record& record, Rows& rows) const {
  if (!spec_.min_rating) {
    if (!strict_) return Verdict::liked;
    see_rating(record, rows.ratings.back());
    return record.rating <= 0 ? Verdict::disliked : Verdict::liked;
  }
  if (record.rating >= *spec_.min_rating) return Verdict::liked;
  if (std::isnan(record.rating)) {
    const ExampleRow row = example_of(record);
    refuse_record(fmt::format(
        "(user '{}', item '{}') has no rating, which `min_rating` needs. Give it one or, if the "
        "file has no ratings, remove `min_rating`",
        row.user, row.item));
  }
  ++rows.summary.below_min_rating;
  return spec_.with_dislikes ? Verdict::disliked : Verdict::dropped;
}

void RowReader::number_waiting_rows(Rows& rows) {
  for (size_t row = 0; row < waiting_verdicts_.size(); ++row) {
    const uint32_t user = users_.number(waiting_users_[row]);
    const uint32_t item = items_.number(waiting_items_[row]);
    if (waiting_verdicts_[row] == Verdict::dropped) continue;
    RowList& list = waiting_verdicts_[row] == Verdict::liked ? rows.liked : rows.disliked;
    list.users.push_back(user);
    list.items.push_back(item);
  }
  waiting_users_.clear();
  waiting_items_.clear();
  waiting_verdicts_.clear();
}

void RowReader::refuse_record(std::string_view fault) const {
  throw InputError(fmt::format("{}: record {} {}", file_name_, file_records_, fault));
}

}  // namespace antipode::host
