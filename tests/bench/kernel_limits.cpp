// kernel_limits [TRAIN.txt ...] sets the hot kernels against what one core can read and compute,
// and shows how evenly each graph's rows divide among threads.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <functional>

#include "antipode/kernels/simd.hpp"
#include "antipode/kernels/slab_matrix.hpp"
#include "antipode/matrix.hpp"
#include "host/system/files.hpp"
#include "host/system/stopwatch.hpp"
#include "tests/fixtures/datasets.hpp"

namespace antipode {
namespace {

// The best of many tries, since a neighbour on the machine can only add to the time.
double least_nanoseconds(const std::function<void()>& work) {
  double least = 1e18;
  for (double spent = 0; spent < 2e8;) {
    host::Stopwatch clock;
    work();
    const double time = 1e9 * clock.lap();
    least = std::min(least, time);
    spent += time;
  }
  return least;
}

kernels::SlabMatrix ones(size_t rows) {
  kernels::SlabMatrix matrix(1, rows);
  std::fill(matrix.row(0, 0), matrix.row(0, rows), 1.0F);
  return matrix;
}

void time_reading() {
  for (const size_t kilobytes : {256, 4096, 524288}) {
    const size_t lines = kilobytes * 16;
    const kernels::SlabMatrix matrix = ones(lines);
    const void* volatile found = nullptr;
    const double time =
        least_nanoseconds([&] { found = std::memchr(matrix.slab(0), 1, 64 * lines); });
    fmt::print("reading {} kB in order: {:.2f} ns a line\n", kilobytes,
               time / static_cast<double>(lines));
  }
}

void time_arithmetic() {
  constexpr int cycles = 1'000'000;
  const double cycle =
      least_nanoseconds([] {
        uint64_t sum = 1;
        for (int n = 0; n < cycles; n += 8) {
#pragma GCC unroll 8
          for (int step = 0; step < 8; ++step) {
            sum += sum;
            asm volatile("" : "+r"(sum));  // each addition waits one cycle for the last
          }
        }
      }) /
      cycles;
  const Matrix left = Matrix::Ones(96, 64);
  const Matrix right = Matrix::Ones(64, 272);
  Matrix out(96, 272);
  const double time = least_nanoseconds([&] {
    kernels::multiply({left.data(), 64, 1, right.data(), 272, out.data(), 272, 96, 64, 256});
  });
  fmt::print("dense product: {:.1f} operations a cycle, at {:.2f} GHz\n",
             2 * 96 * 64 * 256 * cycle / time, 1 / cycle);
}

void time_graph(const std::string& path) {
  const host::Dataset dataset = test::adjacency_dataset(host::read_file(path));
  const kernels::SortedGraph sorted(dataset.graph());
  const kernels::SlabMatrix source = ones(sorted.rows());
  const kernels::SlabMatrix out = ones(sorted.rows());
  const auto time = [&](kernels::RowRange rows) {
    return least_nanoseconds([&] {
      kernels::neighbour_mean(sorted, rows, source.slab(0), 0, out.slab(0), out.slab(0));
    });
  };
  const auto edges = 2 * static_cast<double>(dataset.graph().pairs());
  fmt::print("{}\n  sparse product: {:.2f} ns an edge\n", path, time({0, sorted.rows()}) / edges);
  for (const size_t parts : {4, 16}) {
    Eigen::ArrayXd work(parts);
    Eigen::ArrayXd times(parts);
    Eigen::Index n = 0;
    for (const kernels::RowRange rows : sorted.partition(parts)) {
      work(n) = static_cast<double>(sorted.work(rows));
      times(n++) = time(rows);
    }
    fmt::print(
        "  {} parts: the greatest has {:.3f} times the mean work, and {:.2f} times the mean time\n",
        parts, work.maxCoeff() / work.mean(), times.maxCoeff() / times.mean());
  }
}

}  // namespace
}  // namespace antipode

int main(int count, char** arguments) {
  antipode::time_reading();
  antipode::time_arithmetic();
  for (const char* path : std::span(arguments, count).subspan(1)) antipode::time_graph(path);
}
