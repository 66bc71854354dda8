#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/plugins/registry.hpp"
#include "host/train/trained_model.hpp"

namespace antipode::host {

// A finished run's model, rebuilt from its kept weights and its stored specification.
class RestoredRun {
 public:
  // `id` is a run's id or the start of one. Throws InputError if the run is not done, its weights
  // are gone, its data has changed, or no model plugin computes what it did.
  RestoredRun(const std::filesystem::path& database, const std::string& id,
              std::vector<std::filesystem::path> plugin_folders, uint32_t threads);

  void print_recommendations(const std::string& user_id, uint32_t count,
                             const std::string& format) const;

  // For every user, a wave at a time, so that memory does not grow with their number.
  void print_all_recommendations(uint32_t count, const std::string& format) const;
  // Writes {user,item}_embeddings.npy and {user,item}_ids.txt.
  void export_embeddings(const std::filesystem::path& folder) const;

 private:
  Registry registry_;
  Runtime runtime_;
  RunSpec spec_;
  Dataset dataset_;
  std::optional<TrainedModel> model_;
};

}  // namespace antipode::host
