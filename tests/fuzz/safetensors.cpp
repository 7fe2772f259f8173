#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/error.h"
#include "encoder/weight_file.h"
#include "target.h"

namespace libreward {
namespace {

std::string path_to(std::string_view contents) {
  static const int file = memfd_create("safetensors", 0);
  require(
      ftruncate(file, 0) == 0 && pwrite(file, contents.data(), contents.size(), 0) == std::ssize(contents),
      "the input can be written");
  return "/proc/self/fd/" + std::to_string(file);
}

void check_file(std::string_view contents) {
  const std::string path = path_to(contents);
  WeightFile tensors;
  try {
    tensors = open_safetensors(path);
  } catch (const Error& error) {
    require(error.kind() == ErrorKind::model && std::string_view(error.what()).starts_with(path),
            "a refusal names the file");
  }
  for (const auto& [name, tensor] : tensors) {
    std::size_t count = 1;
    for (const std::int64_t size : tensor.shape) count *= size;
    require(count <= contents.size() / 2, "an accepted tensor fits its file");
    std::vector<float> values(count);
    tensor.read(values);
  }
}

}  // namespace

void check_properties(std::string_view input) {
  check_file(input);
  // Few edits would leave the header's length right, so the first line also gets a length of its own.
  const std::uint64_t header_bytes = std::min(input.find('\n'), input.size());
  check_file(std::string(reinterpret_cast<const char*>(&header_bytes), sizeof header_bytes).append(input));
}

}  // namespace libreward
