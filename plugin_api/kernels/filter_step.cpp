#include "kernels/filter_step.hpp"

#include "antipode/kernels/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/filter_step.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "antipode/kernels/sparse_product-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace antipode::kernels::HWY_NAMESPACE {

HWY_FLATTEN void step_items(const SortedGraph& graph, FilterStep step, const float* current,
                            float* previous) {
  const float* inverse_degrees = graph.inverse_degrees();
  const auto finish = [=](Row row, Full::Values sum) HWY_ATTR {
    (sum * (inverse_degrees[row] * step.product))
        .plus(Full::load(current, row), step.current)
        .plus(Full::load(previous, row), step.previous)
        .store(previous, row);
  };
  sum_neighbours<Full>(graph.sparse(), graph.items(), DirectLines{current}, finish);
}

}  // namespace antipode::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace antipode::kernels {

HWY_EXPORT(step_items);

void filter_step(const SortedGraph& graph, FilterStep step, float* current, float* previous) {
  neighbour_mean(graph, graph.users(), current, 0, current, current);
  HWY_DYNAMIC_DISPATCH(step_items)(graph, step, current, previous);
}

}  // namespace antipode::kernels
#endif
