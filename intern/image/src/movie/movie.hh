#pragma once

#include "image/delivery.hh"
#include "stored.hh"

struct AVFrame;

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
};

/// The file appears only with commit().
class MovieWriter {
public:
  using Picture = std::shared_ptr<AVFrame>;

  MovieWriter(const Path &path, const MovieSettings &settings);
  ~MovieWriter();

  /// From RGB bytes or words. Safe on any thread.
  Picture prepare(const Samples &samples) const;
  void append(const Picture &picture);
  void finish();
  void commit();

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace horopter::image
