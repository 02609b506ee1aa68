#pragma once

#include "image/clip.hh"
#include "image/display_mode.hh"

namespace horopter::image {

struct Video;

struct SourceSettings {
  /// How one file holds both eyes, if it does not say so itself or says it wrongly.
  DisplayMode layout = DisplayMode::Auto;
  bool swap_eyes = false;
  /// Empty is sRGB for whole numbers and linear Rec.709 for floats.
  std::string color_space = {};
  /// False skips all but colour, which is quicker.
  bool passes = true;
  /// Whether a lone `name_L.png` or `left/name.png` brings in its partner, if that exists.
  bool find_partner = false;

  bool operator==(const SourceSettings &) const = default;
};

/// Any picture input: one stereo or mono file, two files with the left first, or a pattern; stills, sequences
/// and movies. Safe on any thread. A movie counts from frame 1, and is quickest read in order.
class Source {
public:
  /// Reads headers only. Throws if a file is missing or the eyes do not match.
  explicit Source(const std::vector<Path> &inputs, const SourceSettings &settings = {});
  Source(Source &&) noexcept;
  Source &operator=(Source &&) noexcept;
  ~Source();

  /// A sequence's frames run from its first file to its last, gaps included.
  const Clip &clip() const;
  /// One picture, which stands for every frame.
  bool is_still() const;
  bool has_frame(int frame) const;
  /// Throws, naming the file, unless all these frames are there.
  void require_frames(std::span<const int> frames) const;
  /// The files that a frame is read from.
  std::vector<Path> files(int frame) const;

  Image image(int frame) const;
  /// The same picture, left as bytes if the file holds 8 bits.
  Frame frame(int frame) const;
  /// For Delivery: the same as it is decoded. Nothing unless movies hold each eye upright and at full size.
  std::optional<Video> video(int frame) const;

  /// For `info`: how the eyes are stored, as a display mode's name or "multi-view", "two files" or "mono".
  const std::string &layout() const;
  /// For `info`: the file type or codec.
  const std::string &encoding() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The other eye's file, if the name has a word for an eye, as `shot_L.png` and `left/shot.png` do.
std::optional<Path> partner_name(const Path &path);

} // namespace horopter::image
