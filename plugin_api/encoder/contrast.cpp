#include "antipode/encoder/contrast.hpp"

#include "antipode/encoder/row_set.hpp"
#include "antipode/kernels/loss_terms.hpp"
#include "antipode/kernels/ranges.hpp"

namespace antipode::encoder {

Parameter Contrast::weight(double initial) {
  return Parameter::real("contrast", initial, "Weight of the contrastive loss")
      .within(0, 1000)
      .usually_logarithmic(0.005, 1);
}

Parameter Contrast::temperature(double initial) {
  return Parameter::real("contrast_temperature", initial, "Divides the contrast's cosines")
      .within(0.025, 1000)
      .usually(0.1, 0.5);
}

Contrast::Contrast(const Setup& setup)
    : host_(setup.host()),
      graph_(setup.graph()),
      weight_(setup.real<float>("contrast")),
      temperature_(setup.real<float>("contrast_temperature")),
      products_(host_) {}

const std::vector<Node>& Contrast::nodes_of(const Batch& batch) {
  nodes_.clear();
  for (const Item item : batch.positives) nodes_.push_back(graph_.node_of(item));
  RowSet members(graph_.nodes());
  members.insert(batch.users);
  members.insert(nodes_);
  members.take_new(nodes_);
  return nodes_;
}

double Contrast::loss(Matrix& first, Matrix& second) {
  const auto users = std::ranges::lower_bound(nodes_, graph_.users()) - nodes_.begin();
  const auto items = first.rows() - users;
  const double of_users = loss_of_side(first.topRows(users), second.topRows(users));
  return of_users + loss_of_side(first.bottomRows(items), second.bottomRows(items));
}

double Contrast::loss_of_side(Eigen::Ref<Matrix> first, Eigen::Ref<Matrix> second) {
  const size_t count = first.rows();
  const size_t dim = first.cols();
  const size_t stride = kernels::padded_columns(dim);
  std::array views{kernels::DenseRows(count, stride), kernels::DenseRows(count, stride)};
  const auto for_each_row = [&](auto visit) {
    kernels::for_ranges(host_, count, 128, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) {
        visit(views[0], first, row);
        visit(views[1], second, row);
      }
    });
  };
  for_each_row([&](kernels::DenseRows& view, const Eigen::Ref<Matrix>& given, size_t row) {
    view.values.row(row).head(dim) = given.row(row);
    view.values.row(row).tail(stride - dim).setZero();
    view.slopes.row(row).setZero();
    view.normalise(row);
  });
  const float share = weight_ / static_cast<float>(count);

  const double sum = products_.evaluate(
      views[0], views[1], dim, [&](size_t row, std::span<float> cosines, std::vector<float>&) {
        const float own = cosines[row];
        const float terms = kernels::cosine_exponentials(cosines, temperature_);
        cosines[row] -= terms;
        kernels::scale(cosines, share / (temperature_ * terms));
        return std::log(terms) + (1.0 - own) / temperature_;
      });
  for_each_row([&](kernels::DenseRows& view, Eigen::Ref<Matrix>& given, size_t row) {
    view.undo_normalising(row);
    given.row(row) = view.slopes.row(row).head(dim);
  });
  return sum * share;
}

}  // namespace antipode::encoder
