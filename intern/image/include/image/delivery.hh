#pragma once

#include "image/clip.hh"
#include "image/color.hh"
#include "image/display_mode.hh"

namespace horopter::image {

class Source;

enum class Codec { H264, H265, ProRes };
enum class ExrCompression { Zip, None, Piz, Dwaa };

std::span<const Choice<Codec>> codec_choices();
std::span<const Choice<ExrCompression>> exr_compression_choices();

/// How pictures are written. The extension of the output chooses the file type.
struct OutputSettings {
  DisplaySettings display;
  /// Not applied to files of linear light, such as OpenEXR.
  ColorSettings color;
  /// Bits in a sample: 8, 10, 12, 16 or 32. 0 is half floats in OpenEXR, and otherwise 8 or what the input
  /// has.
  int bit_depth = 0;
  /// Of JPEG and movies, from 1 to 100.
  int quality = 92;
  Codec codec = Codec::H264;
  ExrCompression exr_compression = ExrCompression::Zip;

  bool operator==(const OutputSettings &) const = default;
};

struct Destination {
  /// A Pattern.
  Path output;
  /// If given, the right eye goes here and the left to `output`.
  Path output_right = {};
  /// If given, each eye is drawn through this warp mesh.
  Path warp_mesh = {};
  /// Of a warped eye. Zero takes the mesh's shape.
  int2 warp_size{0};
  bool may_replace = true;
};

/// A destination that may replace nothing has these files already.
class WouldReplace : public Error {
public:
  explicit WouldReplace(std::vector<Path> found)
      : Error("{}: exists already", found.front()), files(std::move(found))
  {
  }

  std::vector<Path> files;
};

/// Writes a clip's frames on other threads while the next ones are made. Each file appears whole or not at
/// all. Colour passes through the view, then the warp, then the display mode.
class Delivery {
public:
  /// Throws before any work is done if the output cannot hold the clip, cannot be written, or is an input.
  /// If the frames will be those of a source, unchanged, name it as the `original`. Where pixels only move
  /// from one movie to another, they are then taken from it as they are decoded, and none is made.
  Delivery(const Destination &destination, const OutputSettings &settings, const Clip &clip,
           const Source *original = nullptr);
  Delivery(const Delivery &) = delete;
  Delivery &operator=(const Delivery &) = delete;
  /// Without finish(), stills already handed over are completed and a movie is discarded.
  ~Delivery();

  /// The files that a frame goes to.
  std::vector<Path> files(int frame) const;

  /// Waits only if earlier frames are piling up, and rethrows their errors. A movie needs the clip's order.
  void write(int frame, Frame picture);
  /// The same for a picture that make() gives on a worker thread, several frames at once.
  void write(int frame, std::function<Frame()> make);
  /// Waits for everything, and returns the files written.
  std::vector<Path> finish();

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace horopter::image
