#include "antipode/encoder/graph_model.hpp"

#include <string>

#include "antipode/kernels/ranges.hpp"

namespace antipode::encoder {

GraphModel::GraphModel(const Setup& setup, const Propagation& propagation)
    : host_(setup.host()),
      graph_(setup.graph()),
      encoder_(setup, propagation),
      gradient_(encoder_.tensors().graph.rows()),
      objective_(setup, encoder_, gradient_),
      ranking_(setup) {
  const std::vector<float>& weights = encoder_.tensors().layer_weights;
  for (int32_t layer = 0; const float weight : weights) {
    if (weight > 0) shown_.push_back({layer, weight});
    ++layer;
  }
  const float mean =
      std::accumulate(weights.begin(), weights.end(), 0.0F) / static_cast<float>(shown_.size());
  for (ShownLayer& each : shown_) each.factor /= mean;
}

double GraphModel::loss(const Batch& batch, const Negatives& negatives) {
  encoder_.show(view_);
  ranking_.observe(batch, negatives);
  return objective_.evaluate(batch, negatives);
}

void GraphModel::update() {
  encoder_.descend(gradient_);
  view_ = 0;
}

void GraphModel::save(Scope scope, const Writer& writer) const {
  encoder_.save(scope, writer);
  ranking_.save(writer);
}

void GraphModel::load(Scope scope, const Reader& reader) {
  encoder_.load(scope, reader);
  ranking_.load(reader);
}

Shape GraphModel::shape() const {
  return {encoder_.tensors().settings.dim, static_cast<uint32_t>(shown_.size() - 1)};
}

GraphModel::ShownLayer GraphModel::shown(int32_t layer) const {
  if (layer == final_layer) return {final_layer, 1};
  if (static_cast<size_t>(layer) >= shown_.size())
    throw Error("the model has no layer " + std::to_string(layer));
  return shown_[layer];
}

std::vector<Row> GraphModel::wanted_rows(int32_t layer, std::span<const uint32_t> numbers,
                                         Node first, uint32_t count) {
  if (layer < final_layer || layer > static_cast<int32_t>(encoder_.tensors().settings.layers))
    throw Error("the encoder has no layer " + std::to_string(layer));
  encoder_.show(view_);
  encoder_.want_layer(layer);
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

void GraphModel::add_slopes(int32_t layer, std::span<const Node> nodes,
                            const Eigen::Ref<const Matrix>& slopes, float factor) {
  const size_t stride = encoder_.tensors().stride;
  Matrix padded(nodes.size(), stride);
  host_.parallel_ranges(nodes.size(), 256, [&](size_t begin, size_t end) {
    auto part = padded.middleRows(begin, end - begin);
    part.leftCols(slopes.cols()) = factor * slopes.middleRows(begin, end - begin);
    part.rightCols(stride - slopes.cols()).setZero();
  });
  gradient_.dense.push_back(
      {layer, wanted_rows(layer, nodes, 0, graph_.nodes()), std::move(padded)});
}

void GraphModel::add_gradient(int32_t layer, std::span<const Node> nodes,
                              const ConstMatrixMap& rows) {
  if (layer != final_layer || !normalises())
    return add_slopes(shown(layer).layer, nodes, rows, shown(layer).factor);
  DenseRows unit(nodes.size(), rows.cols());
  unit.values = rows_of(final_layer, nodes);
  unit.slopes = rows;
  kernels::for_ranges(host_, nodes.size(), 256, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) {
      unit.normalise(row);
      unit.undo_normalising(row);
    }
  });
  add_slopes(final_layer, nodes, unit.slopes);
}

void GraphModel::copy_rows(ShownLayer source, bool normalise, std::span<const Node> nodes,
                           MatrixMap rows) {
  const std::vector<Row> wanted = wanted_rows(source.layer, nodes, 0, graph_.nodes());
  encoder_.finish_wanted();
  host_.parallel_ranges(nodes.size(), 256, [&](size_t begin, size_t end) {
    Matrix padded(end - begin, encoder_.tensors().stride);
    encoder_.kernels().copy_rows(source.layer, std::span(wanted).subspan(begin, end - begin),
                                 padded.data());
    auto part = rows.middleRows(begin, end - begin);
    part = source.factor * padded.leftCols(rows.cols());
    if (!normalise) return;
    for (auto row : part.rowwise()) row *= kernels::inverse_length(row.squaredNorm());
  });
}

Matrix GraphModel::rows_of(int32_t layer, std::span<const Node> nodes) {
  Matrix rows(nodes.size(), shape().dim);
  copy_rows({layer, 1}, false, nodes, map_rows(rows.data(), rows.rows(), rows.cols()));
  return rows;
}

void GraphModel::gather(int32_t layer, std::span<const Node> nodes, MatrixMap rows) {
  copy_rows(shown(layer), layer == final_layer && normalises(), nodes, rows);
}

void GraphModel::score(int32_t layer, std::span<const User> users, std::span<const Item> items,
                       MatrixMap scores) {
  const ShownLayer source = shown(layer);
  const std::vector<Row> user_rows = wanted_rows(final_layer, users, 0, graph_.users());
  const std::vector<Row> item_rows =
      wanted_rows(source.layer, items, graph_.users(), graph_.items());
  const auto width = static_cast<size_t>(scores.cols());
  const Encoder::Dots dots{source.layer, user_rows, item_rows.data(), width, scores.data()};
  if (normalises()) {
    const bool both = layer == final_layer;
    const float* inverse = encoder_.finish_with_lengths(
        {dots}, {user_rows, {item_rows.data(), both ? items.size() : 0}});
    host_.parallel_ranges(users.size(), 256, [&](size_t begin, size_t end) {
      for (size_t n = begin; n < end; ++n) {
        for (size_t at = n * width; at < (n + 1) * width; ++at)
          scores.data()[at] *= inverse[user_rows[n]] * (both ? inverse[item_rows[at]] : 1);
      }
    });
  } else {
    encoder_.finish_wanted({&dots, 1});
  }
  if (source.factor != 1) scores *= source.factor;
}

}  // namespace antipode::encoder
