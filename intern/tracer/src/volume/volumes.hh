#pragma once

#include "geometry/embree.hh"
#include "shading/surfaces.hh"
#include "volume/majorants.hh"

namespace horopter::tracer {

/// A volume in the scene, with its density folded into the coefficients.
struct Body {
  const Volume *volume;
  float3 extinction;
  float3 scatter;
  float3 emission;
  /// Tentative collisions a metre where the pattern is 1.
  float collision_rate;
  /// Null where the density is constant.
  std::shared_ptr<const Majorants> majorants;

  /// Null for the world's.
  const Poses *poses = nullptr;
  float4x4 to_object;
  Bounds box;
  /// -1 if the mesh is wound inward.
  float winding = 1.0f;

  /// Whose direction keeps the world's distances.
  Ray in_object_space(const Ray &ray, float time) const;
};

/// Where a ray is inside a body.
struct Span {
  const Body *body;
  float from;
  float to;
};

/// Finds the volumes along rays. No path carries a list of what it is in: each ray works that out from where
/// it would leave each mesh. So volumes overlap and nest freely, and each eye may start inside or outside.
class Volumes {
public:
  /// Memory that a thread keeps between rays.
  struct Crossing {
    int body;
    float distance;
    bool leaves;
  };

  void update(const Scene &scene, const Surfaces &surfaces);
  /// Sizes the world's volume to hold the scene and this point.
  void enclose(const float3 &camera);

  bool is_empty() const { return is_empty_; }
  bool scatters() const { return scatters_; }

  void find(const Ray &ray, float time, std::vector<Span> &spans, std::vector<Crossing> &scratch) const;

private:
  Body make_body(const Volume &volume, const Bounds &pattern_box, float diameter);
  void find_in_meshes(const Ray &ray, float time, std::vector<Span> &spans,
                      std::vector<Crossing> &crossings) const;

  std::vector<Body> bodies_;
  /// Bodies whose mesh is its own bounding box, which need no BVH.
  std::vector<int> boxes_;
  Prototypes prototypes_{RTC_SCENE_FLAG_ROBUST};
  EmbreeScene meshes_;
  std::vector<std::shared_ptr<const Majorants>> majorants_;
  bool is_empty_ = true;
  bool scatters_ = false;

  const Volume *world_volume_ = nullptr;
  std::optional<Body> world_;
  Bounds scene_bounds_;
};

} // namespace horopter::tracer
