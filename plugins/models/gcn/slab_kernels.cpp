#include "plugins/models/gcn/slab_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/models/gcn/slab_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "antipode/kernels/columns-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace antipode::gcn::HWY_NAMESPACE {

using kernels::HWY_NAMESPACE::Full;
using kernels::HWY_NAMESPACE::Half;
using kernels::HWY_NAMESPACE::sum_neighbours;

// With gates, Z(l) = W ⊙ M(l), where W is the true weights and M(l) the mean of Z(l-1). If Y(l) is
// the gradient at layer l, the layer below gets the mean of W ⊙ Y(l), and W itself gets the sum of
// Y(l) ⊙ M(l) over the layers, which the backward pass builds in the place of M.
template <class Format>
class Kernels final : public SlabKernels {
  using Values = typename Format::Values;

 public:
  explicit Kernels(const Tensors& tensors)
      : tensors_(tensors),
        last_(tensors.settings.layers),
        inverse_degrees_(tensors.graph.inverse_degrees()),
        root_degrees_(tensors.graph.root_degrees()) {}

  void propagate(size_t slab, uint32_t layer, RowRange rows) const override {
    if (layer > 0) {
      next_layer(slab, layer, rows, [](Row, const Values&) HWY_ATTR {});
    } else if (tensors_.settings.mixed) {
      for (Row row = rows.begin; row < rows.end; ++row) {
        Format::store(Values::load(tensors_.weights.slab(slab), row), tensors_.layers[0].slab(slab),
                      row);
      }
    }
  }

  void finish(size_t slab, std::span<const Row> rows) const override {
    const float* weights = tensors_.weights.slab(slab);
    float* final = tensors_.final.slab(slab);
    const float share = 1.0F / static_cast<float>(last_ + 1);
    const auto pool = [&](Row row, Values sum) HWY_ATTR {
      sum = sum + Values::load(weights, row);
      for (uint32_t layer = 1; layer < last_; ++layer) {
        sum = sum + Format::load(tensors_.layers[layer].slab(slab), row);
      }
      (sum * (root_degrees_[row] * share)).store(final, row);
    };
    if (last_ > 0) return next_layer(slab, last_, rows, pool);
    for (const Row row : rows) pool(row, Values::filled(0));
  }

  void collect(size_t slab, const StepGradient& gradient, RowRange rows) const override {
    const RowRange places = places_within(gradient.slot_rows, rows);
    const auto clear = [&](const SlabMatrix& sums) {
      std::fill(sums.row(slab, places.begin + 1), sums.row(slab, places.end + 1), 0.0F);
    };
    clear(tensors_.final_gradient);
    for (uint32_t layer = 0; layer <= (gradient.by_layer ? last_ : 0); ++layer) {
      clear(tensors_.layer_gradients[layer]);
    }
    for (const StepGradient::Pairs& pairs : gradient.pairs) add_pairs(slab, gradient, pairs, rows);
    for (const StepGradient::Rows& dense : gradient.dense) add_rows(slab, gradient, dense, rows);
    for (Row place = places.begin; place < places.end; ++place) {
      spread_over_layers(slab, gradient, gradient.slot_rows[place], place + 1);
    }
  }

  void propagate_back(size_t slab, uint32_t layer, const StepGradient& gradient,
                      const kernels::SparseRows& edges, RowRange rows) const override {
    const float* weights = tensors_.weights.slab(slab);
    float* out = tensors_.layers[layer].slab(slab);
    float* means = means_of(slab, layer);
    const float* carried = layer + 1 < last_ ? means_of(slab, layer + 1) : nullptr;
    const float* root_degrees = root_degrees_;
    layer_gradient(slab, layer, gradient, edges, rows, [=](Row row, Values slope) HWY_ATTR {
      if (means != nullptr) {
        const Values gate_slope = slope * Format::load(means, row);
        Format::store(carried == nullptr ? gate_slope : gate_slope + Format::load(carried, row),
                      means, row);
        slope = slope * Values::load(weights, row) * root_degrees[row];
      }
      Format::store(slope, out, row);
    });
  }

  void descend(size_t slab, const AdamStep& adam, const StepGradient& gradient,
               const kernels::SparseRows& edges, RowRange rows) const override {
    float* weights = tensors_.weights.slab(slab);
    float* firsts = tensors_.first_moment.slab(slab);
    float* seconds = tensors_.second_moment.slab(slab);
    const float* carried = last_ > 1 ? means_of(slab, 1) : nullptr;
    const float* root_degrees = root_degrees_;
    const float* inverse_degrees = inverse_degrees_;
    layer_gradient(slab, 0, gradient, edges, rows, [=](Row row, Values slope) HWY_ATTR {
      const float root = root_degrees[row];
      if (carried != nullptr) slope = slope.plus(Format::load(carried, row), root);
      slope = slope * root;
      const Values first = (slope * static_cast<float>(1 - AdamStep::first_decay))
                               .plus(Values::load(firsts, row), float{AdamStep::first_decay});
      const Values second = (slope * slope * static_cast<float>(1 - AdamStep::second_decay))
                                .plus(Values::load(seconds, row), float{AdamStep::second_decay});
      first.store(firsts, row);
      second.store(seconds, row);
      const Values spread =
          Values::filled(AdamStep::epsilon).plus(second.root(), adam.second_correction);
      Values::load(weights, row)
          .plus(first / spread, -adam.size * root * inverse_degrees[row])
          .store(weights, row);
    });
  }

  void copy_rows(int32_t layer, std::span<const Row> rows, float* out) const override {
    reading(layer, [&](auto stored, auto scale) HWY_ATTR {
      for (const Row row : rows) {
        for (size_t slab = 0; slab < tensors_.slabs; ++slab) {
          (stored(slab, row) * scale(row)).store(out, slab);
        }
        out += tensors_.stride;
      }
    });
  }

  void squared_norms(int32_t layer, std::span<const Row> rows, float* out) const override {
    reading(layer, [&](auto stored, auto scale) HWY_ATTR {
      for (const Row row : rows) {
        Values sum = Values::filled(0);
        for (size_t slab = 0; slab < tensors_.slabs; ++slab) {
          sum = sum.plus(stored(slab, row), stored(slab, row));
        }
        *out++ = sum.sum() * scale(row) * scale(row);
      }
    });
  }

  void dot_products(int32_t layer, std::span<const Row> users, const Row* items, size_t width,
                    float* out) const override {
    reading(layer, [&](auto stored, auto scale) HWY_ATTR {
      for (const Row user : users) {
        for (const Row* end = items + width; items != end; ++items) {
          Values sum = Values::filled(0);
          for (size_t slab = 0; slab < tensors_.slabs; ++slab) {
            sum = sum.plus(Values::load(tensors_.final.slab(slab), user), stored(slab, *items));
          }
          *out++ = sum.sum() * scale(*items);
        }
      }
    });
  }

 private:
  float* means_of(size_t slab, uint32_t layer) const {
    return tensors_.settings.gated ? tensors_.means[layer].slab(slab) : nullptr;
  }

  // Calls read(stored, scale), where stored(slab, row) * scale(row) is the layer's true value.
  template <class Read>
  HWY_INLINE void reading(int32_t layer, Read read) const {
    const auto scale = [&](Row row) { return layer == ANTIPODE_FINAL ? 1.0F : root_degrees_[row]; };
    if (layer > 0) {
      const SlabMatrix& lines = tensors_.layers[static_cast<size_t>(layer)];
      read([&](size_t slab, Row row) HWY_ATTR { return Format::load(lines.slab(slab), row); },
           scale);
    } else {
      const SlabMatrix& whole = layer == 0 ? tensors_.weights : tensors_.final;
      read([&](size_t slab, Row row) HWY_ATTR { return Values::load(whole.slab(slab), row); },
           scale);
    }
  }

  template <class Rows, class Then>
  HWY_INLINE void next_layer(size_t slab, uint32_t layer, Rows rows, Then then) const {
    const float* weights = tensors_.weights.slab(slab);
    float* out = tensors_.layers[layer].slab(slab);
    float* means = means_of(slab, layer);
    const float* root_degrees = root_degrees_;
    const float* inverse_degrees = inverse_degrees_;
    sum_neighbours<Format>(tensors_.graph.sparse(), rows, tensors_.layers[layer - 1].slab(slab),
                           [=](Row row, Values sum) HWY_ATTR {
                             Values value = sum * inverse_degrees[row];
                             if (means != nullptr) {
                               Format::store(value, means, row);
                               value = value * Values::load(weights, row) * root_degrees[row];
                             }
                             Format::store(value, out, row);
                             then(row, value);
                           });
  }

  // Horner's rule: a layer's gradient is its own part, plus the product with the one above.
  template <class Then>
  HWY_INLINE void layer_gradient(size_t slab, uint32_t layer, const StepGradient& gradient,
                                 const kernels::SparseRows& edges, RowRange rows, Then then) const {
    const float* above =
        (layer + 1 >= last_ ? tensors_.seed : tensors_.layers[layer + 1]).slab(slab);
    const float* own = own_gradient(gradient, layer).slab(slab);
    const uint32_t* slot_of = gradient.slot_of.data();
    const float* inverse_degrees = inverse_degrees_;
    sum_neighbours<Format>(edges, rows, above, [=](Row row, Values sum) HWY_ATTR {
      then(row, Values::load(own, slot_of[row]).plus(sum, inverse_degrees[row]));
    });
  }

  const SlabMatrix& own_gradient(const StepGradient& gradient, uint32_t layer) const {
    return layer == 0 || gradient.by_layer ? tensors_.layer_gradients[layer]
                                           : tensors_.final_gradient;
  }

  void add_pairs(size_t slab, const StepGradient& gradient, const StepGradient::Pairs& pairs,
                 RowRange rows) const {
    const float* final = tensors_.final.slab(slab);
    float* sums = tensors_.final_gradient.slab(slab);
    const uint32_t* slot_of = gradient.slot_of.data();
    const auto add = [&](Row row, Row other, float slope) HWY_ATTR {
      if (!rows.contains(row)) return;
      const uint32_t slot = slot_of[row];
      Values::load(sums, slot).plus(Values::load(final, other), slope).store(sums, slot);
    };
    const Row* item = pairs.items.data();
    const float* slope = pairs.slopes.data();
    for (const Row user : gradient.users) {
      for (const Row* end = item + pairs.width; item != end; ++item, ++slope) {
        add(user, *item, *slope);
        add(*item, user, *slope);
      }
    }
  }

  void add_rows(size_t slab, const StepGradient& gradient, const StepGradient::Rows& dense,
                RowRange rows) const {
    float* sums =
        (dense.layer == ANTIPODE_FINAL ? tensors_.final_gradient
                                       : tensors_.layer_gradients[static_cast<size_t>(dense.layer)])
            .slab(slab);
    for (size_t n = 0; n < dense.rows.size(); ++n) {
      if (!rows.contains(dense.rows[n])) continue;
      const uint32_t slot = gradient.slot_of[dense.rows[n]];
      (Values::load(sums, slot) + Values::load(&dense.values[n * tensors_.stride], slab))
          .store(sums, slot);
    }
  }

  // Turns a slot's sums into each layer's own part of the gradient, and the seed.
  HWY_INLINE void spread_over_layers(size_t slab, const StepGradient& gradient, Row row,
                                     uint32_t slot) const {
    const float root = root_degrees_[row];
    const float scale = root * inverse_degrees_[row];
    const Values weights = Values::load(tensors_.weights.slab(slab), row);
    const Values shared =
        Values::load(tensors_.final_gradient.slab(slab), slot)
            .plus(Values::load(tensors_.final.slab(slab), row), gradient.radial[row]) *
        (scale / static_cast<float>(last_ + 1));
    shared.store(tensors_.final_gradient.slab(slab), slot);

    Values top = shared;
    for (uint32_t layer = 1; gradient.by_layer && layer <= last_; ++layer) {
      float* own = tensors_.layer_gradients[layer].slab(slab);
      top = shared.plus(Values::load(own, slot), scale);
      top.store(own, slot);
    }
    float* own = tensors_.layer_gradients[0].slab(slab);
    Values bottom =
        shared.plus(Values::load(own, slot), scale).plus(weights, gradient.penalty[row]);
    if (tensors_.settings.gated && last_ > 0) {
      bottom = bottom.plus(top * Format::load(means_of(slab, last_), row), root);
      top = top * weights * root;
    }
    bottom.store(own, slot);
    Format::store(top, tensors_.seed.slab(slab), slot);
  }

  const Tensors& tensors_;
  uint32_t last_;
  const float* inverse_degrees_;
  const float* root_degrees_;
};

SlabKernels* new_kernels(const Tensors& tensors) {
  if (tensors.settings.mixed) return new Kernels<Half>(tensors);
  return new Kernels<Full>(tensors);
}

}  // namespace antipode::gcn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace antipode::gcn {

HWY_EXPORT(new_kernels);

std::unique_ptr<const SlabKernels> make_slab_kernels(const Tensors& tensors) {
  return std::unique_ptr<const SlabKernels>(HWY_DYNAMIC_DISPATCH(new_kernels)(tensors));
}

}  // namespace antipode::gcn
#endif
