// Plugins that are only ever planned with, so their tables hold no functions. DECLARED picks one.
#include "antipode/export.hpp"

namespace antipode::declared {

template <class Table>
antipode_ability empty_ability(const char* name) {
  static Table table{};
  table.size = sizeof table;
  return {name, &table};
}

struct Control {
  static constexpr uint32_t kind = ANTIPODE_KIND_MODEL;
  static About about() {
    return {"control", "Does not train", {Parameter::integer("nearest", 100, "Neighbours")}};
  }
  static detail::Abilities abilities() {
    return {empty_ability<antipode_score_all>(ANTIPODE_SCORE_ALL)};
  }
};

struct Ranker : Control {
  static About about() { return {"ranker", "Trains, and scores no candidates"}; }
  static detail::Abilities abilities() {
    detail::Abilities all = Control::abilities();
    all.push_back(empty_ability<antipode_train>(ANTIPODE_TRAIN));
    all.push_back(empty_ability<antipode_state>(ANTIPODE_STATE));
    return all;
  }
};

struct Learner : Ranker {
  static About about() {
    return {"learner",
            "Trains, and scores candidates",
            {Parameter::integer("dim", 64, "Width").within(1, 4096),
             Parameter::integer("layers", 3, "Depth").within(0),
             Parameter::real("learning_rate", 0.001, "Step size").above(0)}};
  }
  static detail::Abilities abilities() {
    detail::Abilities all = Ranker::abilities();
    all.push_back(empty_ability<antipode_score>(ANTIPODE_SCORE));
    return all;
  }
};

struct Scripted {
  static constexpr uint32_t kind = ANTIPODE_KIND_SAMPLER;
  static About about() {
    return {"scripted",
            "Has a parameter of each other type",
            {Parameter::file("script", "The rules"),
             Parameter::real("weights", 0, "One for each hop").within(0, 1).list(),
             Parameter::choice("rule", {"scaled", "inverse"}, "How to weigh"),
             Parameter::boolean("exact", false, "No estimates")}};
  }
  static detail::Abilities abilities() { return {empty_ability<antipode_draw>(ANTIPODE_DRAW)}; }
};

struct Chooser : Scripted {
  static About about() {
    return {"chooser",
            "Looks at the model",
            {Parameter::integer("candidates", 16, "How many to score").within(1),
             Parameter::sampler("proposal", "uniform", "Where they come from")},
            {ANTIPODE_SCORE}};
  }
};

struct Chosen : DECLARED {
  explicit Chosen(const Setup&) {}
};

}  // namespace antipode::declared

using antipode::declared::Chosen;
ANTIPODE_EXPORT(antipode::detail::describe<Chosen>(Chosen::kind, Chosen::abilities()))
