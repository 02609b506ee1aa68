#pragma once

#include "image/image.hh"

namespace horopter::image {

/// Larger pictures are refused.
inline constexpr int longest_side = 65500;
inline constexpr int64_t most_pixels = 600'000'000;

inline constexpr double slowest_rate = 0.01;
inline constexpr double fastest_rate = 1000.0;

inline bool is_frame_rate(double rate)
{
  return rate >= slowest_rate && rate <= fastest_rate;
}

/// A run of pictures, described before any of them is read or made.
struct Clip {
  Format format;
  Eyes eyes = Eyes::Mono;
  /// In the order that they come.
  std::vector<int> frames = {1};
  double frame_rate = 24.0;
  /// Its files record no rate, so it has the usual one.
  bool is_rate_assumed = false;
  /// Of the files that it comes from: 8 to 16 for whole numbers, 32 for floats, 0 for half floats or no file.
  int bit_depth = 0;
  /// Every file that it is made from. None of them is ever overwritten.
  std::vector<Path> inputs = {};
  /// A movie whose sound goes with it, starting at frame 1.
  Path sound = {};
  /// What errors call it.
  std::string name = {};
  /// A short ASCII word that its stills carry, such as a hash of what made them.
  std::string stamp = {};
};

/// Whether the stills were written as this frame of a clip with this stamp, each in its present place among
/// them.
bool have_stamp(const std::vector<Path> &files, const std::string &stamp, int frame);

/// By its extension.
bool is_movie(const Path &path);
/// By its extension: a still or a movie, not a scene or a shot.
bool is_picture(const Path &path);
/// By its extension: whether the file has room for more than colour.
bool can_keep_passes(const Path &path);

} // namespace horopter::image
