#include "antipode/kernels/slab_matrix.hpp"

#include <sys/mman.h>

#include <new>

namespace antipode::kernels {

SlabMatrix::SlabMatrix(size_t slabs, size_t rows, size_t row_floats)
    // An odd number of rows keeps the slabs' copies of one row out of the same cache set.
    : row_floats_(row_floats), slab_floats_((rows | 1U) * row_floats) {
  constexpr size_t huge_page = size_t{2} << 20U;
  const size_t bytes = slabs * slab_floats_ * sizeof(float);
  size_t length = bytes + 2 * huge_page;
  void* start = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  mapping_.reset(start, [length](void* mapped) { munmap(mapped, length); });
  // Rows are read in random order, so small pages would miss the TLB at most reads.
  if (bytes >= huge_page / 8) madvise(start, length, MADV_HUGEPAGE);
  first_ = static_cast<float*>(std::align(huge_page, bytes, start, length));
}

}  // namespace antipode::kernels
