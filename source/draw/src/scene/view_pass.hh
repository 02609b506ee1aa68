#pragma once

#include "store.hh"

namespace horopter::draw {

/// What all views of one frame have in common.
struct ViewSetup {
  Look look;
  int samples = 1;
  /// Premultiplied, where the world's map is not shown.
  float4 background{0.0f};
  bool shows_sky = false;
  bool shows_volumes = false;
};

/// Draws one perspective view into samples of its own. It has two steps, so that both eyes can be handed to
/// the driver before either is waited for.
class ViewPass {
public:
  /// Only `pixels` of a view of that size are drawn.
  void rasterize(Resources &resources, const ViewSetup &setup, const DrawList &list,
                 const Viewpoints &viewpoints, int2 size, const Imath::Box2i &pixels);
  /// The target's second colour, if it has one, gets the depth.
  void resolve(Resources &resources, const ViewSetup &setup, const gpu::Target &target);

private:
  Defines defines() const;
  void draw_sky(gpu::Pass &pass, Resources &resources) const;
  void march_volumes(Resources &resources);

  gpu::Texture color_;
  gpu::Texture depth_;
  gpu::Texture volume_light_;
  gpu::Texture volume_transmittance_;
  Viewpoint viewpoint_;
  Imath::Box2i pixels_;
};

} // namespace horopter::draw
