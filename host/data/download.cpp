#include "host/data/download.hpp"

#include <curl/curl.h>
#include <fmt/format.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <memory>
#include <optional>
#include <thread>

#include "antipode/error.hpp"
#include "host/data/limits.hpp"

namespace antipode::host {
namespace {

struct Transfer {
  std::string_view activity;
  const Runtime& runtime;
  std::string body = {};
};

size_t on_bytes(char* bytes, size_t /*one*/, size_t length, void* context) {
  std::string& body = static_cast<Transfer*>(context)->body;
  if (body.size() + length > max_download_bytes) return 0;
  return guarded([&] { body.append(bytes, length); }) == nullptr ? length : 0;
}

int on_progress(void* context, curl_off_t total, curl_off_t done, curl_off_t /*upload_total*/,
                curl_off_t /*uploaded*/) {
  const auto& transfer = *static_cast<Transfer*>(context);
  bool go_on = false;
  guarded([&] {
    go_on = transfer.runtime.progress(transfer.activity, static_cast<uint64_t>(done),
                                      static_cast<uint64_t>(total));
  });
  return go_on ? 0 : 1;
}

// How long to wait before another try, or nothing if the server's answer is final.
std::optional<std::chrono::milliseconds> retry_delay(CURL* curl, unsigned tries) {
  using namespace std::chrono_literals;
  constexpr unsigned most_tries = 4;
  long code = 0;
  curl_off_t asked = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &code);
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &asked);
  if (tries == most_tries || (code != 429 && code / 100 != 5)) return std::nullopt;
  if (asked > 0) return std::min<std::chrono::seconds>(std::chrono::seconds(asked), 60s);
  return 250ms * (1U << tries);
}

void wait_to_retry(std::chrono::milliseconds delay, const Transfer& transfer) {
  const auto end = std::chrono::steady_clock::now() + delay;
  while (std::chrono::steady_clock::now() < end) {
    if (!transfer.runtime.progress(transfer.activity, 0, 0)) throw Cancelled();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

}  // namespace

std::string download(const std::string& url, std::string_view activity, const Runtime& runtime) {
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  if (!curl) throw DownloadError("libcurl does not start");
  Transfer transfer{activity, runtime};
  std::array<char, CURL_ERROR_SIZE> cause{};
  const auto set = [&](CURLoption option, auto value) {
    curl_easy_setopt(curl.get(), option, value);
  };
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "https,http,file");
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, 10L);
  set(CURLOPT_REDIR_PROTOCOLS_STR, url.starts_with("https:") ? "https" : "https,http");
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(max_download_bytes));
  set(CURLOPT_CONNECTTIMEOUT, 15L);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, 30L);
  set(CURLOPT_USERAGENT, "antipode");
  set(CURLOPT_ERRORBUFFER, cause.data());
  set(CURLOPT_WRITEFUNCTION, on_bytes);
  set(CURLOPT_WRITEDATA, &transfer);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_XFERINFOFUNCTION, on_progress);
  set(CURLOPT_XFERINFODATA, &transfer);

  CURLcode status = curl_easy_perform(curl.get());
  for (unsigned tries = 1; status == CURLE_HTTP_RETURNED_ERROR; ++tries) {
    const auto delay = retry_delay(curl.get(), tries);
    if (!delay) break;
    runtime.log(fmt::format("{}. Trying again in {} s", cause.data(), delay->count() / 1000.0));
    wait_to_retry(*delay, transfer);
    transfer.body.clear();
    status = curl_easy_perform(curl.get());
  }
  if (status == CURLE_ABORTED_BY_CALLBACK) throw Cancelled();
  if (status == CURLE_WRITE_ERROR || status == CURLE_FILESIZE_EXCEEDED) {
    throw DownloadError(
        fmt::format("it is larger than the limit of {} MiB", max_download_bytes >> 20U));
  }
  if (status != CURLE_OK) {
    throw DownloadError(cause.front() != '\0' ? cause.data() : curl_easy_strerror(status));
  }
  return std::move(transfer.body);
}

std::string sha256_hex(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), hash.data());
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

}  // namespace antipode::host
