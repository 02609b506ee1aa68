#pragma once

#include "dna/view3d.hh"
#include "draw/resources.hh"
#include "tracer/tracer.hh"

namespace horopter::draw {

/// A picture of a scene, with no overlays.
struct SceneView {
  std::shared_ptr<const tracer::Scene> scene;
  tracer::PlacedCamera camera;
  optics::Raster raster;
  tracer::Views views = tracer::Views::Both;
  /// Rendered shading is drawn as textured.
  dna::DrawSettings settings;
  bool transparent_background = false;
  /// Whether to make the depth pass too.
  bool depth = false;

  bool operator==(const SceneView &) const = default;
};

/// The viewport's pictures, into memory. Submit a frame before collecting the last, and the driver draws one
/// while the other is read.
class Offscreen {
public:
  explicit Offscreen(std::shared_ptr<Resources> resources);
  ~Offscreen();

  /// The picture has the raster's size at any render scale.
  void submit(const SceneView &view);
  /// The oldest that has been submitted, in linear light. The floating window is not applied.
  image::Image collect();

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace horopter::draw
