#pragma once

#include "movie/ffmpeg.hh"

namespace horopter::image {

/// Carries the sound tracks of one movie into another: as they are where the container suits them, and
/// otherwise as AAC.
class Sound {
public:
  /// Adds streams to `output`, which is called `name`. Times are seconds from the source's first frame.
  Sound(const Path &source, double start, double duration, AVFormatContext &output, const Path &name);
  ~Sound();

  /// Writes what sounds before this many seconds into the output.
  void write_until(double time);
  void finish();

private:
  class Track;

  Demuxer file_;
  double start_;
  double duration_;
  double written_ = -std::numeric_limits<double>::infinity();
  /// By the source's stream index; null for those that are not sound.
  std::vector<std::unique_ptr<Track>> tracks_;
};

} // namespace horopter::image
