#include "base/files.hh"

#include "base/text.hh"

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <unistd.h>
#include <utility>

namespace horopter {
namespace fs = std::filesystem;
namespace {

using File = std::unique_ptr<std::FILE, decltype([](std::FILE *file) { std::fclose(file); })>;

std::error_code last_error()
{
  return {errno, std::generic_category()};
}

[[noreturn]] void fail(const Path &path, std::string_view action, const std::error_code &cause)
{
  throw Error("{}: cannot {}: {}", path, action, cause.message());
}

File open_for_reading(const Path &path)
{
  File file(std::fopen(path.c_str(), "rbe"));
  if (!file) {
    fail(path, "read", last_error());
  }
  if (fs::is_directory(path)) {
    fail(path, "read", std::make_error_code(std::errc::is_a_directory));
  }
  return file;
}

} // namespace

AtomicFile::AtomicFile(Path target) : target_(std::move(target))
{
  std::error_code cause;
  if (target_.has_parent_path()) {
    fs::create_directories(target_.parent_path(), cause);
    if (cause) {
      fail(target_, "make its folder", cause);
    }
  }
  if (fs::exists(target_, cause) && !fs::is_regular_file(target_, cause)) {
    throw Error("{}: cannot write: it is a folder or a device, not a file", target_);
  }
  static std::atomic<unsigned> serial = 0;
  const Path temporary =
      target_.parent_path() / fmt::format(".{:.100}.{}-{}.part", target_.filename(), getpid(), serial++);
  if (!File(std::fopen(temporary.c_str(), "wbe"))) {
    fail(target_, "write", last_error());
  }
  temporary_ = temporary;
}

AtomicFile::AtomicFile(AtomicFile &&other) noexcept
    : target_(std::move(other.target_)), temporary_(std::exchange(other.temporary_, {}))
{
}

AtomicFile::~AtomicFile()
{
  if (!temporary_.empty()) {
    std::error_code ignored;
    fs::remove(temporary_, ignored);
  }
}

void AtomicFile::write(std::string_view bytes) const
{
  const File file(std::fopen(temporary_.c_str(), "wbe"));
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0) {
    fail(target_, "write", last_error());
  }
}

void AtomicFile::commit()
{
  std::error_code cause;
  fs::rename(temporary_, target_, cause);
  if (cause) {
    fail(target_, "write", cause);
  }
  temporary_.clear();
}

std::string read_file(const Path &path)
{
  const File file = open_for_reading(path);
  std::error_code cause;
  const auto size = fs::file_size(path, cause);
  if (cause) {
    fail(path, "read", cause);
  }
  std::string bytes(size, '\0');
  if (std::fread(bytes.data(), 1, size, file.get()) != size) {
    fail(path, "read", last_error());
  }
  return bytes;
}

void write_file(const Path &path, std::string_view bytes)
{
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

void require_readable(const Path &path)
{
  open_for_reading(path);
}

void require_writable(const Path &path)
{
  const AtomicFile probe(path);
}

std::string lowercase_extension(const Path &path)
{
  return lowercase(path.extension().string());
}

} // namespace horopter
