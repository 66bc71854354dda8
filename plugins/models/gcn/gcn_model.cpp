#include "plugins/models/gcn/gcn_model.hpp"

#include <string>

namespace antipode::gcn {

GcnModel::GcnModel(const Setup& setup, Propagation propagation)
    : host_(setup.host()),
      graph_(setup.graph()),
      encoder_(setup, Settings(setup, propagation)),
      gradient_(encoder_.tensors().graph.rows()),
      objective_(setup, encoder_, gradient_) {}

Shape GcnModel::shape() const {
  return {encoder_.tensors().settings.dim, encoder_.tensors().settings.layers};
}

void GcnModel::want_layer(int32_t layer) {
  if (layer < final_layer || layer > static_cast<int32_t>(shape().layers)) {
    throw Error("the model has no layer " + std::to_string(layer));
  }
  encoder_.want_layer(layer);
}

std::vector<Row> GcnModel::wanted_rows(std::span<const uint32_t> numbers, Node first,
                                       uint32_t count) {
  std::vector<Row> rows(numbers.size());
  std::ranges::transform(numbers, rows.begin(), [&](uint32_t number) {
    if (number >= count) {
      throw Error("the model was asked for number " + std::to_string(number) + " of " +
                  std::to_string(count));
    }
    return encoder_.tensors().graph.row_of(first + number);
  });
  encoder_.want(rows);
  return rows;
}

void GcnModel::add_gradient(int32_t layer, std::span<const Node> nodes,
                            const ConstMatrixMap& rows) {
  want_layer(layer);
  const size_t stride = encoder_.tensors().stride;
  Matrix padded(nodes.size(), stride);
  host_.parallel_ranges(nodes.size(), 256, [&](size_t begin, size_t end) {
    auto part = padded.middleRows(begin, end - begin);
    part.leftCols(rows.cols()) = rows.middleRows(begin, end - begin);
    part.rightCols(stride - rows.cols()).setZero();
  });
  gradient_.dense.push_back({layer, wanted_rows(nodes, 0, graph_.nodes()), std::move(padded)});
}

void GcnModel::gather(int32_t layer, std::span<const Node> nodes, MatrixMap rows) {
  want_layer(layer);
  const std::vector<Row> wanted = wanted_rows(nodes, 0, graph_.nodes());
  encoder_.finish_wanted();
  host_.parallel_ranges(nodes.size(), 256, [&](size_t begin, size_t end) {
    Matrix padded(end - begin, encoder_.tensors().stride);
    encoder_.kernels().copy_rows(layer, std::span(wanted).subspan(begin, end - begin),
                                 padded.data());
    rows.middleRows(begin, end - begin) = padded.leftCols(rows.cols());
  });
}

void GcnModel::score(int32_t layer, std::span<const User> users, std::span<const Item> items,
                     MatrixMap scores) {
  want_layer(layer);
  const std::vector<Row> user_rows = wanted_rows(users, 0, graph_.users());
  const std::vector<Row> item_rows = wanted_rows(items, graph_.users(), graph_.items());
  encoder_.finish_wanted(
      {{{layer, user_rows, item_rows.data(), static_cast<size_t>(scores.cols()), scores.data()}}});
}

}  // namespace antipode::gcn
