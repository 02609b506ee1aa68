#pragma once

#include "image/pattern.hh"
#include "movie/movie.hh"

// Which files a Source's inputs stand for.

namespace horopter::image {

/// The files of one input: a still, a sequence or a movie.
struct Track {
  Pattern pattern;
  /// What %V stands for.
  std::optional<Eye> eye;
  /// For messages.
  std::string name;
  std::vector<int> frames;
  std::unique_ptr<MovieReader> movie;

  explicit Track(const Path &input, std::optional<Eye> view = std::nullopt);

  Path path(int frame) const { return pattern.path(frame, eye); }
  Path first_path() const { return path(frames.empty() ? 1 : frames.front()); }
  bool is_still() const { return !movie && !pattern.has_frame(); }
  bool exists() const;

  /// Returns the first file's header. A movie stays open, and its frames are listed.
  Header open();
};

/// One that holds whatever there is, or the left and the right.
std::vector<Track> find_tracks(const std::vector<Path> &inputs, bool find_partner);

} // namespace horopter::image
