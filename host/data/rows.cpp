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

[[noreturn]] void refuse_row(const FileSummary& file, std::string_view fault) {
  throw InputError(fmt::format("{}: record {} {}", file.name, file.rows, fault));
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

RowReader::RowReader(const DatasetSpec& spec, const Runtime& runtime)
    : spec_(spec), runtime_(runtime) {}

Rows RowReader::read(const std::filesystem::path& path, bool with_times) try {
  const Instance plugin(spec_.reader, runtime_, {});
  const auto* records =
      plugin.table<antipode_records>(path.empty() ? ANTIPODE_GENERATE : ANTIPODE_PARSE);
  if (records == nullptr) plugin.fail(path.empty() ? "it needs a `path`" : "it reads no file");
  std::optional<InputFile> file;
  if (!path.empty()) file.emplace(path, spec_.member);

  Rows rows;
  const std::string& name = rows.summary.name = file ? file->name() : plugin.plugin().name();
  Callbacks callbacks;
  callbacks.read = [&](char* bytes, size_t capacity) { return file->read(bytes, capacity); };
  callbacks.add = [&](std::span<const antipode_record> batch) {
    for (const antipode_record& record : batch) add(record, with_times, rows);
  };
  const antipode_reader reader = callbacks.reader();
  const antipode_record_sink sink = callbacks.sink();
  const antipode_error error = records->read(plugin.handle(), file ? name.c_str() : nullptr,
                                             file ? &reader : nullptr, &sink);
  callbacks.rethrow();
  if (error != nullptr && std::string_view(error).starts_with(name)) throw InputError(error);
  plugin.check(error);
  number_waiting_rows(rows);
  if (rows.summary.rows == 0)
    throw InputError(name + ": it is empty: no line has both a user and an item");
  if (rows.users.empty()) {
    throw InputError(fmt::format("{}: min_rating = {} removes all {} rows. Lower it", name,
                                 spec_.min_rating.value_or(0), rows.summary.rows));
  }
  return rows;
} catch (const PluginError& error) {
  throw InputError(path.empty() ? error.what() : path.string() + ": " + error.what());
}

void RowReader::add(const antipode_record& record, bool with_times, Rows& rows) {
  FileSummary& file = rows.summary;
  if (++file.rows > max_rows) refuse_row(file, "is past the limit on the rows of one file");
  if (record.user_length == 0 || record.item_length == 0) refuse_row(file, "has an empty id");
  if (record.user_length > max_id_bytes || record.item_length > max_id_bytes) {
    refuse_row(file,
               fmt::format("has an id longer than the limit of {} bytes. Is that the right column?",
                           max_id_bytes));
  }
  const std::string_view user_id(record.user, record.user_length);
  const std::string_view item_id(record.item, record.item_length);
  if (file.rows <= example_rows) {
    file.first_rows.push_back(
        {std::string(user_id), std::string(item_id), record.rating, record.time});
  }
  if (spec_.min_rating && std::isnan(record.rating)) {
    refuse_row(file, fmt::format("(user '{}', item '{}') has no rating, which `min_rating` "
                                 "needs. Say where the ratings are, or remove `min_rating`",
                                 user_id, item_id));
  }
  const bool kept = !spec_.min_rating || record.rating >= *spec_.min_rating;
  if (!kept) ++file.below_min_rating;
  if (kept && with_times && !std::isnan(record.time)) rows.times.push_back(record.time);
  users_.prefetch(user_id);
  items_.prefetch(item_id);
  waiting_users_.push_back(user_id);
  waiting_items_.push_back(item_id);
  waiting_kept_.push_back(kept ? 1 : 0);
  if (waiting_kept_.size() == most_waiting_rows) number_waiting_rows(rows);
}

void RowReader::number_waiting_rows(Rows& rows) {
  for (size_t row = 0; row < waiting_kept_.size(); ++row) {
    const uint32_t user = users_.number(waiting_users_[row]);
    const uint32_t item = items_.number(waiting_items_[row]);
    if (waiting_kept_[row] == 0) continue;
    rows.users.push_back(user);
    rows.items.push_back(item);
  }
  waiting_users_.clear();
  waiting_items_.clear();
  waiting_kept_.clear();
}

}  // namespace antipode::host
