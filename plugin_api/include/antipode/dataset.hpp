// A data set plugin is a class with `static About about()`, a constructor from Setup, and one of
//
//   void parse(const std::string& name, const Reader& bytes, const RecordSink& sink);
//   void generate(const RecordSink& sink);
//
// A `parse` that takes a `Selection&` last offers the keys `where` and `drop_anonymous`.
#pragma once

#include <limits>
#include <span>
#include <string>
#include <string_view>

#include "antipode/export.hpp"

namespace antipode {

using Record = antipode_record;
using Selection = antipode_selection;

// A rating or time that the data does not have.
inline constexpr double absent = std::numeric_limits<double>::quiet_NaN();

// The record points into `user` and `item`.
inline Record make_record(std::string_view user, std::string_view item, double rating = absent,
                          double time = absent) {
  return {user.data(),
          item.data(),
          static_cast<uint32_t>(user.size()),
          static_cast<uint32_t>(item.size()),
          rating,
          time};
}

class RecordSink {
 public:
  explicit RecordSink(const antipode_record_sink& sink) : sink_(sink) {}

  // The host copies the ids before these return.
  void add(std::span<const Record> records) const {
    throw_if(sink_.add(sink_.context, records.data(), records.size()));
  }
  void add(const Record& record) const { add(std::span(&record, 1)); }

 private:
  antipode_record_sink sink_;
};

template <class T>
const antipode_plugin* describe_dataset() {
  constexpr bool selects = requires(T & plugin, Reader bytes, RecordSink sink, Selection all) {
    plugin.parse("", bytes, sink, all);
  };
  constexpr bool parses = requires { &T::parse; };
  static constexpr antipode_records table{
      sizeof table,
      [](void* instance, [[maybe_unused]] const char* name,
         [[maybe_unused]] const antipode_reader* bytes, const antipode_record_sink* sink) {
        return guarded([&] {
          if constexpr (selects) {
            Selection all{sizeof all, 0, nullptr, 0, 0, 0, 0};
            detail::self<T>(instance).parse(name, Reader(*bytes), RecordSink(*sink), all);
          } else if constexpr (parses) {
            detail::self<T>(instance).parse(name, Reader(*bytes), RecordSink(*sink));
          } else {
            detail::self<T>(instance).generate(RecordSink(*sink));
          }
        });
      }};
  detail::Abilities abilities{{parses ? ANTIPODE_PARSE : ANTIPODE_GENERATE, &table}};
  if constexpr (selects) {
    static constexpr antipode_select select{
        sizeof select, [](void* instance, const char* name, const antipode_reader* bytes,
                          const antipode_record_sink* sink, Selection* selection) {
          return guarded([&] {
            detail::self<T>(instance).parse(name, Reader(*bytes), RecordSink(*sink), *selection);
          });
        }};
    abilities.push_back({ANTIPODE_SELECT, &select});
  }
  return detail::describe<T>(ANTIPODE_KIND_DATASET, std::move(abilities));
}

}  // namespace antipode

#define ANTIPODE_EXPORT_DATASET(Class) ANTIPODE_EXPORT(antipode::describe_dataset<Class>())
