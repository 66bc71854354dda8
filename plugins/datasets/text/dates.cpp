#include "plugins/datasets/text/dates.hpp"

#include <chrono>
#include <ctime>

#include "plugins/datasets/text/words.hpp"

namespace antipode {
namespace {

// Takes a date apart from the left. After a wrong number it is never `complete`.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  bool ended() const { return rest_.empty(); }
  bool complete() const { return valid_ && ended(); }

  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  int number(size_t digits, int most) {
    const std::string_view text = rest_.substr(0, digits);
    int value = 0;
    for (const char digit : text) value = 10 * value + (digit - '0');
    valid_ = valid_ && text.size() == digits && all_digits(text) && value <= most;
    rest_.remove_prefix(text.size());
    return value;
  }

  double fraction() {
    double value = 0;
    for (double unit = 0.1; !ended() && is_digit(rest_.front()); unit /= 10) {
      value += unit * number(1, 9);
    }
    return value;
  }

 private:
  std::string_view rest_;
  bool valid_ = true;
};

std::optional<double> start_of_day(int year, int month, int day) {
  const auto date = std::chrono::year(year) / month / day;
  if (!date.ok()) return std::nullopt;
  return 86400.0 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

double scan_clock(DateScanner& scanner) {
  double seconds = 3600 * scanner.number(2, 24);
  if (scanner.take(":")) seconds += 60 * scanner.number(2, 59);
  if (scanner.take(":")) seconds += scanner.number(2, 60);
  if (scanner.take(".") || scanner.take(",")) seconds += scanner.fraction();
  scanner.take(" ");
  const bool east = scanner.take("+");
  if (east || scanner.take("-")) {
    int offset = 3600 * scanner.number(2, 23);
    if (scanner.take(":") || !scanner.ended()) offset += 60 * scanner.number(2, 59);
    return east ? seconds - offset : seconds + offset;
  }
  if (!scanner.take("Z")) scanner.take("UTC");
  return seconds;
}

}  // namespace

std::optional<double> iso_time(std::string_view text) {
  if (text.size() < 5 || (text[4] != '-' && text[4] != '/')) return std::nullopt;
  const std::string_view mark = text.substr(4, 1);
  DateScanner scanner(text);
  const int year = scanner.number(4, 9999);
  scanner.take(mark);
  const int month = scanner.number(2, 12);
  if (!scanner.take(mark)) return std::nullopt;
  const auto day = start_of_day(year, month, scanner.number(2, 31));
  const double clock = scanner.take("T") || scanner.take(" ") ? scan_clock(scanner) : 0;
  if (!day || !scanner.complete()) return std::nullopt;
  return *day + clock;
}

std::optional<double> formatted_time(std::string_view text, const std::string& format) {
  const std::string terminated(text);
  std::tm parts{};
  parts.tm_mday = 1;
  const char* end = strptime(terminated.c_str(), format.c_str(), &parts);
  if (end == nullptr || *end != '\0') return std::nullopt;
  const auto day = start_of_day(parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
  if (!day) return std::nullopt;
  return *day + static_cast<double>(3600 * parts.tm_hour + 60 * parts.tm_min + parts.tm_sec -
                                    parts.tm_gmtoff);
}

}  // namespace antipode
