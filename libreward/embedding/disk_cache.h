#pragma once

#include <chrono>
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

// Step vectors in an SQLite file that threads, processes and encoders can share. The cache is optional, so
// whatever goes wrong with the file only makes it miss.
class DiskCache {
 public:
  // `encoder` stands for whatever decides a vector besides its tokens. Past `max_bytes`, the oldest go.
  DiskCache(const std::filesystem::path& folder, std::size_t max_bytes, const Hash& encoder,
            std::size_t width);

  // Why the file could not be written at the start; empty if it could.
  const std::string& problem() const { return problem_; }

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

  void open_if_needed();
  void execute(const char* sql);
  Statement prepare(const char* sql);
  std::int64_t checksum(const Hash& key, std::span<const float> vector) const;
  void create_table_if_needed();
  void evict_oldest();
  // Gives SQLite's status.
  template <class Work>
  int attempt(const Work& work);
  int write(std::span<const Hash> keys, std::span<const float> vectors);

  std::filesystem::path path_;
  std::int64_t max_bytes_;
  std::int64_t encoder_;
  std::size_t width_;
  std::string problem_;

  std::mutex mutex_;  // Guards all below.
  std::unique_ptr<sqlite3, Close> database_;
  std::chrono::steady_clock::time_point paused_until_;
};

}  // namespace libreward
