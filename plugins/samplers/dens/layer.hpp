#pragma once

#include <array>
#include <vector>

#include "antipode/graph.hpp"
#include "plugins/samplers/dens/affine_map.hpp"

namespace antipode::dens {

// An item's vector e has a part r that is relevant to the user, and the rest z = e - r:
//
//   for the positive  r_i = e_i ⊙ sigmoid(positive_map(e_i) + user_map(e_u))
//   for a negative    r_j = e_j ⊙ sigmoid(negative_map(e_j) + relevant_map(r_i))
//
// All layers share the four maps.
enum : size_t { positive_map, user_map, negative_map, relevant_map, map_count };
using Maps = std::array<AffineMap, map_count>;

// What a draw leaves of one layer of the embeddings, in padded rows.
struct Layer {
  // A row for each example.
  Matrix users;
  Matrix positives;
  Matrix positive_gates;
  Matrix relevant;  // r_i
  // A row for each negative.
  std::vector<Node> negative_nodes;
  Matrix negatives;
  Matrix negative_gates;
};

}  // namespace antipode::dens
