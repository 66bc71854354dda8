#include "antipode/layer_mixer.hpp"

namespace antipode {

// Huang et al. 2021.
class MixGcf : public LayerMixer {
 public:
  static About about() {
    return {"mixgcf", "Each layer's hardest candidate, mixed with the positive at random",
            Candidates::parameters(), needs()};
  }

  explicit MixGcf(const Setup& setup) : LayerMixer(setup), stream_(setup.host().stream("mix")) {}

 private:
  void choose_shares(const Mix& mix, MatrixMap shares) const override {
    const Stream of_layer = stream_.branch(static_cast<uint64_t>(mix.layer));
    for (Eigen::Index row = 0; row < shares.rows(); ++row) {
      shares.row(row).setConstant(static_cast<float>(of_layer.at(mix.position + row).uniform()));
    }
  }

  Stream stream_;
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::MixGcf)
