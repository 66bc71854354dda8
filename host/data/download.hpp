#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "host/plugins/runtime.hpp"

namespace antipode::host {

// The message is the cause alone.
class DownloadError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The whole body at `url`, after redirects. A server that is busy or faulty (429 or 5xx) is asked
// up to four times. Reports progress as `activity`. Throws DownloadError or Cancelled.
std::string download(const std::string& url, std::string_view activity, const Runtime& runtime);

std::string sha256_hex(std::string_view bytes);

}  // namespace antipode::host
