#include <c10/util/BFloat16.h>
#include <c10/util/Half.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "base/error.h"
#include "base/json_tree.h"
#include "encoder/weight_file.h"

namespace libreward {
namespace {

constexpr std::uint64_t max_header_bytes = std::uint64_t{4} << 20;

class Reader {
 public:
  explicit Reader(const std::filesystem::path& path) : path_(path), file_(path, std::ios::binary) {
    std::error_code failure;
    size_ = std::filesystem::file_size(path, failure);
    if (failure) fail(failure.message());
  }

  std::uint64_t size() const { return size_; }

  template <class T>
  void read(std::uint64_t offset, std::span<T> into) {
    file_.seekg(static_cast<std::streamoff>(offset));
    file_.read(reinterpret_cast<char*>(into.data()), static_cast<std::streamsize>(into.size_bytes()));
    if (!file_) fail("is cut off or unreadable");
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(ErrorKind::model, path_.string() + ": " + cause);
  }

 private:
  std::filesystem::path path_;
  std::ifstream file_;
  std::uint64_t size_ = 0;
};

template <class Stored>
StoredTensor describe(const std::shared_ptr<Reader>& reader, std::uint64_t data_start,
                      const std::string& name, const nlohmann::json& entry) {
  // Converting any other number could be undefined.
  for (const char* list : {"shape", "data_offsets"}) {
    if (!std::ranges::all_of(entry.at(list), &nlohmann::json::is_number_unsigned)) {
      reader->fail(name + " has a damaged " + list);
    }
  }
  const auto shape = entry.at("shape").get<std::vector<std::int64_t>>();
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
  std::uint64_t bytes = sizeof(Stored);
  bool overflow = false;
  for (const std::int64_t size : shape) overflow |= size < 0 || __builtin_mul_overflow(bytes, size, &bytes);
  if (overflow || begin > end || end - begin != bytes)
    reader->fail(name + " has a shape that is not its size");
  if (end > reader->size() - data_start) reader->fail("is cut off: " + name + " lies past its end");

  return {shape, [reader, offset = data_start + begin](std::span<float> into) {
            if constexpr (std::is_same_v<Stored, float>) {
              reader->read(offset, into);
            } else {
              std::vector<Stored> stored(into.size());
              reader->read(offset, std::span(stored));
              std::copy(stored.begin(), stored.end(), into.begin());
            }
          }};
}

}  // namespace

WeightFile open_safetensors(const std::filesystem::path& path) {
  const auto reader = std::make_shared<Reader>(path);
  std::uint64_t header_bytes = 0;
  reader->read(0, std::span(&header_bytes, 1));
  if (header_bytes > max_header_bytes) reader->fail("is not a safetensors file");
  std::string header(header_bytes, '\0');
  reader->read(sizeof header_bytes, std::span(header));
  const std::uint64_t data_start = sizeof header_bytes + header_bytes;

  WeightFile tensors;
  try {
    const JsonTree entries = parse_json(header);
    for (const auto& [name, entry] : entries->get_ref<const nlohmann::json::object_t&>()) {
      if (name == "__metadata__") continue;
      const auto type = entry.at("dtype").get<std::string>();
      if (type == "F32") tensors[name] = describe<float>(reader, data_start, name, entry);
      if (type == "F16") tensors[name] = describe<c10::Half>(reader, data_start, name, entry);
      if (type == "BF16") tensors[name] = describe<c10::BFloat16>(reader, data_start, name, entry);
    }
  } catch (const nlohmann::json::exception& failure) {
    reader->fail(std::string("has a damaged header: ") + failure.what());
  }
  return tensors;
}

}  // namespace libreward
