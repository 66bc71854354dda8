// The encoder's arithmetic. hook.hpp has Highway compile it for each target.
#if defined(ANTIPODE_ENCODER_SLAB_KERNELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANTIPODE_ENCODER_SLAB_KERNELS_INL
#undef ANTIPODE_ENCODER_SLAB_KERNELS_INL
#else
#define ANTIPODE_ENCODER_SLAB_KERNELS_INL
#endif

#include <hwy/highway.h>

#include <numeric>

#include "antipode/encoder/entry.hpp"
#include "antipode/encoder/slab_kernels.hpp"
#include "antipode/kernels/sparse_product-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace antipode::encoder::HWY_NAMESPACE {

using kernels::HWY_NAMESPACE::DirectLines;
using kernels::HWY_NAMESPACE::Full;
using kernels::HWY_NAMESPACE::Half;
using kernels::HWY_NAMESPACE::SlottedLines;
using kernels::HWY_NAMESPACE::sum_neighbours;

// Z(l) is the hook's change of M(l), the mean of Z(l-1) over a row's neighbours. Where the hook has
// a gradient, the layer below gets its slope in M(l), and the weights get the sum over the layers
// of its slope in them, which the backward pass builds in the place of M.
template <class Format, class Own>
class Kernels final : public SlabKernels {
  using Values = typename Format::Values;
  static constexpr bool has_gradient = HookWithGradient<Own>;

 public:
  Kernels(const Tensors& tensors, const Own& hook)
      : tensors_(tensors),
        hook_(hook),
        last_(tensors.settings.layers),
        layer_share_(1.0F / std::accumulate(tensors.layer_weights.begin(),
                                            tensors.layer_weights.end(), 0.0F)),
        inverse_degrees_(tensors.graph.inverse_degrees()),
        root_degrees_(tensors.graph.root_degrees()) {}

  void narrow_weights(size_t slab, RowRange rows) const override {
    float* narrowed = narrowed_weights(slab);
    for (Row row = rows.begin; narrowed != nullptr && row < rows.end; ++row) {
      Format::store(Values::load(tensors_.weights.slab(slab), row), narrowed, row);
    }
  }

  HWY_FLATTEN void propagate(size_t slab, uint32_t layer, RowRange rows) const override {
    sum_neighbours<Format>(tensors_.graph.sparse(), rows, layer_below(slab, layer),
                           making_layer(slab, layer, true, [](Row, const Values&) HWY_ATTR {}));
  }

  HWY_FLATTEN void finish(size_t slab, std::span<const Row> rows, bool keep_last) const override {
    const auto pool = pooling(slab);
    if (last_ == 0) {
      for (const Row row : rows) pool(row, Values::filled(0));
      return;
    }
    const auto prepare = [&](Row row) HWY_ATTR {
      Values::prefetch(tensors_.weights.slab(slab), row);
      Values::prefetch(tensors_.final.slab(slab), row);
      for (uint32_t layer = 1; layer < last_; ++layer) {
        Full::Values::prefetch(tensors_.layers[layer].slab(slab), row);
      }
    };
    sum_neighbours<Format>(tensors_.graph.sparse(), rows, layer_below(slab, last_), prepare,
                           making_layer(slab, last_, keep_last, pool));
  }

  HWY_FLATTEN void finish(size_t slab, RowRange rows, bool keep_last) const override {
    const auto pool = pooling(slab);
    if (last_ == 0) {
      for (Row row = rows.begin; row < rows.end; ++row) pool(row, Values::filled(0));
      return;
    }
    sum_neighbours<Format>(tensors_.graph.sparse(), rows, layer_below(slab, last_),
                           making_layer(slab, last_, keep_last, pool));
  }

  HWY_FLATTEN void collect(size_t slab, const StepGradient& gradient,
                           RowRange rows) const override {
    const RowRange places = places_within(gradient.slot_rows, rows);
    const auto clear = [&](const SlabMatrix& sums) {
      std::fill(sums.row(slab, places.begin + 1), sums.row(slab, places.end + 1), 0.0F);
    };
    clear(tensors_.final_gradient);
    for (uint32_t layer = 0; gradient.by_layer && layer <= last_; ++layer) {
      clear(tensors_.layer_gradients[layer]);
    }
    add_pairs(slab, gradient, rows);
    for (const StepGradient::Rows& dense : gradient.dense) add_rows(slab, gradient, dense, rows);
    float* sums = tensors_.final_gradient.slab(slab);
    const float* final = tensors_.final.slab(slab);
    const float* radial = gradient.radial.data();
    const std::span<const Row> slot_rows = gradient.slot_rows;
    const bool spread = gradient.by_layer || &seed(gradient) == &tensors_.seed;
    const float* root_degrees = root_degrees_;
    const float* inverse_degrees = inverse_degrees_;
    const float layer_share = layer_share_;
    for (uint32_t slot = places.begin + 1; slot <= places.end; ++slot) {
      const Row row = slot_rows[slot - 1];
      Values shared = Values::load(sums, slot);
      if (radial[row] != 0) shared = shared.plus(Values::load(final, row), radial[row]);
      shared = shared * (root_degrees[row] * inverse_degrees[row] * layer_share);
      shared.store(sums, slot);
      if (spread) spread_over_layers(slab, gradient, row, slot, shared);
    }
  }

  HWY_FLATTEN void propagate_back(size_t slab, uint32_t layer, const StepGradient& gradient,
                                  RowRange rows) const override {
    float* out = tensors_.layers[layer].slab(slab);
    float* means = means_of(slab, layer);
    const float* carried = layer + 1 < last_ ? means_of(slab, layer + 1) : nullptr;
    const HookedLayer hooked = hooked_layer(slab, layer);
    layer_gradient(slab, layer, gradient, rows, [=](Row row, Values slope) HWY_ATTR {
      if constexpr (has_gradient) {
        const Values mean = Format::load(means, row);
        const Values in_weights = hooked.slope_in_weight(row, mean, slope);
        Format::store(carried == nullptr ? in_weights : in_weights + Format::load(carried, row),
                      means, row);
        slope = hooked.slope_in_product(row, mean, slope);
      }
      Format::store(slope, out, row);
    });
  }

  HWY_FLATTEN void descend(size_t slab, const AdamStep& adam, const StepGradient& gradient,
                           RowRange rows) const override {
    float* weights = tensors_.weights.slab(slab);
    float* firsts = tensors_.first_moment.slab(slab);
    float* seconds = tensors_.second_moment.slab(slab);
    float* narrowed = narrowed_weights(slab);
    const float* penalty = gradient.penalty.data();
    const float* carried = last_ > 1 ? means_of(slab, 1) : nullptr;
    const float* root_degrees = root_degrees_;
    const float* inverse_degrees = inverse_degrees_;
    layer_gradient(slab, 0, gradient, rows, [=](Row row, Values slope) HWY_ATTR {
      for (const float* matrix : {weights, firsts, seconds}) Values::prefetch(matrix, row + 16);
      const float root = root_degrees[row];
      const Values old = Values::load(weights, row);
      if (carried != nullptr) slope = slope.plus(Format::load(carried, row), root);
      slope = slope.plus(old, penalty[row]) * root;
      const Values first = (slope * static_cast<float>(1 - AdamStep::first_decay))
                               .plus(Values::load(firsts, row), float{AdamStep::first_decay});
      const Values second = (slope * slope * static_cast<float>(1 - AdamStep::second_decay))
                                .plus(Values::load(seconds, row), float{AdamStep::second_decay});
      first.store(firsts, row);
      second.store(seconds, row);
      const Values spread =
          Values::filled(AdamStep::epsilon).plus(second.root(), adam.second_correction);
      const Values moved = old.plus(first / spread, -adam.size * root * inverse_degrees[row]);
      moved.store(weights, row);
      if (narrowed != nullptr) Format::store(moved, narrowed, row);
    });
  }

  void copy_rows(int32_t layer, std::span<const Row> rows, float* out) const override {
    reading(layer, [&](const SlabMatrix& matrix, auto load, auto scale) HWY_ATTR {
      for (const Row row : rows) {
        for (size_t slab = 0; slab < tensors_.slabs; ++slab) {
          (load(matrix.slab(slab), row) * scale(row)).store(out, slab);
        }
        out += tensors_.stride;
      }
    });
  }

  HWY_FLATTEN void dot_products(size_t slab, int32_t layer, std::span<const Row> users,
                                const Row* items, size_t width, float* out) const override {
    const float* final = tensors_.final.slab(slab);
    const size_t count = users.size() * width;
    reading(layer, [=](const SlabMatrix& matrix, auto load, auto scale) HWY_ATTR {
      const float* stored = matrix.slab(slab);
      const size_t row_floats = matrix.row_floats();
      size_t at = 0;
      for (const Row user : users) {
        const Values user_values = Values::load(final, user);
        for (const size_t end = at + width; at < end; ++at) {
          __builtin_prefetch(stored + items[std::min(at + 24, count - 1)] * row_floats);
          out[at] = (user_values * load(stored, items[at])).sum() * scale(items[at]);
        }
      }
    });
  }

  double square_sum(size_t slab, std::span<const Row> rows, const float* factors) const override {
    constexpr size_t run = 64;  // short enough for single precision
    const float* weights = tensors_.weights.slab(slab);
    double total = 0;
    for (size_t first = 0; first < rows.size(); first += run) {
      Values sum = Values::filled(0);
      for (size_t n = first; n < std::min(rows.size(), first + run); ++n) {
        const Values row = Values::load(weights, rows[n]) * root_degrees_[rows[n]];
        sum = sum.plus(row * row, factors[n]);
      }
      total += sum.sum();
    }
    return total;
  }

 private:
  // The hook, on whole rows of one slab of a layer.
  struct HookedLayer {
    template <class Change>
    HWY_INLINE Values each_entry(Row row, const Values& means, const Values& slopes,
                                 Change change) const {
      alignas(64) float lines[3][Format::columns];
      means.store(lines[0], 0);
      slopes.store(lines[1], 0);
      const float* row_weights = weights + row * Format::columns;
      const float root = roots[row];
#pragma GCC unroll 1
      for (uint32_t n = 0; n < Format::columns; ++n)
        lines[2][n] = change(Entry{lines[0][n], row_weights[n], root, layer, row, first_column + n},
                             lines[1][n]);
      return Values::load(lines[2], 0);
    }
    HWY_INLINE Values forward(Row row, const Values& means) const {
      return each_entry(row, means, means,
                        [&](const Entry& entry, float) { return hook->forward(entry); });
    }
    HWY_INLINE Values slope_in_product(Row row, const Values& means, const Values& slopes) const {
      return each_entry(row, means, slopes, [&](const Entry& entry, float slope) {
        return hook->slope_in_product(entry, slope);
      });
    }
    HWY_INLINE Values slope_in_weight(Row row, const Values& means, const Values& slopes) const {
      return each_entry(row, means, slopes, [&](const Entry& entry, float slope) {
        return hook->slope_in_weight(entry, slope);
      });
    }

    const Own* hook;
    const float* weights;
    const float* roots;
    uint32_t layer;
    uint32_t first_column;
  };

  HookedLayer hooked_layer(size_t slab, uint32_t layer) const {
    return {&hook_, tensors_.weights.slab(slab), root_degrees_, layer,
            static_cast<uint32_t>(slab * Format::columns)};
  }

  float* means_of(size_t slab, uint32_t layer) const {
    return has_gradient ? tensors_.means[layer].slab(slab) : nullptr;
  }

  // Layer 0, where it is not the weights themselves and a product reads it.
  float* narrowed_weights(size_t slab) const {
    return std::is_same_v<Format, Half> && last_ > 0 ? tensors_.layers[0].slab(slab) : nullptr;
  }

  DirectLines layer_below(size_t slab, uint32_t layer) const {
    return {tensors_.layers[layer - 1].slab(slab)};
  }

  // From a row of the last layer to its final embedding.
  HWY_INLINE auto pooling(size_t slab) const {
    const float* weights = tensors_.weights.slab(slab);
    float* final = tensors_.final.slab(slab);
    std::array<const float*, most_layers> layers{};
    std::array<float, most_layers> factors{};
    for (uint32_t layer = 1; layer < last_; ++layer)
      layers[layer] = tensors_.layers[layer].slab(slab);
    std::copy_n(tensors_.layer_weights.begin(), std::max(last_, 1U), factors.begin());
    return [=, last = last_, roots = root_degrees_, share = layer_share_](Row row, Values sum)
               HWY_ATTR {
                 if (factors[0] != 0) sum = sum.plus(Values::load(weights, row), factors[0]);
                 for (uint32_t layer = 1; layer < last; ++layer)
                   sum = sum.plus(Format::load(layers[layer], row), factors[layer]);
                 (sum * (roots[row] * share)).store(final, row);
               };
  }

  // Calls read(matrix, load, scale), where load(a slab of it, row) * scale(row) is the true value.
  template <class Read>
  HWY_INLINE void reading(int32_t layer, Read read) const {
    const auto whole = [](const float* slab, Row row) HWY_ATTR { return Values::load(slab, row); };
    const auto line = [](const float* slab, Row row) HWY_ATTR { return Format::load(slab, row); };
    const auto root = [roots = root_degrees_](Row row) { return roots[row]; };
    if (layer == ANTIPODE_FINAL) return read(tensors_.final, whole, [](Row) { return 1.0F; });
    if (layer == 0) return read(tensors_.weights, whole, root);
    read(tensors_.layers[static_cast<size_t>(layer)], line, root);
  }

  // From the sum over a row's neighbours to the row of this layer, and on to `then`.
  template <class Then>
  HWY_INLINE auto making_layer(size_t slab, uint32_t layer, bool keep, Then then) const {
    float* out = tensors_.layers[layer].slab(slab);
    float* means = means_of(slab, layer);
    const float* inverse_degrees = inverse_degrees_;
    const HookedLayer hooked = hooked_layer(slab, layer);
    return [=](Row row, Values sum) HWY_ATTR {
      Values value = sum * inverse_degrees[row];
      if constexpr (has_gradient) Format::store(value, means, row);
      if constexpr (!std::is_same_v<Own, NoHook>) value = hooked.forward(row, value);
      if (keep) Format::store(value, out, row);
      then(row, value);
    };
  }

  // Horner's rule: a layer's gradient is its own part, plus the product with the one above.
  template <class Then>
  HWY_INLINE void layer_gradient(size_t slab, uint32_t layer, const StepGradient& gradient,
                                 RowRange rows, Then then) const {
    const float* own = own_gradient(gradient, layer).slab(slab);
    const uint32_t* slot_of = gradient.slot_of.data();
    const float* inverse_degrees = inverse_degrees_;
    const float factor = has_own_gradient(gradient, layer) ? 1 : tensors_.layer_weights[layer];
    const auto add_own = [=](Row row, Values sum) HWY_ATTR {
      Values::prefetch(own, slot_of[row] + 4);  // slots ascend with the rows
      then(row, (Values::load(own, slot_of[row]) * factor).plus(sum, inverse_degrees[row]));
    };
    const kernels::SparseRows graph = tensors_.graph.sparse();
    if (layer == last_) {
      for (Row row = rows.begin; row < rows.end; ++row) add_own(row, Values::filled(0));
    } else if (layer + 1 == last_) {
      sum_neighbours<Format>(graph, rows, SlottedLines{seed(gradient).slab(slab), slot_of},
                             add_own);
    } else {
      sum_neighbours<Format>(graph, rows, DirectLines{tensors_.layers[layer + 1].slab(slab)},
                             add_own);
    }
  }

  // Layers share one matrix where they can, which saves passes over memory.
  static bool has_own_gradient(const StepGradient& gradient, uint32_t layer) {
    return gradient.by_layer || (layer == 0 && has_gradient);
  }
  const SlabMatrix& own_gradient(const StepGradient& gradient, uint32_t layer) const {
    return has_own_gradient(gradient, layer) ? tensors_.layer_gradients[layer]
                                             : tensors_.final_gradient;
  }
  const SlabMatrix& seed(const StepGradient& gradient) const {
    const bool apart = tensors_.settings.mixed || has_gradient;
    return apart ? tensors_.seed : own_gradient(gradient, last_);
  }

  void add_pairs(size_t slab, const StepGradient& gradient, RowRange rows) const {
    const float* final = tensors_.final.slab(slab);
    float* sums = tensors_.final_gradient.slab(slab);
    const uint32_t* slot_of = gradient.slot_of.data();
    const std::span<const Row> users = gradient.users;
    const Row* positives = gradient.pairs[0].items.data();
    const Row* negatives = gradient.pairs[1].items.data();
    const float* positive_slopes = gradient.pairs[0].slopes.data();
    const float* negative_slopes = gradient.pairs[1].slopes.data();
    const size_t width = gradient.pairs[1].width;
    for (size_t n = 0; n < users.size(); ++n) {
      const size_t ahead = std::min(n + 8, users.size() - 1);
      for (const Row row : {users[ahead], positives[ahead], negatives[ahead * width]}) {
        __builtin_prefetch(final + row * Format::columns);
      }
      const Values user_values = Values::load(final, users[n]);
      Values pull = Values::filled(0);
      const auto add = [&](Row item, float slope) HWY_ATTR {
        pull = pull.plus(Values::load(final, item), slope);
        if (!rows.contains(item)) return;
        Values::load(sums, slot_of[item]).plus(user_values, slope).store(sums, slot_of[item]);
      };
      add(positives[n], positive_slopes[n]);
      for (size_t at = n * width; at < (n + 1) * width; ++at)
        add(negatives[at], negative_slopes[at]);
      if (!rows.contains(users[n])) continue;
      (Values::load(sums, slot_of[users[n]]) + pull).store(sums, slot_of[users[n]]);
    }
  }

  void add_rows(size_t slab, const StepGradient& gradient, const StepGradient::Rows& dense,
                RowRange rows) const {
    float* sums =
        (dense.layer == ANTIPODE_FINAL ? tensors_.final_gradient
                                       : tensors_.layer_gradients[static_cast<size_t>(dense.layer)])
            .slab(slab);
    for (size_t n = 0; n < dense.rows.size(); ++n) {
      Values::prefetch(
          dense.values.data() + std::min(n + 16, dense.rows.size() - 1) * tensors_.stride, slab);
      if (!rows.contains(dense.rows[n])) continue;
      const uint32_t slot = gradient.slot_of[dense.rows[n]];
      (Values::load(sums, slot) + Values::load(dense.values.data() + n * tensors_.stride, slab))
          .store(sums, slot);
    }
  }

  // From the part that all layers share to each layer's own part of the gradient, and the seed.
  HWY_INLINE void spread_over_layers(size_t slab, const StepGradient& gradient, Row row,
                                     uint32_t slot, const Values& shared) const {
    const float root = root_degrees_[row];
    const float scale = root * inverse_degrees_[row];
    Values top = shared;
    for (uint32_t layer = 0; gradient.by_layer && layer <= last_; ++layer) {
      float* own = tensors_.layer_gradients[layer].slab(slab);
      top = (shared * tensors_.layer_weights[layer]).plus(Values::load(own, slot), scale);
      top.store(own, slot);
    }
    if constexpr (has_gradient) {
      float* bottom = tensors_.layer_gradients[0].slab(slab);
      Values own =
          gradient.by_layer ? Values::load(bottom, slot) : shared * tensors_.layer_weights[0];
      if (last_ > 0) {
        const HookedLayer hooked = hooked_layer(slab, last_);
        const Values mean = Format::load(means_of(slab, last_), row);
        own = own.plus(hooked.slope_in_weight(row, mean, top), root);
        top = hooked.slope_in_product(row, mean, top);
      }
      own.store(bottom, slot);
    }
    if (&seed(gradient) == &tensors_.seed) Format::store(top, tensors_.seed.slab(slab), slot);
  }

  const Tensors& tensors_;
  const Own& hook_;
  uint32_t last_;
  float layer_share_;  // of the last layer in the final embedding
  const float* inverse_degrees_;
  const float* root_degrees_;
};

template <class Own>
SlabKernels* new_kernels(const Tensors& tensors, const Own& hook) {
  if (tensors.settings.mixed) return new Kernels<Half, Own>(tensors, hook);
  return new Kernels<Full, Own>(tensors, hook);
}

}  // namespace antipode::encoder::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

template <>
struct antipode::encoder::KernelsFor<HWY_TARGET> {
  template <class Own>
  static std::unique_ptr<const SlabKernels> make(const Tensors& tensors, const Own& hook) {
    return std::unique_ptr<const SlabKernels>(HWY_NAMESPACE::new_kernels(tensors, hook));
  }
};

#endif
