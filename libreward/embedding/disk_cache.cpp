#include "embedding/disk_cache.h"

#include <sqlite3.h>

#include <utility>

#include "base/error.h"

namespace libreward {
namespace {

// Raise it when the table changes, or when the same weights and tokens start to give other bits.
constexpr char format[] = "v1";

// SQLite does not notice damage inside a value. The seed ties the vector to its key.
sqlite3_int64 checksum(const Hash& key, std::span<const float> vector) {
  return static_cast<sqlite3_int64>(hash_of(vector, key.high).low);
}

}  // namespace

void DiskCache::Close::operator()(sqlite3* database) const { sqlite3_close(database); }

void DiskCache::Close::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

DiskCache::DiskCache(const std::filesystem::path& folder, const std::string& encoder, std::size_t width)
    : path_(std::filesystem::absolute(folder) / (encoder + "-" + format + ".sqlite")), width_(width) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) throw Error(ErrorKind::io, "cache folder " + folder.string() + ": " + failure.message());
  sqlite3* opened = nullptr;
  const int status = sqlite3_open(path_.c_str(), &opened);
  database_.reset(opened);
  check(status);
  sqlite3_busy_timeout(opened, 60'000);
  // A rollback journal, unlike WAL, works on network disks. Without syncing, a power cut can cost the file.
  execute(
      "PRAGMA page_size = 16384; PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = OFF;"
      "CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, checksum INTEGER, vector BLOB)");
}

std::vector<StepVector> DiskCache::find(std::span<const Hash> keys) {
  std::vector<StepVector> vectors(keys.size());
  in_transaction("BEGIN", [&] {
    const Statement select = prepare("SELECT checksum, vector FROM vectors WHERE key = ?");
    for (std::size_t i = 0; i < keys.size(); ++i) {
      sqlite3_reset(select.get());
      sqlite3_bind_int64(select.get(), 1, static_cast<sqlite3_int64>(keys[i].low));
      const int status = sqlite3_step(select.get());
      check(status);
      if (status != SQLITE_ROW) continue;
      const void* const bytes = sqlite3_column_blob(select.get(), 1);
      if (!bytes || std::cmp_not_equal(sqlite3_column_bytes(select.get(), 1), width_ * sizeof(float)))
        continue;
      const StepVector vector = copy_vector({static_cast<const float*>(bytes), width_});
      if (checksum(keys[i], {vector.get(), width_}) == sqlite3_column_int64(select.get(), 0))
        vectors[i] = vector;
    }
  });
  return vectors;
}

void DiskCache::insert(std::span<const Hash> keys, std::span<const float> vectors) {
  in_transaction("BEGIN IMMEDIATE", [&] {
    const Statement insert = prepare("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)");
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const std::span<const float> vector = vectors.subspan(i * width_, width_);
      sqlite3_reset(insert.get());
      sqlite3_bind_int64(insert.get(), 1, static_cast<sqlite3_int64>(keys[i].low));
      sqlite3_bind_int64(insert.get(), 2, checksum(keys[i], vector));
      sqlite3_bind_blob64(insert.get(), 3, vector.data(), vector.size_bytes(), SQLITE_STATIC);
      check(sqlite3_step(insert.get()));
    }
  });
}

void DiskCache::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  throw Error(ErrorKind::io,
              "cache " + path_.string() + ": " + sqlite3_errstr(status) + " (the file is safe to delete)");
}

void DiskCache::execute(const char* sql) {
  check(sqlite3_exec(database_.get(), sql, nullptr, nullptr, nullptr));
}

DiskCache::Statement DiskCache::prepare(const char* sql) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(database_.get(), sql, -1, &statement, nullptr));
  return Statement(statement);
}

template <class Work>
void DiskCache::in_transaction(const char* begin, const Work& work) {
  const std::scoped_lock lock(mutex_);
  // Deleted under us: the run goes on without it.
  if (!std::filesystem::exists(path_)) return;
  execute(begin);
  try {
    work();
    execute("COMMIT");
  } catch (...) {
    sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

}  // namespace libreward
