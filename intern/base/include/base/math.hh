#pragma once

#include <Imath/ImathBox.h>
#include <Imath/ImathMatrix.h>
#include <Imath/ImathVec.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace horopter {

// Imath leaves vectors uninitialised by default: write float3(0.0f).
using int2 = Imath::V2i;
using int3 = Imath::V3i;
using float2 = Imath::V2f;
using float3 = Imath::V3f;
using float4 = Imath::V4f;
using Bounds = Imath::Box3f;

// Points are rows: `point * a * b` applies a first, and m[3] holds the translation. In memory this is
// what OpenGL and glTF call column-major, so m.getValue() passes to them as it is.
using float3x3 = Imath::M33f;
using float4x4 = Imath::M44f;

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float infinity = std::numeric_limits<float>::infinity();

constexpr float radians(float angle)
{
  return angle * (pi / 180.0f);
}

constexpr float degrees(float angle)
{
  return angle * (180.0f / pi);
}

template<typename T> constexpr T square(T value)
{
  return value * value;
}

template<typename T> constexpr T mix(const T &from, const T &to, float amount)
{
  return from + (to - from) * amount;
}

inline float dot(const float3 &a, const float3 &b)
{
  return a.dot(b);
}

inline float3 cross(const float3 &a, const float3 &b)
{
  return a.cross(b);
}

inline float length(const float3 &v)
{
  return std::sqrt(dot(v, v));
}

/// The zero vector stays zero.
inline float3 normalize(const float3 &v)
{
  const float squared = dot(v, v);
  return squared > 0.0f ? v * (1.0f / std::sqrt(squared)) : v;
}

inline float3 xyz(const float4 &v)
{
  return {v.x, v.y, v.z};
}

inline float average(const float3 &v)
{
  return (v.x + v.y + v.z) * (1.0f / 3.0f);
}

inline float max_component(const float3 &v)
{
  return std::max({v.x, v.y, v.z});
}

/// Of linear Rec.709.
inline float luminance(const float3 &color)
{
  return dot(color, {0.2126f, 0.7152f, 0.0722f});
}

/// Row 0, 1 or 2 is the image of that axis; row 3 is the translation.
inline float3 row(const float4x4 &m, int index)
{
  return {m[index][0], m[index][1], m[index][2]};
}

inline float3 transform_direction(const float4x4 &m, const float3 &v)
{
  return row(m, 0) * v.x + row(m, 1) * v.y + row(m, 2) * v.z;
}

/// For affine matrices.
inline float3 transform_point(const float4x4 &m, const float3 &p)
{
  return transform_direction(m, p) + row(m, 3);
}

} // namespace horopter
