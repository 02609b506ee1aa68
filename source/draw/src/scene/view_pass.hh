#pragma once

#include "store.hh"

namespace horopter::draw {

/// What all views of one frame have in common.
struct ViewSetup {
  Look look;
  int samples = 1;
  /// Multisamples depth alone, and shades each pixel once and nothing that is hidden. A software renderer
  /// shades every layer of a multisampled view, hidden or not, so this is several times quicker there.
  bool defers_shading = false;
  /// Premultiplied, where the world's map is not shown.
  float4 background{0.0f};
  bool shows_sky = false;
  bool shows_volumes = false;
};

/// Draws one perspective view for one eye or two. Each step is handed to the driver for both eyes before the
/// next waits for either.
class ViewPass {
public:
  struct Request {
    std::span<const Viewpoints> eyes;
    int2 size;
    /// Only these are drawn.
    Imath::Box2i pixels;
    DrawList::Options culling;
    /// For each eye. A second colour gets the depth.
    std::span<const gpu::Target> targets;
  };
  /// Of shading one eye.
  struct Effort {
    int calls;
    int64_t triangles;
  };

  explicit ViewPass(Resources &resources) : resources_(resources) {}

  Effort draw(const ViewSetup &setup, const Request &request);

private:
  struct Buffers {
    gpu::Texture color;
    gpu::Texture depth;
    /// For deferred shading.
    gpu::Texture coverage;
    gpu::Texture planes;
    gpu::Texture volume_light;
    gpu::Texture volume_transmittance;
  };

  DrawList find_coverage(const Request &request);
  void draw_depths(const DrawList &list, const Request &request, bool clears);
  void keep_farthest(const Buffers &buffers);
  void shade(const ViewSetup &setup, const Request &request, const DrawList &list, size_t eye);
  void draw_sky(gpu::Pass &pass, const Viewpoint &viewpoint);
  void march_volumes(const Request &request, size_t eye);
  void resolve(const ViewSetup &setup, const Request &request, size_t eye);
  Defines defines(const Viewpoint &viewpoint) const;

  Resources &resources_;
  std::array<Buffers, 2> buffers_;
  float4x4 sample_offsets_;
  /// What the last view saw is likely to hide most of what this one does not.
  ClusterSet last_seen_;
};

} // namespace horopter::draw
