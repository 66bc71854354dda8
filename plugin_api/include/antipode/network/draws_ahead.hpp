#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "antipode/batch.hpp"
#include "antipode/bytes.hpp"
#include "antipode/network/measure_rows.hpp"
#include "antipode/network/rule.hpp"

namespace antipode {

// Applying a rule costs a pass over all items, so each user's next negatives are drawn many at a
// time. A user's k-th negative depends on the seed, the user and k alone: neither the length of
// these queues nor the cache changes a result.
class DrawsAhead {
 public:
  DrawsAhead(const Setup& setup, MeasureRows& rows)
      : graph_(setup.graph()),
        rule_(setup),
        stream_(setup.host().stream("negatives")),
        rows_(rows),
        queues_(graph_.users()) {
    // Users are drawn evenly or by degree, so the room goes half by each.
    const double users = graph_.users();
    const double mean_room =
        std::min(std::clamp(graph_.items() / 4.0, 16.0, 2048.0),
                 static_cast<double>(setup.host().memory_budget()) / 2 / sizeof(Item) / users);
    const double mean_degree = static_cast<double>(graph_.pairs()) / users;
    size_t first = 0;
    for (User user = 0; user < graph_.users(); ++user) {
      if (graph_.candidates(user) == 0) continue;
      const auto degree = static_cast<double>(graph_.items_of(user).size());
      queues_[user].first = first;
      queues_[user].room = static_cast<uint32_t>(mean_room * (1 + degree / mean_degree) / 2) + 1;
      first += queues_[user].room;
    }
    items_.resize(first);
    refill({});
  }

  void draw(const Batch& batch, const Negatives& negatives) {
    std::vector<Owed> owed;
    Item* item = negatives.items;
    for (const User user : batch.users) {
      Queue& queue = queues_[user];
      for (const Item* end = item + negatives.layout.width; item != end; ++item, ++queue.taken) {
        if (queue.taken < queue.drawn) {
          *item = items_[queue.first + queue.taken % queue.room];
        } else {
          owed.push_back({user, queue.taken, item});
        }
      }
    }
    if (!owed.empty()) refill(std::move(owed));
  }

  const Rule& rule() const { return rule_; }

  void save(const Writer& writer) const {
    for (const Queue& queue : queues_) writer.write(queue.taken);
  }
  void load(const Reader& reader) {
    for (Queue& queue : queues_) queue.drawn = queue.taken = reader.read<uint64_t>();
  }

 private:
  // A ring in items_ that holds the user's negatives number `taken` to `drawn` - 1.
  struct Queue {
    size_t first = 0;
    uint32_t room = 0;
    uint64_t taken = 0;
    uint64_t drawn = 0;

    bool runs_low() const { return room > 0 && 4 * drawn < 4 * taken + 3 * uint64_t{room}; }
  };
  // A negative that a queue was too short for.
  struct Owed {
    User user;
    uint64_t number;
    Item* item;
  };

  void refill(std::vector<Owed> owed) {
    std::ranges::sort(owed, {}, &Owed::user);
    std::vector<uint32_t> blocks;
    for (uint32_t block = 0; block < rows_.blocks(); ++block) {
      const UserRange users = rows_.users_of(block);
      if (std::ranges::any_of(std::span(queues_).subspan(users.begin, users.size()),
                              &Queue::runs_low)) {
        blocks.push_back(block);
      }
    }
    rows_.for_each_block(blocks, [&](UserRange users) {
      Chances chances(rule_, graph_);
      rows_.read(users, [&](User user, auto row) {
        Queue& queue = queues_[user];
        if (!queue.runs_low()) return;
        chances.set(user, row);
        const Stream own = stream_.branch(user);
        auto debt = std::ranges::lower_bound(owed, user, {}, &Owed::user);
        for (; debt != owed.end() && debt->user == user; ++debt)
          chances.draw(own, debt->number, {debt->item, 1});
        queue.drawn = std::max(queue.drawn, queue.taken);
        for (size_t count = 0; queue.drawn < queue.taken + queue.room; queue.drawn += count) {
          const size_t place = queue.drawn % queue.room;
          count =
              std::min<size_t>({queue.taken + queue.room - queue.drawn, queue.room - place, 128});
          chances.draw(own, queue.drawn, {&items_[queue.first + place], count});
        }
      });
    });
  }

  Graph graph_;
  Rule rule_;
  Stream stream_;
  MeasureRows& rows_;
  std::vector<Queue> queues_;
  std::vector<Item> items_;
};

}  // namespace antipode
