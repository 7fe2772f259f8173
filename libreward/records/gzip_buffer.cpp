#include "records/gzip_buffer.h"

#include <zlib.h>

#include <algorithm>
#include <new>

#include "base/error.h"

namespace libreward {

GzipBuffer::GzipBuffer(std::streambuf& compressed, std::string source_name)
    : compressed_(compressed), source_name_(std::move(source_name)), stream_(std::make_unique<z_stream>()) {
  constexpr int gzip_header = 16;
  if (inflateInit2(stream_.get(), MAX_WBITS + gzip_header) != Z_OK) throw std::bad_alloc();
}

GzipBuffer::~GzipBuffer() { inflateEnd(stream_.get()); }

// Takes only what has arrived, so that a pipe's records are answered as they come.
bool GzipBuffer::read_more() {
  if (compressed_.sgetc() == traits_type::eof()) return false;
  const std::streamsize wanted = std::clamp<std::streamsize>(compressed_.in_avail(), 1, std::ssize(input_));
  stream_->avail_in = static_cast<uInt>(compressed_.sgetn(input_.data(), wanted));
  stream_->next_in = reinterpret_cast<Bytef*>(input_.data());
  return true;
}

GzipBuffer::int_type GzipBuffer::underflow() {
  stream_->next_out = reinterpret_cast<Bytef*>(output_.data());
  stream_->avail_out = static_cast<uInt>(output_.size());
  while (stream_->avail_out == output_.size()) {
    const int status = inflate(stream_.get(), Z_SYNC_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_BUF_ERROR) is_between_streams_ = status == Z_STREAM_END;
    if (status == Z_STREAM_END) {
      inflateReset(stream_.get());
    } else if (status == Z_BUF_ERROR && !read_more()) {
      if (is_between_streams_) return traits_type::eof();
      throw Error(ErrorKind::argument, source_name_ + ": the gzip data is cut off");
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      throw Error(ErrorKind::argument, source_name_ + ": the gzip data is damaged");
    }
  }
  setg(output_.data(), output_.data(), output_.data() + (output_.size() - stream_->avail_out));
  return traits_type::to_int_type(output_.front());
}

}  // namespace libreward
