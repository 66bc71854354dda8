#include "plugins/samplers/dens/affine_map.hpp"

#include <cmath>

#include "antipode/kernels/simd.hpp"

namespace antipode::dens {
namespace {

// `left` times as many rows of `right` as it has columns.
template <class Left>
void multiply(const Left& left, const Rows& right, Matrix& out) {
  const auto size = [](Eigen::Index value) { return static_cast<size_t>(value); };
  kernels::multiply({left.data(), size(left.rowStride()), size(left.colStride()), right.data(),
                     size(right.rowStride()), out.data(), size(out.cols()), size(left.rows()),
                     size(left.cols()), size(right.cols())});
}

}  // namespace

AffineMap::AffineMap(size_t dim, Random random)
    : weights_(Matrix::Zero(kernels::padded_columns(dim) + 1, kernels::padded_columns(dim))),
      first_moment_(weights_),
      second_moment_(weights_) {
  for (size_t row = 0; row <= dim; ++row) {
    for (float& weight : weights_.row(row < dim ? row : weights_.cols()).head(dim))
      weight = static_cast<float>((2 * random.uniform() - 1) / std::sqrt(dim));
  }
  transpose();
}

Matrix AffineMap::apply(const Rows& inputs) const {
  Matrix outputs(inputs.rows(), inputs.cols());
  multiply(inputs, weights_, outputs);
  outputs.rowwise() += weights_.row(weights_.cols());
  return outputs;
}

Matrix AffineMap::input_gradient(const Rows& of_outputs) const {
  Matrix of_inputs(of_outputs.rows(), of_outputs.cols());
  multiply(of_outputs, transposed_, of_inputs);
  return of_inputs;
}

Matrix AffineMap::weight_gradient(const Rows& inputs, const Rows& of_outputs) {
  Matrix gradient(inputs.cols() + 1, inputs.cols());
  multiply(inputs.transpose(), of_outputs, gradient);
  auto of_bias = gradient.row(inputs.cols()).setZero();
  for (const auto& row : of_outputs.rowwise()) of_bias += row;
  return gradient;
}

// Kingma and Ba 2015, with their constants.
void AffineMap::descend(const Matrix& gradient, float learning_rate) {
  const auto steps = static_cast<double>(++steps_);
  const auto first_scale = static_cast<float>(1 / (1 - std::pow(0.9, steps)));
  const auto second_scale = static_cast<float>(1 / (1 - std::pow(0.999, steps)));
  first_moment_ = 0.9F * first_moment_ + 0.1F * gradient;
  second_moment_ = 0.999F * second_moment_ + 0.001F * gradient.cwiseAbs2();
  // Eigen's own square root is an estimate, which differs between makes of processor.
  const auto roots =
      (second_scale * second_moment_).unaryExpr([](float x) { return std::sqrt(x); });
  weights_.array() -= learning_rate * first_scale * first_moment_.array() / (roots.array() + 1e-8F);
  transpose();
}

void AffineMap::transpose() { transposed_ = weights_.topRows(weights_.cols()).transpose(); }

void AffineMap::save(const Writer& writer) const {
  writer.write(steps_);
  for (const Matrix* part : {&weights_, &first_moment_, &second_moment_})
    writer.write_all(values_of(*part));
}

void AffineMap::load(const Reader& reader) {
  steps_ = reader.read<uint64_t>();
  for (Matrix* part : {&weights_, &first_moment_, &second_moment_})
    reader.read_all(values_of(*part));
  transpose();
}

}  // namespace antipode::dens
