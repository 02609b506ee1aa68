#include "geometry/shape.hh"

#include "base/error.hh"
#include "base/parallel.hh"
#include "geometry/pose.hh"

namespace horopter::tracer {

namespace {

bool is_direction(const float3 &v)
{
  const float size = max_magnitude(v);
  return size > 1e-30f && std::isfinite(v.x + v.y + v.z);
}

Facet make_facet(const Mesh &mesh, const std::array<uint32_t, 3> &triangle)
{
  Facet facet{};
  const size_t vertices = mesh.positions.size();
  std::array<float3, 3> corners;
  facet.is_smooth = mesh.normals.size() == vertices;
  for (int i = 0; i < 3; i++) {
    corners[i] = mesh.positions[triangle[i]];
    facet.magnitude = std::max(facet.magnitude, max_magnitude(corners[i]));
    facet.uvs[i] = mesh.uvs[0].size() == vertices ? mesh.uvs[0][triangle[i]] : float2(0.0f);
    facet.is_smooth = facet.is_smooth && is_direction(mesh.normals[triangle[i]]);
    if (facet.is_smooth) {
      facet.normals[i] = PackedDirection(mesh.normals[triangle[i]]);
    }
  }
  const float3 first_edge = corners[1] - corners[0];
  const float3 second_edge = corners[2] - corners[0];
  const float2 first_step = facet.uvs[1] - facet.uvs[0];
  const float2 second_step = facet.uvs[2] - facet.uvs[0];
  const float uv_area = first_step.cross(second_step);
  facet.uv_detail = 0.5f * std::log2(std::abs(uv_area) / length(cross(first_edge, second_edge)) + 1e-30f);

  const bool has_tangents = mesh.tangents.size() == vertices;
  const float3 along_u =
      (first_edge * second_step.y - second_edge * first_step.y) * std::copysign(1.0f, uv_area);
  // The bitangent points up the picture, where v falls.
  facet.bitangent_sign = std::copysign(1.0f, has_tangents ? mesh.tangents[triangle[0]].w : -uv_area);
  for (int i = 0; i < 3; i++) {
    facet.tangents[i] = PackedDirection(has_tangents ? xyz(mesh.tangents[triangle[i]]) : along_u);
  }
  return facet;
}

} // namespace

PackedDirection::PackedDirection(const float3 &direction)
{
  const float2 square = to_octahedral(is_direction(direction) ? direction : float3(1.0f, 0.0f, 0.0f));
  x_ = uint16_t(std::rint(square.x * steps));
  y_ = uint16_t(std::rint(square.y * steps));
}

Shape::Shape(std::shared_ptr<const Mesh> source) : mesh(std::move(source))
{
  for (const auto &triangle : mesh->triangles) {
    for (const uint32_t vertex : triangle) {
      if (vertex >= mesh->positions.size()) {
        throw Error("a triangle uses vertex {} of a mesh with {}", vertex, mesh->positions.size());
      }
      if (const float3 &position = mesh->positions[vertex];
          std::isfinite(position.x + position.y + position.z)) {
        bounds.extendBy(position);
      }
    }
  }
}

void Shape::make_facets()
{
  facets.resize(mesh->triangles.size());
  parallel_ranges(int64_t(facets.size()), 8192, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; index++) {
      facets[index] = make_facet(*mesh, mesh->triangles[index]);
    }
  });
}

std::array<float3, 3> Shape::corners(uint32_t triangle, const float4x4 &pose) const
{
  const auto corner = [&](int i) {
    return transform_point(pose, mesh->positions[mesh->triangles[triangle][i]]);
  };
  return {corner(0), corner(1), corner(2)};
}

} // namespace horopter::tracer
