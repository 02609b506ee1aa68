#pragma once

#include "integrator/guide.hh"
#include "light/light_tree.hh"
#include "volume/medium.hh"

namespace horopter::tracer {

/// A path serves the eye that started it, which comes first, and perhaps the other.
template<typename T> using PerViewer = std::array<T, 2>;

/// A scattering point as one eye sees it.
class Viewer {
public:
  void look_at(const Surface &surface, const float3 &ray_direction)
  {
    bsdf_ = Bsdf(surface, -ray_direction);
    in_volume_ = false;
    fog = nullptr;
    albedo_ = bsdf_.albedo();
    diffuse_share_ = bsdf_.diffuse_share();
  }

  /// `with_shafts` says that equiangular sampling serves this stretch of the ray too.
  void look_into(Medium &medium, float collision, bool with_shafts)
  {
    phase_ = medium.phase_at(collision);
    in_volume_ = true;
    fog = with_shafts ? &medium : nullptr;
    distance = collision;
    albedo_ = float3(1.0f);
    diffuse_share_ = phase_.diffuse_share();
  }

  Response evaluate(const float3 &direction) const
  {
    return in_volume_ ? phase_.evaluate(direction) : bsdf_.evaluate(direction);
  }
  Bounce sample(float2 u, float u_lobe) const
  {
    return in_volume_ ? phase_.sample(u, u_lobe) : bsdf_.sample(u, u_lobe);
  }
  const float3 &albedo() const { return albedo_; }
  float diffuse_share() const { return diffuse_share_; }
  bool is_sharp() const { return !in_volume_ && bsdf_.is_sharp(); }
  /// Null unless it mirrors or refracts at least some light.
  const Bsdf *mirroring() const { return !in_volume_ && bsdf_.has_sharp_bounces() ? &bsdf_ : nullptr; }

  Medium *fog = nullptr;
  float distance;

private:
  Bsdf bsdf_;
  Phase phase_;
  float3 albedo_;
  float diffuse_share_;
  bool in_volume_;
};

struct Vertex {
  void place_on(const Surface &surface)
  {
    receiver = {surface.position, surface.transmission > 0.0f ? float3(0.0f) : surface.face_normal};
    face_normal = surface.face_normal;
    normal = surface.normal;
    clearance = surface.clearance;
  }

  void place_in_volume(const float3 &position)
  {
    receiver = {position, float3(0.0f)};
    face_normal = normal = float3(0.0f);
    clearance = 0.0f;
  }

  Site site() const
  {
    const float3 &p = receiver.position;
    return {p.x, p.y, p.z, face_normal.x, face_normal.y, face_normal.z};
  }

  /// Where a ray in this direction starts.
  float3 origin(const float3 &direction) const
  {
    return receiver.position + face_normal * std::copysign(clearance, dot(direction, face_normal));
  }

  Receiver receiver;
  float3 face_normal;
  float3 normal;
  float clearance;
  /// 2 only at the point that both eyes see.
  int viewer_count = 1;
  PerViewer<Viewer> viewers;
};

} // namespace horopter::tracer
