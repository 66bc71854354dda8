#include "antipode/encoder/encoder.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "antipode/kernels/dense_rows.hpp"
#include "antipode/kernels/instruction_set.hpp"

namespace antipode::encoder {

namespace {

std::vector<float> layer_weights(const Setup& setup, const Propagation& propagation) {
  const auto last = setup.integer<uint32_t>("layers");
  std::vector<float> weights;
  for (uint32_t layer = 0; layer <= last; ++layer) {
    weights.push_back(
        static_cast<float>(propagation.layer_weight(layer) / propagation.layer_weight(last)));
    if (!(weights.back() >= 0 && std::isfinite(weights.back())))
      throw Error("no layer's weight may be negative, nor the last one's zero");
  }
  return weights;
}

}  // namespace

Encoder::Encoder(const Setup& setup, const Propagation& propagation)
    : host_(setup.host()),
      hook_(propagation.hook),
      first_view_(propagation.first_view),
      tensors_(setup.graph(), Settings(setup), layer_weights(setup, propagation),
               hook_->has_gradient()),
      kernels_(hook_->make_kernels(tensors_)),
      // The fewest parts that give each thread the same number of them.
      parts_(tensors_.graph.partition(host_.threads() / std::gcd(host_.threads(), tensors_.slabs))),
      wanted_(tensors_.graph.rows()) {
  const Settings& settings = tensors_.settings;
  const Stream stream = host_.stream("weights");
  host_.parallel_ranges(tensors_.graph.nodes(), 1024, [&](size_t begin, size_t end) {
    for (auto node = static_cast<Node>(begin); node < end; ++node) {
      Random random = stream.at(node);
      const float root = tensors_.graph.root_degrees()[tensors_.graph.row_of(node)];
      for (size_t column = 0; column < settings.dim; ++column) {
        entry(tensors_.weights, node, column) =
            static_cast<float>(random.normal() * settings.init_std / root);
      }
    }
  });
  propagate_new_weights();
}

float& Encoder::entry(const SlabMatrix& matrix, Node node, size_t column) const {
  const size_t width = tensors_.slab_columns;
  return matrix.row(column / width, tensors_.graph.row_of(node))[column % width];
}

void Encoder::run(const std::vector<Stage>& stages) const {
  // A thread with whole slabs waits for no other between the stages.
  const size_t together = parts_.size() == 1 ? stages.size() : 1;
  for (size_t first = 0; first < stages.size(); first += together) {
    host_.parallel_for(tensors_.slabs * parts_.size(), [&](size_t task) {
      const kernels::FlushDenormals flush;
      for (const Stage& stage : std::span(stages).subspan(first, together)) {
        stage(task / parts_.size(), task % parts_.size());
      }
    });
  }
}

void Encoder::run_then_propagate(Stage first, std::vector<Product> products, bool finish_all) {
  for (uint32_t layer = 1; layer < tensors_.settings.layers; ++layer) {
    products.emplace_back(
        [this, layer](size_t slab, RowRange rows) { kernels_->propagate(slab, layer, rows); });
  }
  std::vector<Stage> stages{std::move(first)};
  if (parts_.size() <= 2 && !hook_->has_gradient()) {
    // The graph is bipartite, so the products form two chains that alternate between the sides and
    // never meet: a chain is on the same side of a layer backward as forward. Along one, each
    // product reads what is still in the cache. A hook's gradient would link the two.
    stages.emplace_back([&](size_t slab, size_t part) {
      const std::array sides{tensors_.graph.users(), tensors_.graph.items()};
      for (size_t chain = part; chain < 2; chain += parts_.size()) {
        for (size_t n = 0; n < products.size(); ++n) products[n](slab, sides[(chain + n + 1) % 2]);
      }
    });
  } else {
    for (const Product& product : products) {
      stages.emplace_back([&](size_t slab, size_t part) { product(slab, parts_[part]); });
    }
  }
  if (finish_all) {
    stages.emplace_back([this](size_t slab, size_t part) {
      kernels_->finish(slab, parts_[part], keeps_last_layer_);
    });
  }
  run(stages);
  wanted_.clear();
  all_finished_ = finish_all;
}

void Encoder::prepare_view(uint32_t view) {
  view_ = view;
  hook_->prepare({host_, tensors_, steps_, view});
}

void Encoder::show(uint32_t view) {
  if (view == view_) return;
  prepare_view(view);
  run_then_propagate([](size_t, size_t) {}, {}, false);
}

void Encoder::propagate_new_weights() {
  prepare_view(0);
  run_then_propagate(
      [this](size_t slab, size_t part) { kernels_->narrow_weights(slab, parts_[part]); }, {},
      false);
}

// A row on its own costs about twice what it does among all.
bool Encoder::is_most_of_the_work(std::span<const Row> rows) const {
  uint64_t work = 0;
  for (const Row row : rows) work += tensors_.graph.work(row);
  return 2 * work > tensors_.graph.work({0, tensors_.graph.rows()});
}

void Encoder::want_layer(int32_t layer) {
  if (layer != static_cast<int32_t>(tensors_.settings.layers) || keeps_last_layer_) return;
  keeps_last_layer_ = true;
  wanted_.report_again();
  all_finished_ = false;
}

std::vector<Encoder::Stage> Encoder::finishing_stages() {
  if (all_finished_) return {};
  wanted_.take_new(unfinished_);
  if (unfinished_.empty()) return {};
  all_finished_ = is_most_of_the_work(unfinished_);
  return {[this](size_t slab, size_t part) {
    if (all_finished_) return kernels_->finish(slab, parts_[part], keeps_last_layer_);
    const RowRange places = places_within(unfinished_, parts_[part]);
    kernels_->finish(slab, std::span(unfinished_).subspan(places.begin, places.size()),
                     keeps_last_layer_);
  }};
}

void Encoder::finish_wanted(std::span<const Dots> products) {
  size_t count = 0;
  for (const Dots& dots : products) count += dots.users.size() * dots.width;
  partial_dots_.resize(tensors_.slabs * count);

  std::vector<Stage> stages = finishing_stages();
  if (count > 0) {
    stages.emplace_back([&](size_t slab, size_t part) {
      float* out = &partial_dots_[slab * count];
      for (const Dots& dots : products) {
        const size_t begin = dots.users.size() * part / parts_.size();
        const size_t end = dots.users.size() * (part + 1) / parts_.size();
        kernels_->dot_products(slab, dots.layer, dots.users.subspan(begin, end - begin),
                               dots.items + begin * dots.width, dots.width,
                               out + begin * dots.width);
        out += dots.users.size() * dots.width;
      }
    });
  }
  run(stages);

  const float* partial = partial_dots_.data();
  for (size_t slab = 0; slab < tensors_.slabs; ++slab) {
    for (const Dots& dots : products) {
      for (float& sum : std::span(dots.out, dots.users.size() * dots.width)) {
        sum = (slab == 0 ? 0 : sum) + *partial++;
      }
    }
  }
}

const float* Encoder::finish_with_lengths(std::vector<Dots> products,
                                          std::initializer_list<std::span<const Row>> rows) {
  RowSet members(tensors_.graph.rows());
  for (const std::span<const Row> some : rows) members.insert(some);
  std::vector<Row> distinct;
  members.take_new(distinct);
  std::vector<float> squares(distinct.size());
  products.push_back({ANTIPODE_FINAL, distinct, distinct.data(), 1, squares.data()});
  finish_wanted(products);
  inverse_lengths_.resize(tensors_.graph.rows());
  for (size_t n = 0; n < distinct.size(); ++n)
    inverse_lengths_[distinct[n]] = kernels::inverse_length(squares[n]);
  return inverse_lengths_.data();
}

double Encoder::square_sum(std::span<const Row> rows, const float* factors) const {
  std::vector<double> sums(tensors_.slabs);
  host_.parallel_for(sums.size(), [&](size_t slab) {
    const kernels::FlushDenormals flush;
    sums[slab] = kernels_->square_sum(slab, rows, factors);
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

void Encoder::descend(StepGradient& gradient) {
  gradient.assign_slots();
  want(gradient.slot_rows);
  finish_wanted();
  const uint32_t last = tensors_.settings.layers;
  const auto steps = static_cast<double>(++steps_);
  const AdamStep adam{
      static_cast<float>(tensors_.settings.learning_rate /
                         (1 - std::pow(AdamStep::first_decay, steps))),
      static_cast<float>(1 / std::sqrt(1 - std::pow(AdamStep::second_decay, steps)))};

  prepare_view(first_view_);
  std::vector<Product> products;
  for (uint32_t above = last; above > 1; --above) {
    products.emplace_back([&, layer = above - 1](size_t slab, RowRange rows) {
      kernels_->propagate_back(slab, layer, gradient, rows);
    });
  }
  products.emplace_back(
      [&](size_t slab, RowRange rows) { kernels_->descend(slab, adam, gradient, rows); });
  // The next forward pass follows at once, while the slab is still in the cache. So does its last
  // layer, if a batch like this one wants most of it.
  run_then_propagate(
      [&](size_t slab, size_t part) { kernels_->collect(slab, gradient, parts_[part]); },
      std::move(products), is_most_of_the_work(gradient.slot_rows));
  gradient.clear();
}

std::vector<const SlabMatrix*> Encoder::state(Scope scope) const {
  if (scope == Scope::weights) return {&tensors_.weights};
  return {&tensors_.weights, &tensors_.first_moment, &tensors_.second_moment};
}

// The state is the format, nodes and dim as 32-bit numbers, Adam's step count as a 64-bit one, then
// each matrix of state() as floats, node by node. The weights are divided by the root degree.
constexpr uint32_t state_format = 1;

void Encoder::save(Scope scope, const Writer& writer) const {
  const uint32_t dim = tensors_.settings.dim;
  writer.write(std::array{state_format, tensors_.graph.nodes(), dim});
  writer.write(steps_);
  std::vector<float> values(dim);
  for (const SlabMatrix* matrix : state(scope)) {
    for (Node node = 0; node < tensors_.graph.nodes(); ++node) {
      for (size_t column = 0; column < dim; column += tensors_.slab_columns) {
        std::copy_n(&entry(*matrix, node, column), std::min(tensors_.slab_columns, dim - column),
                    &values[column]);
      }
      writer.write_all(values);
    }
  }
}

void Encoder::load(Scope scope, const Reader& reader) {
  const uint32_t dim = tensors_.settings.dim;
  if (reader.read<std::array<uint32_t, 3>>() !=
      std::array{state_format, tensors_.graph.nodes(), dim}) {
    throw Error("the saved state has another format or shape");
  }
  steps_ = reader.read<uint64_t>();
  std::vector<float> values(dim);
  for (const SlabMatrix* matrix : state(scope)) {
    for (Node node = 0; node < tensors_.graph.nodes(); ++node) {
      reader.read_all(values);
      for (size_t column = 0; column < dim; ++column) entry(*matrix, node, column) = values[column];
    }
  }
  propagate_new_weights();
}

}  // namespace antipode::encoder
