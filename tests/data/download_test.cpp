#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <thread>

#include "host/data/preset_files.hpp"
#include "host/system/files.hpp"
#include "host/system/stopwatch.hpp"
#include "tests/data/loading.hpp"

namespace antipode::host {
namespace {

// Answers each path with fixed bytes, on a loopback port of its own. Several answers for one path
// come in turn, and the last stays. With none, it never listens.
class LoopbackServer {
 public:
  explicit LoopbackServer(std::multimap<std::string, std::string> answers)
      : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)), answers_(std::move(answers)) {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket_.number(), generic, size) != 0 ||
        getsockname(socket_.number(), generic, &size) != 0) {
      throw std::runtime_error("no loopback port is free");
    }
    url_ = fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
    if (answers_.empty()) return;
    listen(socket_.number(), 4);
    thread_ = std::jthread([this] { serve(); });
  }
  ~LoopbackServer() { shutdown(socket_.number(), SHUT_RDWR); }

  const std::string& url() const { return url_; }

 private:
  void serve() {
    while (const FileDescriptor client{accept(socket_.number(), nullptr, nullptr)}) {
      std::string request;
      for (char byte = 0; !request.ends_with("\r\n\r\n") && read(client.number(), &byte, 1) == 1;) {
        request += byte;
      }
      std::string answer = "HTTP/1.1 404 Not Found\r\nContent-Length: 4\r\n\r\n4 04";
      const std::string path = request.substr(4, request.find(' ', 4) - 4);
      if (const auto [first, end] = answers_.equal_range(path); first != end) {
        answer = first->second;
        if (std::next(first) != end) answers_.erase(first);
      }
      send(client.number(), answer.data(), answer.size(), MSG_NOSIGNAL);
    }
  }

  FileDescriptor socket_;
  std::multimap<std::string, std::string> answers_;
  std::string url_;
  std::jthread thread_;
};

std::string http_ok(const std::string& body, size_t length = 0) {
  return fmt::format("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}",
                     std::max(length, body.size()), body);
}
std::string http_redirect(const std::string& to) {
  return fmt::format("HTTP/1.1 302 Found\r\nConnection: close\r\nLocation: {}\r\n\r\n", to);
}

std::string http_error(int code, const std::string& headers = "") {
  return fmt::format("HTTP/1.1 {} No\r\nConnection: close\r\n{}Content-Length: 2\r\n\r\nno", code,
                     headers);
}

class Downloads : public Loading {
 protected:
  Downloads() {
    setenv("no_proxy", "*", 1);
    unsetenv("ANTIPODE_MIRROR");
  }

  Preset preset(const std::string& url) const {
    // printf 'u,a\nu,b\n' | sha256sum
    const char* sha256 = "b3a61e2137df341c7bfaa4702d8c2f6bb3f24129ad78c5af67892a8bdd2aa4f1";
    return {"table", "Made up", "Free", {sandbox.path("data/set/r.csv"), url, sha256}, {}, {}};
  }
  std::string provide(const Preset& wanted) const {
    return refusal_of([&] { provide_preset(wanted, test::configured("table"), runtime); });
  }
  std::vector<std::string> kept() const {
    std::vector<std::string> names;
    std::error_code no_folder;
    for (const auto& entry :
         std::filesystem::directory_iterator(sandbox.path("data/set"), no_folder)) {
      names.push_back(entry.path().filename());
    }
    return names;
  }

  LoopbackServer server{{{"/good", http_ok("u,a\nu,b\n")},
                         {"/moved", http_redirect("/again")},
                         {"/again", http_redirect("/good")},
                         {"/loop", http_redirect("/loop")},
                         {"/cut", http_ok("u,a\n", 8)},
                         {"/huge", http_ok("u,a\n", size_t{1} << 40U)},
                         {"/other", http_ok("u,a\nu,c\nv,c\n")},
                         {"/mirror/movietweetings-100k/ratings.dat", http_ok("1::2::3\n")}}};
};

TEST_F(Downloads, FollowRedirectsReportProgressAndHappenOnce) {
  uint64_t progress = 0;
  runtime.progress = [&](std::string_view, uint64_t done, uint64_t) {
    progress = done;
    return true;
  };
  EXPECT_EQ(provide(preset(server.url() + "/moved")), "accepted");
  EXPECT_EQ(sandbox.read("data/set/r.csv"), "u,a\nu,b\n");
  EXPECT_THAT(kept(), testing::ElementsAre("r.csv"));
  EXPECT_EQ(progress, 8);
  EXPECT_THAT(log, HasSubstr("Made up. Free."));
  EXPECT_EQ(provide(preset(server.url() + "/gone")), "accepted");
}

TEST_F(Downloads, AFailureGivesTheUrlAndTheFolderAndLeavesNoFile) {
  LoopbackServer offline({});
  for (const auto& [url, cause] :
       std::map<std::string, std::string>{{server.url() + "/gone", "404"},
                                          {server.url() + "/cut", "4 bytes"},
                                          {server.url() + "/loop", "redirects"},
                                          {server.url() + "/huge", "limit of 256 MiB"},
                                          {server.url() + "/other", "SHA-256 checksum"},
                                          {offline.url() + "/good", "connect"}}) {
    EXPECT_THAT(provide(preset(url)), AllOf(HasSubstr(cause), HasSubstr(url),
                                            HasSubstr(sandbox.path("data/set").string())));
    EXPECT_THAT(kept(), testing::IsEmpty());
  }
}

TEST_F(Downloads, ABusyServerIsAskedAgainButNotForEver) {
  const std::string good = http_ok("u,a\nu,b\n");
  LoopbackServer busy({{"/late", http_error(503)},
                       {"/late", http_error(429, "Retry-After: 2\r\n")},
                       {"/late", good},
                       {"/forbidden", http_error(403)},
                       {"/forbidden", good},
                       {"/down", http_error(500)},
                       {"/down", http_error(500)},
                       {"/down", http_error(500)},
                       {"/down", http_error(502)},
                       {"/down", good}});
  EXPECT_THAT(provide(preset(busy.url() + "/forbidden")), HasSubstr("403"));
  EXPECT_THAT(provide(preset(busy.url() + "/down")), HasSubstr("502"));
  EXPECT_EQ(provide(preset(busy.url() + "/late")), "accepted");
  EXPECT_EQ(sandbox.read("data/set/r.csv"), "u,a\nu,b\n");
  EXPECT_THAT(log, HasSubstr("429. Trying again in 2 s"));
}

TEST_F(Downloads, TheWaitForABusyServerCanBeCancelled) {
  LoopbackServer busy({{"/busy", http_error(429, "Retry-After: 50\r\n")}});
  runtime.progress = [&](std::string_view, uint64_t, uint64_t) {
    return log.find("again") == std::string::npos;
  };
  const Stopwatch clock;
  EXPECT_THROW(provide(preset(busy.url() + "/busy")), Cancelled);
  EXPECT_LT(clock.seconds(), 25);
}

TEST_F(Downloads, WithNoChecksumTheCountsAreChecked) {
  Preset counted = preset(server.url() + "/other");
  counted.whole.sha256 = "";
  counted.whole.rows = 2;
  EXPECT_THAT(provide(counted), HasSubstr("it has 3 pairs, not 2"));
  counted.whole.rows = 3;
  counted.whole.users = 1;
  EXPECT_THAT(provide(counted), HasSubstr("it has 2 users, not 1"));
  EXPECT_THAT(kept(), testing::IsEmpty());
  counted.whole.users = 2;
  EXPECT_EQ(provide(counted), "accepted");
}

TEST_F(Downloads, CanBeCancelled) {
  runtime.progress = [](std::string_view, uint64_t, uint64_t) { return false; };
  EXPECT_THROW(provide(preset(server.url() + "/good")), Cancelled);
}

TEST_F(Downloads, AUsersOwnFileIsKeptAndNamedIfItDiffers) {
  sandbox.write("data/set/r.csv", "u,z\n");
  EXPECT_EQ(provide(preset(server.url() + "/good")), "accepted");
  EXPECT_EQ(sandbox.read("data/set/r.csv"), "u,z\n");
  EXPECT_THAT(log, HasSubstr("r.csv is not the published file"));
}

TEST_F(Downloads, TheCommandFetchesAPresetFromTheMirror) {
  sandbox.environment["ANTIPODE_MIRROR"] = server.url() + "/mirror";
  sandbox.environment["ANTIPODE_DATA"] = sandbox.path("data");
  sandbox.write("x.toml", experiment_with("preset = 'movietweetings'"));
  const test::Finished finished = sandbox.antipode({"data", "x.toml"});
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, AllOf(HasSubstr("Simon Dooms"), HasSubstr("SHA-256 checksum"),
                                  HasSubstr("/snapshots/100K/ratings.dat some other way")));
}

}  // namespace
}  // namespace antipode::host
