#pragma once

#include "tracer/scene.hh"

#include <Imath/ImathBoxAlgo.h>

namespace horopter::tracer {

/// `time` runs from 0 to 1 while the shutter is open. Matrices blend linearly between steps, as in Embree.
inline float4x4 pose_at(const Poses &poses, float time)
{
  if (poses.size() == 1) {
    return poses[0];
  }
  const float place = time * float(poses.size() - 1);
  const size_t step = std::min(size_t(place), poses.size() - 2);
  return mix(poses[step], poses[step + 1], place - float(step));
}

inline float determinant3(const float4x4 &pose)
{
  return dot(row(pose, 0), cross(row(pose, 1), row(pose, 2)));
}

/// Around the box in every pose.
inline Bounds swept_bounds(const Bounds &box, const Poses &poses)
{
  Bounds swept;
  for (const float4x4 &pose : poses) {
    swept.extendBy(Imath::transform(box, pose));
  }
  return swept;
}

inline float max_magnitude(const float3 &v)
{
  return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

} // namespace horopter::tracer
