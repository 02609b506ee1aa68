#include "base/files.hh"

#include "base/text.hh"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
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
  // Opening a pipe would wait for ever, and a device has no end.
  if (std::error_code ignored; fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
    throw Error("{}: cannot read: it is a directory or a device, not a file", path);
  }
  File file(std::fopen(path.c_str(), "rbe"));
  if (!file) {
    fail(path, "read", last_error());
  }
  return file;
}

/// Random, since the nodes of a farm share folders and process ids.
Path hidden_name_beside(const Path &file)
{
  // Leaves room for the ending within the 255 bytes of a name.
  const std::string name = file.filename().native().size() <= 200 ? file.filename() : Path("long");
  return file.parent_path() / fmt::format(".{}.{:08x}.part", name, std::random_device()());
}

} // namespace

AtomicFile::AtomicFile(Path target) : target_(std::move(target)), replaced_(target_)
{
  std::error_code cause;
  if (target_.has_parent_path()) {
    fs::create_directories(target_.parent_path(), cause);
    if (cause) {
      fail(target_, "make its folder", cause);
    }
  }
  if (fs::exists(target_, cause)) {
    if (!fs::is_regular_file(target_, cause)) {
      throw Error("{}: cannot write: it is a folder or a device, not a file", target_);
    }
    // Renaming would replace a file that its owner has made read-only.
    if (access(target_.c_str(), W_OK) != 0) {
      fail(target_, "write", last_error());
    }
    replaced_ = fs::canonical(target_);
  }
  const Path temporary = hidden_name_beside(replaced_);
  if (!File(std::fopen(temporary.c_str(), "wbxe"))) {
    fail(target_, "write", last_error());
  }
  temporary_ = temporary;
}

AtomicFile::AtomicFile(AtomicFile &&other) noexcept
    : target_(std::move(other.target_)),
      replaced_(std::move(other.replaced_)),
      temporary_(std::exchange(other.temporary_, {}))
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
  File file(std::fopen(temporary_.c_str(), "wbe"));
  // A network file system may say that it is full only on closing.
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fclose(file.release()) != 0) {
    fail(target_, "write", last_error());
  }
}

void AtomicFile::commit()
{
  std::error_code cause;
  if (const fs::file_status earlier = fs::status(replaced_, cause); fs::exists(earlier)) {
    fs::permissions(temporary_, earlier.permissions(), cause);
  }
  fs::rename(temporary_, replaced_, cause);
  if (cause) {
    fail(target_, "write", cause);
  }
  temporary_.clear();
}

std::string with_home_folder(std::string_view typed)
{
  const char *home = std::getenv("HOME");
  return home != nullptr && typed.starts_with("~/") ? std::string(home).append(typed.substr(1))
                                                    : std::string(typed);
}

std::string read_file(const Path &path)
{
  std::string bytes;
  read_file(path, [&](size_t size) { return bytes.assign(size, '\0').data(); });
  return bytes;
}

std::string_view read_file(const Path &path, const std::function<char *(size_t)> &room_for)
{
  const File file = open_for_reading(path);
  std::error_code cause;
  const auto size = fs::file_size(path, cause);
  if (cause) {
    fail(path, "read", cause);
  }
  char *bytes = room_for(size);
  if (std::fread(bytes, 1, size, file.get()) != size) {
    fail(path, "read", last_error());
  }
  return {bytes, size};
}

void write_file(const Path &path, std::string_view bytes)
{
  AtomicFile file(path);
  file.write(bytes);
  if (fdatasync(fileno(open_for_reading(file.temporary_path()).get())) != 0) {
    fail(path, "write", last_error());
  }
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
