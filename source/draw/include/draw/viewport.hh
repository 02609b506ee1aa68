#pragma once

#include "draw/gizmo.hh"
#include "draw/presenter.hh"
#include "draw/resources.hh"

namespace horopter::draw {

/// Everything that a viewport shows. Both eyes come from the one snapshot, and so from the same instant.
struct ViewportContent {
  kernel::Snapshot snapshot;
  dna::View3D view;
  /// Indices into the shot's objects.
  std::vector<int> selected;
  std::optional<Gizmo> gizmo;
  bool highlight_convergence_plane = false;
  /// For rendered shading: the tracer's picture of the Framing, at any size. Until there is one, the view is
  /// textured.
  std::optional<image::Image> rendered;
  /// For a shot's first picture, which waits for no texture. Without a graphics card it is drawn at half the
  /// size, for one eye, with no multisampling.
  bool is_draft = false;
};

/// Draws the 3D view of one window. It keeps the eyes' pictures, so a call that changes only overlays or
/// the colour view does not draw the scene again.
class Viewport {
public:
  explicit Viewport(std::shared_ptr<Resources> resources);
  ~Viewport();

  /// Throws an Error for the user if the driver cannot do it, or a warp mesh cannot be read.
  void draw(const ViewportContent &content, const Screen &screen, Canvases &canvases);

  /// Of the last draw(), as optics::View::depth and infinite for the sky: one channel over Framing::raster,
  /// with its data window cut to the camera's frame. Waits for the graphics card.
  image::Views<image::Pixels> read_depth() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace horopter::draw
