#pragma once

#include "base/error.hh"

#include <vector>

namespace horopter::image {

struct FileType {
  enum class Kind { Exr, Png, Jpeg, Tiff, Other, Movie, StillInput, MovieInput };
  /// What the extension promises about the eyes.
  enum class Holds { Anything, TwoViews, Packed };

  std::string_view extension;
  Kind kind;
  /// The usual one first. 32 is floats.
  std::vector<int> bit_depths = {};
  bool has_alpha = false;
  Holds holds = Holds::Anything;

  bool is_writable() const { return kind != Kind::StillInput && kind != Kind::MovieInput; }
};

/// By the extension, in either case. Null if that is no picture's.
const FileType *find_file_type(const Path &path);
/// For messages.
std::string writable_extensions();

} // namespace horopter::image
