#pragma once

#include <stdexcept>
#include <string>

namespace libreward {

// Whose fault a failure is. The C ABI maps each kind to a status.
enum class ErrorKind { argument, config, model, device, io, out_of_memory, forked, cancelled };

class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace libreward
