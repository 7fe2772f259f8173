#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

#include "base/error.h"

namespace libreward {

// A small file, whole. `kind` says whose fault it is if it cannot be read.
inline std::string read_file(const std::filesystem::path& path, ErrorKind kind) {
  constexpr std::size_t limit = std::size_t{16} << 20;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (char piece[1 << 14]; file && text.size() <= limit;) {
    file.read(piece, sizeof piece);
    text.append(piece, file.gcount());
  }
  if (text.size() > limit) throw Error(kind, path.string() + ": larger than 16 MiB");
  if (!file.eof()) throw Error(kind, path.string() + ": " + std::generic_category().message(errno));
  return text;
}

}  // namespace libreward
