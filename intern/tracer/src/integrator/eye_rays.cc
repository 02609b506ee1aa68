#include "integrator/eye_rays.hh"

#include "base/error.hh"

namespace horopter::tracer {

EyeRays::EyeRays(const PlacedCamera &camera, const optics::Raster &raster, std::optional<optics::Eye> eye)
{
  if (int(camera.rigs.size()) >= most_rigs) {
    throw Error("the camera has {} extra rigs, and the limit is {}", camera.rigs.size(), most_rigs - 1);
  }
  for (const float4x4 &pose : camera.poses) {
    poses_.push_back(optics::rigid_pose(pose));
    if (!(determinant3(poses_.back()) > 0.5f && max_magnitude(row(pose, 3)) < 1e15f)) {
      throw Error("the camera has no direction: its scale is zero, or its place is out of range");
    }
  }
  for (int rig = 0; rig <= (eye ? int(camera.rigs.size()) : 0); rig++) {
    views_.emplace_back(camera.for_rig(rig), raster, middle(poses_), eye);
  }
}

void EyeRays::look(const Bvh &bvh, std::span<Sight> sights) const
{
  const int rigs = int(views_.size());
  for (int rig = 0; rig < rigs; rig++) {
    std::array<Probe, packet_size> probes;
    std::array<Sight *, packet_size> askers;
    size_t count = 0;
    for (Sight &sight : sights) {
      std::optional<Ray> ray = with_view(
          rig, sight.time, [&](const optics::View &view) { return view.ray(sight.spot, sight.lens); });
      if (rig == 0) {
        sight.ray.reset();
        sight.hit = {};
      }
      if (!ray) {
        continue;
      }
      if (poses_.size() > 1) {
        // Between its steps a turning pose shrinks a little.
        ray->direction = normalize(ray->direction);
      }
      probes[count] = {*ray, sight.time, sight.u_opacity, {}};
      askers[count++] = &sight;
    }
    // Instances of a rig that the camera lacks go with its own.
    const unsigned mask = rig > 0 ? 1U << rig : 1U | unsigned(uint64_t(every_rig) << rigs);
    bvh.nearest(std::span(probes).first(count), mask);
    for (size_t index = 0; index < count; index++) {
      Sight &sight = *askers[index];
      const Probe &probe = probes[index];
      const auto depth = [&](const Ray &ray, const Hit &hit) {
        return hit ? view().depth(ray.at(hit.distance)) : infinity;
      };
      if (!sight.ray || depth(probe.ray, probe.hit) < depth(*sight.ray, sight.hit)) {
        sight.ray = probe.ray;
        sight.hit = probe.hit;
        sight.rig = rig;
      }
    }
  }
}

} // namespace horopter::tracer
