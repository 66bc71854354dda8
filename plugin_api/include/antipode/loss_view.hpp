#pragma once

#include <string>

#include "antipode/matrix.hpp"
#include "antipode/scores.hpp"
#include "antipode/setup.hpp"

namespace antipode {

// A loss plugin, as a model that declares Parameter::loss sees it. abi.h describes the terms.
class LossView {
 public:
  LossView(void* loss, const antipode_ability* abilities)
      : loss_(loss),
        takes_cosines_(find_ability(abilities, ANTIPODE_COSINES) != nullptr),
        over_scores_(table<antipode_score_loss>(abilities, ANTIPODE_SCORE_LOSS)),
        over_embeddings_(table<antipode_embedding_loss>(abilities, ANTIPODE_EMBEDDING_LOSS)) {
    if (!takes_scores() && !takes_embeddings()) throw Error("it was given no loss");
  }
  explicit LossView(const Setup& setup) : LossView(setup.abi().loss, setup.abi().loss_abilities) {}

  bool takes_cosines() const { return takes_cosines_; }
  bool takes_scores() const { return over_scores_.loss != nullptr; }
  bool takes_embeddings() const { return over_embeddings_.loss != nullptr; }

  double of_scores(const Scores& scores) const {
    double value = 0;
    check(over_scores_.loss(loss_, &scores, &value));
    return value;
  }

  double of_embeddings(Matrix& users, Matrix& positives) const {
    double value = 0;
    check(over_embeddings_.loss(loss_, users.rows(), users.cols(), users.data(), positives.data(),
                                &value));
    return value;
  }

 private:
  template <class Table>
  static Table table(const antipode_ability* abilities, const char* name) {
    const antipode_ability* ability = find_ability(abilities, name);
    return ability == nullptr ? Table{} : whole(static_cast<const Table*>(ability->table));
  }
  static void check(antipode_error error) {
    if (error != nullptr) throw Error(std::string("its loss: ") + error);
  }

  void* loss_;
  bool takes_cosines_;
  antipode_score_loss over_scores_;
  antipode_embedding_loss over_embeddings_;
};

}  // namespace antipode
