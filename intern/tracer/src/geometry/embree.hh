#pragma once

#include "optics/view.hh"
#include "tracer/scene.hh"

#include <embree4/rtcore.h>

#include <map>
#include <utility>

namespace horopter::tracer {

struct ReleaseScene {
  void operator()(RTCScene scene) const { rtcReleaseScene(scene); }
};
using EmbreeScene = std::unique_ptr<RTCSceneTy, ReleaseScene>;

inline constexpr unsigned every_rig = ~0U;

EmbreeScene new_scene(RTCBuildQuality quality, RTCSceneFlags flags = RTC_SCENE_FLAG_NONE);
/// Builds the BVH. Throws if Embree fails.
void commit(const EmbreeScene &scene);

/// A copy of the mesh in a pose. Hits on it go to the query's filter only if `filtered`.
void add_triangles(const EmbreeScene &scene, int id, const Mesh &mesh, const float4x4 &pose, unsigned mask,
                   bool filtered, RTCBuildQuality quality = RTC_BUILD_QUALITY_MEDIUM);
void add_instance(const EmbreeScene &scene, int id, RTCScene prototype, const Poses &poses, unsigned mask);

/// A BVH for each mesh in its own space, kept for as long as each round of use asks for it.
class Prototypes {
public:
  explicit Prototypes(RTCSceneFlags flags = RTC_SCENE_FLAG_NONE) : flags_(flags) {}

  void begin_round() { previous_ = std::exchange(current_, {}); }
  RTCScene get(const std::shared_ptr<const Mesh> &mesh, bool filtered);
  void end_round() { previous_.clear(); }

private:
  using Scenes = std::map<std::pair<std::shared_ptr<const Mesh>, bool>, EmbreeScene>;
  RTCSceneFlags flags_;
  Scenes current_;
  Scenes previous_;
};

inline RTCRay embree_ray(const optics::Ray &ray, float time, unsigned mask = every_rig)
{
  const float3 &o = ray.origin;
  const float3 &d = ray.direction;
  return {o.x, o.y, o.z, ray.start, d.x, d.y, d.z, time, ray.end, mask, 0, 0};
}

} // namespace horopter::tracer
