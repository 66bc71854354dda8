#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace antipode::host {

// Ids in one block of memory.
class Ids {
 public:
  size_t size() const { return ends_.size() - 1; }
  std::string_view operator[](size_t number) const {
    return {bytes_.data() + ends_[number], ends_[number + 1] - ends_[number]};
  }
  void push_back(std::string_view id) { ends_.push_back(bytes_.append(id).size()); }
  void clear() {
    bytes_.clear();
    ends_.resize(1);
  }

 private:
  std::string bytes_;
  std::vector<uint64_t> ends_{0};
};

struct SortedIds {
  Ids ids;                       // by length, then by bytes
  std::vector<uint32_t> places;  // where each of the table's numbers went
};

// Numbers ids in the order in which they first come.
class IdTable {
 public:
  size_t size() const { return ids_.size(); }
  uint32_t number(std::string_view id);
  // Starts to load the memory that `number` will need.
  void prefetch(std::string_view id) const;
  SortedIds sorted() const;

 private:
  struct Slot {
    uint64_t key = 0;  // 0 if free
    uint32_t number = 0;
  };

  size_t home(uint64_t key) const;
  void grow();

  Ids ids_;
  unsigned bits_ = 10;
  std::vector<Slot> slots_ = std::vector<Slot>(size_t{1} << bits_);
};

}  // namespace antipode::host
