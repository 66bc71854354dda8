#include "host/report/plot.hpp"

namespace antipode::host::report {

Spot Legend::add(const std::string& name, double sample_width) {
  const double lead = sample_width + 5;
  const std::string shown = shortened(name, canvas_.width() - 2 * indent - lead);
  if (next_.x + lead + text_width(shown) > canvas_.width() - indent && next_.x > indent) {
    next_ = {indent, next_.y + line_height + 2};
  }
  canvas_.text({next_.x + lead, next_.y}, shown, Anchor::start);
  const Spot sample{next_.x + sample_width / 2, next_.y};
  next_.x += lead + text_width(shown) + 16;
  return sample;
}

double draw_keys(Canvas& canvas, double top, const std::vector<DotKey>& keys) {
  if (keys.empty()) return top;
  Legend legend(canvas, top);
  for (const DotKey& key : keys) canvas.dot(legend.add(key.meaning, 8), key.ink, key.filled);
  return legend.bottom();
}

}  // namespace antipode::host::report
