#pragma once

#include "base/math.hh"

#include <cstdint>

namespace horopter::tracer {

/// A place on a triangle of an instance.
struct Spot {
  int instance = -1;
  uint32_t triangle = 0;
  /// Of the second and third corner.
  float2 weights{0.0f};
};

struct Hit : Spot {
  float distance = infinity;
  /// As Embree gives it: of any length, and in object space unless the instance is baked into world space.
  float3 face_normal{0.0f};
  bool is_baked = false;

  explicit operator bool() const { return instance >= 0; }
};

/// The material at a hit. Nothing in it depends on the eye but the side: normals face the ray that found it.
struct Surface {
  float3 position;
  float3 face_normal;
  float3 normal;
  /// How far off the face a new ray must start.
  float clearance;
  bool from_outside = true;
  bool is_unlit = false;

  float3 base_color;
  float3 emission{0.0f};
  float metallic = 0.0f;
  float roughness;
  float ior = 1.5f;
  float specular = 1.0f;
  float3 specular_color{1.0f};
  float transmission = 0.0f;
  bool thin_walled = true;
  float clearcoat = 0.0f;
  float clearcoat_roughness = 0.0f;
  float3 clearcoat_normal;
  float3 sheen_color{0.0f};
  float sheen_roughness = 0.0f;
};

} // namespace horopter::tracer
