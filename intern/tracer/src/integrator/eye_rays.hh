#pragma once

#include "geometry/bvh.hh"
#include "geometry/pose.hh"

namespace horopter::tracer {

/// A camera ray: what is asked, and what it finds.
struct Sight {
  float2 spot;
  float2 lens{0.0f};
  float time = 0.5f;
  float u_opacity = 0.5f;

  /// Nothing outside the picture of a fisheye or cube map.
  std::optional<Ray> ray;
  Hit hit;
  int rig = 0;
};

/// The rays of one eye, or of the mono camera, through the shutter's time and through each rig.
class EyeRays {
public:
  EyeRays(const PlacedCamera &camera, const optics::Raster &raster, std::optional<optics::Eye> eye);

  /// Returns use(view).
  template<typename Use> auto with_view(int rig, float time, Use use) const
  {
    return poses_.size() == 1 ? use(views_[rig]) : use(views_[rig].moved_to(pose_at(poses_, time)));
  }

  /// For up to packet_size neighbouring sights. With several rigs, the nearest surface of any wins.
  void look(const Bvh &bvh, std::span<Sight> sights) const;

  /// Of the pixel around a sight that has a ray.
  float solid_angle(const Sight &sight) const
  {
    return with_view(sight.rig, sight.time,
                     [&](const optics::View &view) { return view.pixel_solid_angle(*sight.ray); });
  }

  const optics::View &view() const { return views_[0]; }
  bool has_one_rig() const { return views_.size() == 1; }

private:
  std::vector<optics::View> views_;
  Poses poses_;
};

} // namespace horopter::tracer
