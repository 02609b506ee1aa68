#pragma once

#include "scene/depth_pyramid.hh"
#include "scene/stored_scene.hh"

#include <functional>

namespace horopter::draw {

class Lighting;

/// How a list is drawn.
struct Look {
  Style style = Style::Lit;
  /// For the lit style.
  const Lighting *lighting = nullptr;
  /// For the studio style.
  float4x4 camera_pose;
  /// Whether the second output gets the plane of each surface, as coverage.glsl reads it.
  bool writes_planes = false;
  /// Added to the state that each kind of surface needs.
  gpu::DrawState state;
};

/// By the numbering of StoredScene::Item.
using ClusterSet = std::vector<bool>;

/// What some eyes see of a scene, culled once for all of them and gathered into as few calls as can be.
class DrawList {
public:
  using Filter = std::function<bool(const tracer::Instance &)>;

  struct Options {
    Filter filter;
    /// With rings, edges are divided this finely.
    float pieces_per_radian = 0.0f;
    /// For each eye. What lies behind them all is left out.
    std::span<const DepthPyramid> occluders;
    /// If given, only these are considered.
    const ClusterSet *among = nullptr;
  };

  DrawList(const StoredScene &scene, std::span<const Viewpoints> eyes, Options options);

  /// The surfaces whose opacity is from `first` to `last`.
  void draw(gpu::Pass &pass, Shaders &shaders, const Viewpoints &viewpoints, const Look &look, Opacity first,
            Opacity last) const;

  const ClusterSet &clusters() const { return clusters_; }
  int call_count() const;
  int64_t triangle_count() const { return triangle_count_; }

private:
  /// What one use of the shader must have in common.
  struct Key {
    Opacity opacity;
    int material;
    int rig;
    bool vertex_colors;
    bool tessellated;

    auto operator<=>(const Key &) const = default;
  };
  struct Visible {
    Key key;
    int instance;
    float distance;
    /// Its clusters need no culling of their own.
    bool whole;
    /// It is listed twice: for the clusters that are tessellated, and for the rest.
    bool split = false;
  };
  /// Several meshes in one pose, or one mesh in several.
  struct Call {
    int first_pose;
    int pose_count;
    gpu::IndexRuns runs;
  };
  struct Batch {
    Key key;
    float distance;
    std::vector<Call> calls;
  };
  using Pose = std::array<float3, 4>;

  Frustum::Overlap overlap(const Bounds &bounds, int rig) const;
  bool needs_dividing(float edge, const Bounds &bounds) const;
  std::vector<Visible> cull(const float3 &eye) const;
  void add_batch(std::span<const Visible> members, std::vector<Pose> &poses);
  void add_clusters(const Visible &member, gpu::IndexRuns &runs);

  const StoredScene &scene_;
  std::span<const Viewpoints> eyes_;
  Options options_;
  /// For each rig, one for each eye.
  std::vector<std::vector<Frustum>> frusta_;
  std::vector<Batch> batches_;
  ClusterSet clusters_;
  gpu::Buffer poses_;
  int64_t triangle_count_ = 0;
};

} // namespace horopter::draw
