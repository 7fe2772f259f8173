#pragma once

#include <libreward/reward.h>

namespace libreward {

// Maps the exception being handled to a status, and keeps its message for this thread. Allocates nothing.
reward_status record_current_exception() noexcept;

const char* recorded_message() noexcept;

// Every entry point that can fail runs inside this, so that no exception reaches C.
template <typename Body>
reward_status guard(const Body& body) noexcept {
  try {
    body();
    return REWARD_OK;
  } catch (...) {
    return record_current_exception();
  }
}

}  // namespace libreward
