#include <gtest/gtest.h>

#include "antipode/kernels/simd.hpp"
#include "antipode/kernels/slab_matrix.hpp"
#include "antipode/matrix.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/instruction_sets.hpp"
#include "tests/fixtures/near.hpp"

namespace antipode::test {

TEST(Kernels, NeighbourMeanMatchesDenseAlgebra) {
  const host::Dataset dataset = synthetic_dataset(37, 53, 400);
  const Graph graph = dataset.graph();
  const kernels::SortedGraph sorted(graph);
  Eigen::MatrixXd walk = Eigen::MatrixXd::Zero(sorted.rows(), sorted.rows());
  for (User user = 0; user < graph.users(); ++user) {
    for (const Item item : graph.items_of(user)) {
      walk(sorted.row_of(user), sorted.row_of_item(item)) = 1.0 / graph.items_of(user).size();
      walk(sorted.row_of_item(item), sorted.row_of(user)) = 1.0 / graph.users_of(item).size();
    }
  }
  Matrix source = Matrix::Random(sorted.rows(), kernels::line_floats);
  source.row(sorted.users().end - 1).setZero();
  source.row(sorted.items().end - 1).setZero();
  const Matrix addend = Matrix::Random(sorted.rows(), kernels::line_floats);
  on_each_instruction_set([&] {
    Matrix out = Matrix::Zero(sorted.rows(), kernels::line_floats);
    for (const kernels::RowRange rows : {kernels::RowRange{0, 12}, {12, sorted.rows()}}) {
      kernels::neighbour_mean(sorted, rows, source.data(), 0.5, addend.data(), out.data());
    }
    EXPECT_TRUE(
        near(out.cast<double>(), walk * source.cast<double>() + 0.5 * addend.cast<double>(), 1e-6));
  });
}

TEST(Kernels, MultiplyMatchesDenseAlgebra) {
  on_each_instruction_set([] {
    for (const auto& [rows, depth, columns] :
         {std::array<size_t, 3>{1, 1, 32}, {5, 7, 32}, {6, 64, 96}, {13, 51, 64}, {7, 201, 32}}) {
      const Matrix left = Matrix::Random(rows, depth);
      const Matrix transposed = left.transpose();
      const Matrix right = Matrix::Random(depth, columns);
      const Eigen::MatrixXd expected =
          Eigen::MatrixXd(left.cast<double>()) * Eigen::MatrixXd(right.cast<double>());
      Matrix out(rows, columns);
      kernels::multiply({left.data(), depth, 1, right.data(), columns, out.data(), columns, rows,
                         depth, columns});
      EXPECT_TRUE(near(out.cast<double>(), expected, 1e-5));
      out.setZero();
      kernels::multiply({transposed.data(), 1, rows, right.data(), columns, out.data(), columns,
                         rows, depth, columns});
      EXPECT_TRUE(near(out.cast<double>(), expected, 1e-5));
    }
  });
}

TEST(Kernels, PlacesNotBelowTakesTiesAndNan) {
  on_each_instruction_set([] {
    for (const float stop : {1.0F, 2.0F, NAN}) {
      for (uint32_t place = 1; place < 137; ++place) {
        std::vector<float> values(137, 0.5F);
        values[0] = values[place] = stop;
        std::vector<uint32_t> places(values.size());
        places.resize(kernels::places_not_below(values, 1, places.data()));
        EXPECT_EQ(places, (std::vector{0U, place}));
      }
    }
  });
}

TEST(Kernels, BoundOfGreatestIsSafeAndClose) {
  on_each_instruction_set([] {
    for (const size_t size : {127, 128, 131, 1024, 3001}) {
      const Eigen::ArrayXf values = Eigen::ArrayXf::Random(size);
      for (const size_t count : {1, 20, 127, 128, 129}) {
        const float bound = kernels::bound_of_greatest({values.data(), size}, count);
        const auto reached = static_cast<size_t>((values >= bound).count());
        EXPECT_GE(reached, std::min(count, size));
        EXPECT_TRUE(size < 128 || count != 20 || reached < 40) << reached;
      }
    }
  });
}

TEST(Kernels, PartitionCoversTheRowsEvenly) {
  const host::Dataset dataset = synthetic_dataset(3000, 4000, 60000);
  const kernels::SortedGraph sorted(dataset.graph());
  for (const size_t parts : {1, 3, 4, 16}) {
    kernels::Row next = 0;
    for (const kernels::RowRange rows : sorted.partition(parts)) {
      EXPECT_EQ(std::exchange(next, rows.end), rows.begin);
      EXPECT_LT(sorted.work(rows) * parts, 1.05 * sorted.work({0, sorted.rows()}));
    }
    EXPECT_EQ(next, sorted.rows());
  }
}

}  // namespace antipode::test
