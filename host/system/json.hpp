#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace antipode::host {

using Json = nlohmann::json;

// One spelling for each value: sorted keys and no spaces. Bytes that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Text that any client can read from the database.
inline std::string valid_utf8(const std::string& bytes) { return Json::parse(json_text(bytes)); }

}  // namespace antipode::host

// A path is any bytes. One that is not UTF-8 is kept as an array of them.
template <>
struct nlohmann::adl_serializer<std::filesystem::path> {
  static void to_json(json& value, const std::filesystem::path& path) {
    const std::string& bytes = path.native();
    value = antipode::host::valid_utf8(bytes) == bytes
                ? json(bytes)
                : json(std::vector<unsigned char>(bytes.begin(), bytes.end()));
  }
  static void from_json(const json& value, std::filesystem::path& path) {
    if (value.is_string()) {
      path = value.get<std::string>();
    } else {
      const auto bytes = value.get<std::vector<unsigned char>>();
      path = std::string(bytes.begin(), bytes.end());
    }
  }
};
