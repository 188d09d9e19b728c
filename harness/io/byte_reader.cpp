#include "io/byte_reader.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "io/errors.hpp"
#include "io/text.hpp"
#include "platform/files.hpp"
#include "platform/interrupt.hpp"

namespace invar2d::harness {
namespace {

[[noreturn]] void fail_to_read(const std::string& path) {
  const std::string cause = std::generic_category().message(errno);
  throw InputError({path}, "cannot be read: " + cause);
}

}  // namespace

ByteReader::ByteReader(std::string path, Archives archives)
    : path_(std::move(path)), file_(nullptr, &std::fclose), block_(std::size_t{1} << 16U, '\0') {
  file_.reset(open_to_read(path_));
  if (!file_) {
    fail_to_read(path_);
  }
  if (archives == Archives::unpacked) {
    open_archive();
  }
}

void ByteReader::open_archive() {
  unread_ = read_block();
  const bool is_gzip = unread_.starts_with("\x1F\x8B");
  // pzstd starts with a frame that is to be skipped.
  if (!is_gzip && !unread_.starts_with("\x28\xB5\x2F\xFD") && !unread_.starts_with("P*M\x18")) {
    return;
  }
  const std::string_view ending = is_gzip ? ".gz" : ".zst";
  if (!lower_case(path_).ends_with(ending)) {
    throw InputError({path_}, fmt::format("is compressed with {0}; give it as a file whose name "
                                          "ends in {1}, or unpack it with `{0} -dc`",
                                          is_gzip ? "gzip" : "zstd", ending));
  }
  decompressor_.emplace(is_gzip ? Compression::deflate : Compression::zstd);
}

std::string_view ByteReader::read_block() {
  const std::size_t size = std::fread(block_.data(), 1, block_.size(), file_.get());
  if (std::ferror(file_.get()) != 0) {
    fail_to_read(path_);
  }
  bytes_read_ += size;
  return {block_.data(), size};
}

std::string_view ByteReader::next() {
  if (!decompressor_) {
    return unread_.empty() ? read_block() : std::exchange(unread_, {});
  }
  while (true) {
    unread_ = unread_.empty() ? read_block() : unread_;
    const bool at_end = unread_.empty();
    const std::optional<std::string_view> block = decompressor_->unpack(unread_);
    if (!block) {
      throw InputError({path_}, "the archive is damaged: it does not unpack");
    }
    if (!block->empty() || (at_end && decompressor_->is_whole())) {
      return *block;
    }
    if (at_end) {
      throw InputError({path_}, "the archive is cut short; was it closed after the last row?");
    }
  }
}

void ByteReader::check_archive() {
  while (decompressor_ && !next().empty()) {
    throw_if_interrupted();
  }
}

}  // namespace invar2d::harness
