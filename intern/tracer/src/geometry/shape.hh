#pragma once

#include "sampling/warp.hh"
#include "tracer/scene.hh"

namespace horopter::tracer {

/// A direction in four bytes. The axes come back exactly.
class PackedDirection {
public:
  PackedDirection() = default;
  explicit PackedDirection(const float3 &direction);
  float3 unpack() const { return from_octahedral(float2(x_, y_) * (1.0f / steps)); }

private:
  static constexpr float steps = 32768.0f;
  uint16_t x_ = 0;
  uint16_t y_ = 0;
};

/// What shading needs of a triangle, in object space and in one cache line.
struct alignas(64) Facet {
  std::array<float2, 3> uvs;
  std::array<PackedDirection, 3> normals;
  std::array<PackedDirection, 3> tangents;
  /// log2 of the texture coordinates that a unit of length spans.
  float uv_detail;
  /// The largest coordinate of a corner, to which rounding errors are proportional.
  float magnitude;
  float bitangent_sign;
  bool is_smooth;
};

/// A mesh made ready for shading.
struct Shape {
  /// Throws if a triangle names a vertex that the mesh lacks.
  explicit Shape(std::shared_ptr<const Mesh> source);
  void make_facets();

  std::array<float3, 3> corners(uint32_t triangle, const float4x4 &pose) const;

  std::shared_ptr<const Mesh> mesh;
  /// Empty until they are made: a survey needs only those of cut-outs.
  std::vector<Facet> facets;
  Bounds bounds;
};

template<typename T> T interpolate(const T &a, const T &b, const T &c, float2 weights)
{
  return a * (1.0f - weights.x - weights.y) + b * weights.x + c * weights.y;
}

} // namespace horopter::tracer
