#pragma once

#include <array>
#include <memory>
#include <streambuf>
#include <string>

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib names it.

namespace libreward {

// The contents of a gzip stream, or of several that were joined. Damage is an Error that names `source_name`.
class GzipBuffer final : public std::streambuf {
 public:
  GzipBuffer(std::streambuf& compressed, std::string source_name);
  GzipBuffer(const GzipBuffer&) = delete;
  GzipBuffer& operator=(const GzipBuffer&) = delete;
  ~GzipBuffer() override;

  // By its first byte, which no text starts with.
  static bool may_start(std::streambuf& input) { return input.sgetc() == 0x1F; }

 private:
  int_type underflow() override;
  bool read_more();

  std::streambuf& compressed_;
  std::string source_name_;
  std::unique_ptr<z_stream_s> stream_;
  bool is_between_streams_ = false;
  std::array<char, 1 << 14> input_{};
  std::array<char, 1 << 16> output_{};
};

}  // namespace libreward
