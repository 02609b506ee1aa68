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

} // namespace horopter::editors
