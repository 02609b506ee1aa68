#pragma once

#include "base/math.hh"

// Maps from the unit square to shapes, which keep neighbours together and so keep samples stratified.

namespace horopter::tracer {

inline constexpr float inverse_pi = 1.0f / pi;

inline float safe_sqrt(float value)
{
  return std::sqrt(std::max(value, 0.0f));
}

inline float2 xy(const float4 &u)
{
  return {u.x, u.y};
}

/// Right-handed axes around a unit vector.
struct Frame {
  explicit Frame(const float3 &axis) : z(axis)
  {
    const float sign = std::copysign(1.0f, z.z);
    const float a = -1.0f / (sign + z.z);
    const float b = z.x * z.y * a;
    x = {1.0f + sign * z.x * z.x * a, sign * b, -sign * z.x};
    y = {b, sign + z.y * z.y * a, -z.y};
  }

  float3 to_world(const float3 &v) const { return x * v.x + y * v.y + z * v.z; }
  float3 to_local(const float3 &v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }

  float3 x, y, z;
};

/// Uniform, by concentric squares.
inline float2 sample_disk(float2 u)
{
  const float a = 2.0f * u.x - 1.0f;
  const float b = 2.0f * u.y - 1.0f;
  const float radius = std::max(std::abs(a), std::abs(b));
  const float angle = 0.25f * pi * std::min(std::abs(a), std::abs(b)) / (radius + 1e-30f);
  // Within an eighth of a turn these series are as good as a float.
  const float s = angle * angle;
  const float sine = angle * (1.0f + s * (-1.0f / 6.0f + s * (1.0f / 120.0f - s * (1.0f / 5040.0f))));
  const float cosine = 1.0f + s * (-0.5f + s * (1.0f / 24.0f + s * (-1.0f / 720.0f + s * (1.0f / 40320.0f))));
  // The longer side gets the cosine, with no branch to mispredict.
  const float half_gap = std::copysign(0.5f * (cosine - sine), std::abs(a) - std::abs(b));
  const float mean = 0.5f * (cosine + sine);
  return {std::copysign(radius * (mean + half_gap), a), std::copysign(radius * (mean - half_gap), b)};
}

/// Density z / pi.
inline float3 sample_cosine(float2 u)
{
  const float2 disk = sample_disk(u);
  return {disk.x, disk.y, safe_sqrt(1.0f - disk.length2())};
}

/// Uniform over the cap around +Z whose height is 1 - cos(angle): density 1 / (2 pi height).
inline float3 sample_cap(float2 u, float height)
{
  const float2 disk = sample_disk(u);
  const float drop = height * disk.length2();
  const float spread = safe_sqrt(height * (2.0f - drop));
  return {disk.x * spread, disk.y * spread, 1.0f - drop};
}

/// Uniform: the weights of the second and third corner.
inline float2 sample_triangle(float2 u)
{
  return u.y > u.x ? float2(0.5f * u.x, u.y - 0.5f * u.x) : float2(u.x - 0.5f * u.y, 0.5f * u.y);
}

/// The sphere unfolded as an octahedron onto the unit square, with +Z in the middle.
inline float2 to_octahedral(const float3 &direction)
{
  const float scale = 1.0f / (std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z));
  const float x = direction.x * scale;
  const float y = direction.y * scale;
  const float fold = std::max(-direction.z * scale, 0.0f);
  return {0.5f + 0.5f * (x + std::copysign(fold, x)), 0.5f + 0.5f * (y + std::copysign(fold, y))};
}

/// Not of unit length.
inline float3 on_octahedron(float2 square)
{
  const float x = 2.0f * square.x - 1.0f;
  const float y = 2.0f * square.y - 1.0f;
  const float z = 1.0f - std::abs(x) - std::abs(y);
  const float fold = std::max(-z, 0.0f);
  return {x - std::copysign(fold, x), y - std::copysign(fold, y), z};
}

inline float3 from_octahedral(float2 square)
{
  return normalize(on_octahedron(square));
}

/// The solid angle of a unit of the square's area, at a unit vector.
inline float octahedral_stretch(const float3 &direction)
{
  const float norm = std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z);
  return 4.0f * norm * norm * norm;
}

/// Veach's power heuristic: the share of the technique with density `own`.
inline float mis_weight(float own, float other)
{
  return other > 0.0f ? 1.0f / (1.0f + square(other / own)) : 1.0f;
}

} // namespace horopter::tracer
