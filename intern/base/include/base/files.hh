#pragma once

#include "base/error.hh"

#include <functional>
#include <string>
#include <string_view>

namespace horopter {

/// A file that appears whole or not at all. Write to temporary_path(), then commit().
/// Without a commit the temporary file is removed, and an earlier file at the target stays as it was.
/// A file that is replaced keeps its permissions, and a symbolic link to it stays one.
class AtomicFile {
public:
  /// Makes the folders that lead to `target`. Throws if it cannot be written.
  explicit AtomicFile(Path target);
  AtomicFile(AtomicFile &&other) noexcept;
  AtomicFile &operator=(AtomicFile &&) = delete;
  ~AtomicFile();

  const Path &target() const { return target_; }
  /// A hidden name beside the target, ending in `.part` so that nothing takes it for a finished file.
  const Path &temporary_path() const { return temporary_; }

  void write(std::string_view bytes) const;
  void commit();

private:
  Path target_;
  /// The target, or the file that it links to.
  Path replaced_;
  Path temporary_;
};

/// A typed path, with the home folder in place of a leading `~/`. No shell does that in quotes or after `=`.
std::string with_home_folder(std::string_view typed);

std::string read_file(const Path &path);
/// Into the memory that `room_for` gives for the file's size.
std::string_view read_file(const Path &path, const std::function<char *(size_t)> &room_for);

/// Atomically, making folders as needed. For documents: it waits for the disk, to outlast a power cut.
void write_file(const Path &path, std::string_view bytes);

/// Throws unless `path` is a file that can be read.
void require_readable(const Path &path);

/// Throws unless `path` could be written, making its folders. Leaves no file behind.
void require_writable(const Path &path);

/// With the dot, as in ".exr".
std::string lowercase_extension(const Path &path);

} // namespace horopter
