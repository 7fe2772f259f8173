#include "capi/guard.h"

#include <array>
#include <cstdio>
#include <new>

#include "base/error.h"

namespace libreward {
namespace {

thread_local std::array<char, 2048> message;

reward_status record(reward_status status, const char* text) {
  std::snprintf(message.data(), message.size(), "%s", text);
  return status;
}

reward_status status_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::argument:
      return REWARD_ERROR_ARGUMENT;
    case ErrorKind::config:
      return REWARD_ERROR_CONFIG;
    case ErrorKind::model:
      return REWARD_ERROR_MODEL;
    case ErrorKind::device:
      return REWARD_ERROR_DEVICE;
    case ErrorKind::io:
      return REWARD_ERROR_IO;
    case ErrorKind::out_of_memory:
      return REWARD_ERROR_OUT_OF_MEMORY;
    case ErrorKind::forked:
      return REWARD_ERROR_FORKED;
    case ErrorKind::cancelled:
      return REWARD_ERROR_CANCELLED;
  }
  return REWARD_ERROR_INTERNAL;
}

}  // namespace

reward_status record_current_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return record(status_of(error.kind()), error.what());
  } catch (const std::bad_alloc&) {
    return record(REWARD_ERROR_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return record(REWARD_ERROR_INTERNAL, error.what());
  } catch (...) {
    return record(REWARD_ERROR_INTERNAL, "an exception of an unknown type");
  }
}

const char* recorded_message() noexcept { return message.data(); }

}  // namespace libreward
