#pragma once

#include "image/source.hh"

namespace horopter::editors {

/// How files are read, where they do not say so themselves.
struct FileReading : image::SourceSettings {
  FileReading() { find_partner = true; }

  /// Replaces the files' own projection, unless it is perspective.
  image::Lens lens;
  /// Of stills; zero is the usual rate.
  float fps = 0.0f;
};

/// Picture inputs, as image::Source takes them.
struct ShownFiles {
  std::vector<Path> files;
  FileReading reading = {};
};

/// With #### for the last number in its name.
inline Path as_sequence(const Path &file)
{
  std::string stem = file.stem();
  constexpr const char *digits = "0123456789";
  if (const size_t last = stem.find_last_of(digits); last != std::string::npos) {
    const size_t first = stem.find_last_not_of(digits, last) + 1;
    stem.replace(first, last + 1 - first, last + 1 - first, '#');
  }
  return file.parent_path() / (stem + file.extension().string());
}

} // namespace horopter::editors
