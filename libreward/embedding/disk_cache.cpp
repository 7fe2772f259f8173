#include "embedding/disk_cache.h"

#include <sqlite3.h>

#include <utility>

namespace libreward {
namespace {

// Raise the number when the table changes.
constexpr char file_name[] = "vectors-v2.sqlite";

// A process that was stopped while it held the lock costs the others a tenth of their time at most.
constexpr int lock_wait_ms = 3000;
constexpr std::chrono::seconds pause_when_locked(30);

struct Failure {
  int status;
};

int check(int status) {
  if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE) throw Failure{status};
  return status;
}

bool is_damage(int status) { return status == SQLITE_CORRUPT || status == SQLITE_NOTADB; }

}  // namespace

void DiskCache::Close::operator()(sqlite3* database) const { sqlite3_close(database); }

void DiskCache::Close::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

DiskCache::DiskCache(const std::filesystem::path& folder, std::size_t max_bytes, const Hash& encoder,
                     std::size_t width)
    : path_(std::filesystem::absolute(folder) / file_name),
      max_bytes_(static_cast<std::int64_t>(max_bytes)),
      encoder_(static_cast<std::int64_t>(encoder.low)),
      width_(width) {
  if (const int status = write({}, {}); status != SQLITE_OK && !is_damage(status)) {
    problem_ = "new vectors are not kept in " + path_.string() + ": " + sqlite3_errstr(status);
  }
}

std::vector<StepVector> DiskCache::find(std::span<const Hash> keys) {
  std::vector<StepVector> vectors(keys.size());
  attempt([&] {
    execute("BEGIN");
    const Statement select = prepare("SELECT checksum, vector FROM vectors WHERE encoder = ? AND key = ?");
    sqlite3_bind_int64(select.get(), 1, encoder_);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      sqlite3_reset(select.get());
      sqlite3_bind_int64(select.get(), 2, static_cast<sqlite3_int64>(keys[i].low));
      if (check(sqlite3_step(select.get())) != SQLITE_ROW) continue;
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

void DiskCache::insert(std::span<const Hash> keys, std::span<const float> vectors) { write(keys, vectors); }

int DiskCache::write(std::span<const Hash> keys, std::span<const float> vectors) {
  return attempt([&] {
    create_table_if_needed();
    execute("BEGIN IMMEDIATE");
    const Statement insert = prepare("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)");
    sqlite3_bind_int64(insert.get(), 1, encoder_);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const std::span<const float> vector = vectors.subspan(i * width_, width_);
      sqlite3_bind_int64(insert.get(), 2, static_cast<sqlite3_int64>(keys[i].low));
      sqlite3_bind_int64(insert.get(), 3, checksum(keys[i], vector));
      sqlite3_bind_blob64(insert.get(), 4, vector.data(), vector.size_bytes(), SQLITE_STATIC);
      check(sqlite3_step(insert.get()));
      sqlite3_reset(insert.get());
    }
    evict_oldest();
  });
}

void DiskCache::create_table_if_needed() {
  if (check(sqlite3_step(prepare("SELECT 1 FROM sqlite_master WHERE name = 'vectors'").get())) == SQLITE_ROW)
    return;
  execute(
      "PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL; CREATE TABLE IF NOT EXISTS vectors ("
      "encoder INTEGER, key INTEGER, checksum INTEGER, vector BLOB, UNIQUE (encoder, key))");
}

// Rows are numbered in the order of writing.
void DiskCache::evict_oldest() {
  const auto bytes_in_use = [&] {
    const Statement size = prepare(
        "SELECT (page_count - freelist_count) * page_size "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size");
    check(sqlite3_step(size.get()));
    return sqlite3_column_int64(size.get(), 0);
  };
  while (bytes_in_use() > max_bytes_) {
    execute("DELETE FROM vectors WHERE rowid IN (SELECT rowid FROM vectors ORDER BY rowid LIMIT 32)");
    if (sqlite3_changes(database_.get()) == 0) break;
  }
}

// SQLite does not notice damage inside a value. This also ties the vector to its key and encoder.
std::int64_t DiskCache::checksum(const Hash& key, std::span<const float> vector) const {
  return static_cast<std::int64_t>(hash_of(vector, key.high).low) ^ encoder_;
}

// The file may have been deleted since the last use, and another put in its place.
void DiskCache::open_if_needed() {
  int moved = 0;
  if (database_) sqlite3_file_control(database_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  if (database_ && !moved) return;
  std::error_code reported_by_open;
  std::filesystem::create_directories(path_.parent_path(), reported_by_open);
  sqlite3* opened = nullptr;
  const int status = sqlite3_open(path_.c_str(), &opened);
  database_.reset(opened);
  check(status);
  sqlite3_busy_timeout(opened, lock_wait_ms);
  // A rollback journal, unlike WAL, works on network disks. Without syncing, a power cut can cost the file.
  execute("PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = OFF");
}

void DiskCache::execute(const char* sql) {
  check(sqlite3_exec(database_.get(), sql, nullptr, nullptr, nullptr));
}

DiskCache::Statement DiskCache::prepare(const char* sql) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(database_.get(), sql, -1, &statement, nullptr));
  return Statement(statement);
}

// `work` begins a transaction. Closing the file rolls it back, and lets the next attempt start afresh.
template <class Work>
int DiskCache::attempt(const Work& work) {
  const std::scoped_lock lock(mutex_);
  if (std::chrono::steady_clock::now() < paused_until_) return SQLITE_BUSY;
  try {
    open_if_needed();
    work();
    execute("COMMIT");
    return SQLITE_OK;
  } catch (const Failure& failure) {
    database_.reset();
    std::error_code ignored;
    if (is_damage(failure.status)) std::filesystem::remove(path_, ignored);
    if (failure.status == SQLITE_BUSY) paused_until_ = std::chrono::steady_clock::now() + pause_when_locked;
    return failure.status;
  } catch (...) {
    database_.reset();
    throw;
  }
}

}  // namespace libreward
