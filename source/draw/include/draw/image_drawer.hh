#pragma once

#include "draw/presenter.hh"
#include "draw/resources.hh"
#include "image/color.hh"
#include "optics/depth_solver.hh"

namespace horopter::draw {

/// How the image editor looks at a picture.
struct ImageView {
  /// Pixels of the canvas to one of the picture; 0 fits it into the window.
  float zoom = 0.0f;
  /// Of the picture's middle from the canvas's, in the picture's pixels.
  float2 pan{0.0f};
  /// Empty is colour, and "alpha" its alpha. Depth is shown from white to black, and disparity from red in
  /// front of the screen to blue behind.
  std::string pass;
  image::ColorSettings color;
  /// For a picture whose lens is panoramic.
  dna::Seat seat;
  /// If given, each eye is shown through it.
  Path warp_mesh;
  bool safe_area = false;
  /// Tints what lies outside the budget, if the picture has a disparity pass.
  std::optional<optics::DepthBudget> depth_warnings;
};

/// Where a picture lies in a window. Needs no OpenGL.
class ImageFraming {
public:
  ImageFraming(const image::Frame &image, const ImageView &view, const Screen &screen);

  Layout layout;
  Area picture;
  /// The view's, or the one that fits.
  float zoom = 1.0f;

  /// The position in the picture under the pointer, from a seat too. Nothing outside it.
  std::optional<float2> pixel_at(const Pointer &pointer) const;

  /// These change a view that has this framing. From a seat they turn and zoom the seat.
  void pan(ImageView &view, float2 drag) const;
  void zoom_about(ImageView &view, float factor, const Pointer &pointer) const;

private:
  image::Format format_;
  std::optional<dna::Seat> seat_;
  bool is_warped_;
};

/// Draws a mono or stereo picture in any display mode. The screen's `stereo.eye` chooses one eye or both.
class ImageDrawer {
public:
  explicit ImageDrawer(std::shared_ptr<Resources> resources);
  ~ImageDrawer();

  /// Uploads only buffers that it has not seen. Throws an Error for the user if the driver cannot do it.
  void draw(const image::Frame &image, const ImageView &view, const Screen &screen, Canvases &canvases);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace horopter::draw
