#pragma once

#include "scene/stored_scene.hh"
#include "scene/viewpoint.hh"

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
  /// Added to the state that each kind of surface needs.
  gpu::DrawState state;
};

/// What some eyes see of a scene, culled once for all of them and gathered into as few calls as can be.
class DrawList {
public:
  using Filter = std::function<bool(const tracer::Instance &)>;

  /// With rings, edges are divided into `pieces_per_radian`.
  DrawList(const StoredScene &scene, std::span<const Viewpoints> eyes, const Filter &filter = {},
           float pieces_per_radian = 0.0f);

  /// The surfaces whose opacity is from `first` to `last`.
  void draw(gpu::Pass &pass, Shaders &shaders, const Viewpoints &viewpoints, const Look &look, Opacity first,
            Opacity last) const;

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
    bool whole;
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
  std::vector<Visible> cull(const float3 &eye, const Filter &filter) const;
  void add_batch(std::span<const Visible> members, std::vector<Pose> &poses);
  void add_clusters(const Visible &member, gpu::IndexRuns &runs);

  const StoredScene &scene_;
  float pieces_per_radian_;
  /// For each rig, one for each eye.
  std::vector<std::vector<Frustum>> frusta_;
  std::vector<Batch> batches_;
  gpu::Buffer poses_;
  int64_t triangle_count_ = 0;
};

} // namespace horopter::draw
