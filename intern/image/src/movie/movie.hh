#pragma once

#include "image/delivery.hh"
#include "movie/video.hh"
#include "stored.hh"

namespace horopter::image {

/// How many frames a job works on at once.
inline constexpr int most_frames_at_once = 8;

class MovieReader {
public:
  /// Throws if the file is cut off.
  explicit MovieReader(const Path &path);
  ~MovieReader();

  const Header &header() const;
  int frame_count() const;
  double frame_rate() const;
  bool has_sound() const;

  /// Counts from 0. Safe on any thread, and quick for frames that are asked for roughly in order.
  /// The layout says where the picture has a seam.
  Stored read(int index, DisplayMode layout) const;
  /// The same as it is decoded: one view, or left then right.
  std::vector<VideoFrame> decode(int index) const;

private:
  class Decoder;
  std::unique_ptr<Decoder> decoder_;
};

struct MovieSettings {
  /// Of one eye.
  Format eye;
  /// Of the packed picture.
  int2 size{0};
  DisplayMode layout = DisplayMode::Auto;
  Codec codec = Codec::H264;
  int bit_depth = 8;
  int quality = 92;
  double frame_rate = 24.0;
  /// A movie to take sound from, and the span of its frames, counted from 0, that is being written.
  Path sound;
  int first_frame = 0;
  int frame_count = 0;
  /// The first of the frames that are to be passed on as they are, if that can be done.
  std::optional<Video> original;
};

/// The file appears only with commit().
class MovieWriter {
public:
  MovieWriter(const Path &path, const MovieSettings &settings);
  ~MovieWriter();

  /// From RGB bytes or words. Safe on any thread.
  VideoFrame prepare(const Samples &samples) const;
  /// Whether it can be passed on with no conversion.
  bool takes(const Video &video) const;
  /// The same for one view, or a pair to pack, that it takes.
  VideoFrame prepare(std::span<const VideoFrame> views) const;
  void append(const VideoFrame &picture);
  void finish();
  void commit();

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace horopter::image
