#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>

namespace libreward::topology {

struct BudgetExhausted : std::exception {};

// Bounds time and memory by counting, so that an input has the same fate on every machine and under any load.
// A unit is about one scalar step, or 512 bits of a vectorised scan.
class WorkBudget {
 public:
  explicit WorkBudget(std::int64_t limit) : left_(limit) {}

  void spend(std::size_t units) {
    left_ -= static_cast<std::int64_t>(units);
    if (left_ < 0) throw BudgetExhausted();
  }

  void spend_on_memory(std::size_t bytes) { spend(bytes * units_per_byte); }

 private:
  static constexpr std::size_t units_per_byte = 8;

  std::int64_t left_;
};

}  // namespace libreward::topology
