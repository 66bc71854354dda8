#include "antipode/encoder/noise.hpp"

#include <array>
#include <bit>
#include <vector>

#include "antipode/encoder/hook.hpp"
#include "encoder/noise_source.hpp"

namespace antipode::encoder {
namespace {

class Noise {
 public:
  Noise(const Host& host, double length)
      : stream_(host.stream("noise")), length_(static_cast<float>(length)) {}

  void prepare(const Pass& pass) {
    const kernels::SortedGraph& graph = pass.tensors.graph;
    const Settings& settings = pass.tensors.settings;
    layer_rows_ = graph.rows();
    rows_.resize(settings.layers * layer_rows_);
    if (pass.view == 0) {
      std::ranges::fill(rows_, RowNoise{});
      return;
    }
    std::array<uint32_t, most_layers> keys{};
    stream_.branch(pass.view).at(pass.step).fill(keys);
    constexpr size_t grain = 2048;
    pass.host.parallel_for(settings.layers * ((graph.nodes() + grain - 1) / grain),
                           [&](size_t task) {
                             const size_t layer = task % settings.layers;
                             const auto first = static_cast<Node>(task / settings.layers * grain);
                             std::array<uint32_t, grain> seeds;
                             std::array<float, grain> inverse_lengths;
                             const size_t count = std::min<size_t>(grain, graph.nodes() - first);
                             noise_lengths(keys[layer], first, settings.dim, {seeds.data(), count},
                                           inverse_lengths.data());
                             for (size_t n = 0; n < count; ++n)
                               rows_[layer * layer_rows_ + graph.row_of(first + n)] = {
                                   seeds[n], length_ * inverse_lengths[n]};
                           });
  }

  float forward(const Entry& entry) const {
    const RowNoise& row = rows_[(entry.layer - 1) * layer_rows_ + entry.row];
    const float size = row.scale / entry.root * noise_entry(row.seed, entry.column);
    // In bits, since the compiler keeps a branch on floats out of vectors.
    const auto bits = std::bit_cast<uint32_t>(entry.product);
    const uint32_t unless_zero = (bits & 0x7F800000U) == 0 ? 0 : ~0U;
    return entry.product +
           std::bit_cast<float>((std::bit_cast<uint32_t>(size) | (bits & 0x80000000U)) &
                                unless_zero);
  }

 private:
  struct RowNoise {
    uint32_t seed = 0;
    float scale = 0;
  };

  Stream stream_;
  float length_;
  size_t layer_rows_ = 0;
  std::vector<RowNoise> rows_;  // from layer 1 on
};

}  // namespace

std::shared_ptr<Hook> noise(const Host& host, double length) {
  return make_hook(Noise(host, length));
}

}  // namespace antipode::encoder
