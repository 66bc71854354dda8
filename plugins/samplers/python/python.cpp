#include <cstring>
#include <mutex>
#include <optional>

#include "antipode/network/draws_ahead.hpp"
#include "antipode/sampler.hpp"
#include "plugins/samplers/python/interpreter.hpp"

namespace antipode::python {

// The script either draws, or supplies a measure for the rules.
class ScriptSampler : public Measure {
 public:
  static About about() {
    std::vector<Parameter> parameters{
        Parameter::file("script", "The Python file"),
        Parameter::files("inputs", "The modules and data files of your own that it reads"),
        Parameter::text("class", "", "Its class, if more than one has draw() or measure()"),
        Parameter::text("arguments", "",
                        "For the class's constructor, such as 'power=0.5, tries=3'")};
    for (Parameter& shared : Rule::parameters()) parameters.push_back(std::move(shared));
    return {"python", "A class in a Python script, on NumPy arrays", parameters};
  }

  explicit ScriptSampler(const Setup& setup)
      : graph_(setup.graph()),
        bridge_({bytes_of(paths_of(setup)), bytes_of(setup.text("class")),
                 bytes_of(setup.text("arguments")), uint64_t{setup.abi().host->seed},
                 bytes_of(std::span(graph_.abi().user_offsets, graph_.users() + 1)),
                 bytes_of(std::span(graph_.abi().user_items, graph_.pairs())),
                 bytes_of(std::span(graph_.abi().item_offsets, graph_.items() + 1)),
                 bytes_of(std::span(graph_.abi().item_users, graph_.pairs()))}) {
    if (bridge_.call("role") == "measure") {
      draws_.emplace(setup, rows_.emplace(setup, *this, setup.fingerprint(own_parameters)));
    } else if (!Rule::changed_settings(setup).empty()) {
      throw Error(
          "rule, scale, window, quantile and uniform_mix are for a class with measure(), not "
          "draw()");
    }
  }

  void draw(const Batch& batch, const Negatives& negatives) {
    if (draws_) return draws_->draw(batch, negatives);
    const std::string items =
        bridge_.call("draw", {bytes_of(batch.users), bytes_of(batch.positives),
                              uint64_t{batch.negatives}, uint64_t{batch.epoch}, batch.position});
    std::memcpy(negatives.items, items.data(), items.size());
  }

  void save(Scope /*scope*/, const Writer& writer) const {
    draws_ ? draws_->save(writer) : writer.write_all(bridge_.call("save"));
  }
  void load(Scope /*scope*/, const Reader& reader) {
    if (draws_) return draws_->load(reader);
    bridge_.call("load", {bytes_of(reader.read_rest())});
  }

  uint32_t block_users() const override { return 64; }
  uint64_t block_bytes() const override { return uint64_t{block_users()} * graph_.items() * 24; }

  void compute(UserRange users, const RowSink& sink) const override {
    std::unique_lock one_at_a_time(measuring_);
    const std::string bytes = bridge_.call("measure", {uint64_t{users.begin}, uint64_t{users.end}});
    one_at_a_time.unlock();
    std::vector<float> row(graph_.items());
    for (size_t n = 0; n < users.size(); ++n) {
      std::memcpy(row.data(), &bytes[n * row.size() * sizeof(float)], row.size() * sizeof(float));
      sink(users.begin + static_cast<User>(n), row);
    }
  }

 private:
  static constexpr size_t own_parameters = 4;

  // For the script and then each input: its own path and its copy's, each with a NUL after it.
  static std::string paths_of(const Setup& setup) {
    std::string paths;
    const auto add = [&](const std::string& copy) {
      paths += setup.host().original_path(copy) + '\0' + copy + '\0';
    };
    add(setup.file("script"));
    for (const antipode_value& input : setup.list("inputs", ANTIPODE_FILE)) add(input.text);
    return paths;
  }

  Graph graph_;
  Bridge bridge_;
  mutable std::mutex measuring_;
  std::optional<MeasureRows> rows_;
  std::optional<DrawsAhead> draws_;
};

}  // namespace antipode::python

ANTIPODE_EXPORT_SAMPLER(antipode::python::ScriptSampler)
