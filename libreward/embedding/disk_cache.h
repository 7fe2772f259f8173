#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "embedding/memory_cache.h"

struct sqlite3;
struct sqlite3_stmt;

namespace libreward {

// Step vectors in an SQLite file that threads and processes can share.
class DiskCache {
 public:
  // `encoder` names whatever decides a vector besides its tokens; each has a file of its own.
  DiskCache(const std::filesystem::path& folder, const std::string& encoder, std::size_t width);

  // Null where absent or damaged.
  std::vector<StepVector> find(std::span<const Hash> keys);
  // `vectors` has a row for each key.
  void insert(std::span<const Hash> keys, std::span<const float> vectors);

 private:
  struct Close {
    void operator()(sqlite3* database) const;
    void operator()(sqlite3_stmt* statement) const;
  };
  using Statement = std::unique_ptr<sqlite3_stmt, Close>;

  void check(int status) const;
  void execute(const char* sql);
  Statement prepare(const char* sql);
  template <class Work>
  void in_transaction(const char* begin, const Work& work);

  std::filesystem::path path_;
  std::size_t width_;
  std::mutex mutex_;
  std::unique_ptr<sqlite3, Close> database_;
};

}  // namespace libreward
