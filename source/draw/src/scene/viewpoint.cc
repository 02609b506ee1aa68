#include "scene/viewpoint.hh"

namespace horopter::draw {

Viewpoint Viewpoint::of(const optics::View &view, const optics::Camera &camera)
{
  const float4x4 &pose = view.eye_to_world();
  float4x4 turn = pose;
  turn[3][0] = turn[3][1] = turn[3][2] = 0.0f;

  const float2 center = view.projection().center();
  const float3 right = row(pose, 0) / view.projection().scale().x;
  const float3 down = -row(pose, 1) / view.projection().scale().y;
  const float3 corner = -row(pose, 2) - right * center.x - down * center.y;
  return {.eye = row(pose, 3),
          .to_clip = turn.transposed() * view.eye_to_clip() * float4x4().setScale(float3(1.0f, -1.0f, 1.0f)),
          .from_pixel = {right.x, right.y, right.z, down.x, down.y, down.z, corner.x, corner.y, corner.z},
          .clip_range = {camera.clip_start, camera.clip_end}};
}

void Viewpoint::apply(const gpu::Program &program) const
{
  program.set("eye", eye);
  program.set("to_clip", to_clip);
  program.set("from_pixel", from_pixel);
  program.set("clip_range", clip_range);
  if (ring) {
    program.set("ring_axis", ring->axis);
    program.set("ring_radius", ring->radius);
    program.set("inverse_convergence", ring->inverse_convergence);
    program.set("pole_merge", ring->pole_merge);
  }
}

Frustum::Frustum(const Viewpoint &viewpoint) : eye_(viewpoint.eye), ring_(viewpoint.ring.value_or(Ring()))
{
  const float4x4 &m = viewpoint.to_clip;
  const auto column = [&](int index) { return float4(m[0][index], m[1][index], m[2][index], m[3][index]); };
  for (int axis = 0; axis < 3; axis++) {
    planes_[2 * axis] = column(3) + column(axis);
    planes_[2 * axis + 1] = column(3) - column(axis);
  }
}

Frustum::Overlap Frustum::overlap(const Bounds &bounds) const
{
  const float3 middle = bounds.center() - eye_;
  float3 reach = bounds.size() * 0.5f;
  if (ring_.radius != 0.0f) {
    // The most that the ring moves any point of the box.
    reach += float3(std::abs(ring_.radius) *
                    (1.0f + (length(middle) + length(reach)) * ring_.inverse_convergence));
  }
  Overlap result = Overlap::Whole;
  for (const float4 &plane : planes_) {
    const float inside = dot(xyz(plane), middle) + plane.w;
    const float spread = dot({std::abs(plane.x), std::abs(plane.y), std::abs(plane.z)}, reach);
    if (inside < -spread) {
      return Overlap::None;
    }
    if (inside < spread) {
      result = Overlap::Partial;
    }
  }
  return result;
}

} // namespace horopter::draw
