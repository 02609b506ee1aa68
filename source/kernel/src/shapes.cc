#include "shapes.hh"

namespace horopter::kernel {

namespace {

/// A point of an outline in the half-plane of (distance from the Z axis, height).
struct Rim {
  float2 position;
  float2 normal;
};

/// Turns an outline about Z. It must run upwards where its normal points away from the axis.
void add_lathed(tracer::Mesh &mesh, const std::vector<Rim> &outline)
{
  constexpr uint32_t sides = 96;
  const auto first = uint32_t(mesh.positions.size());
  for (const Rim &rim : outline) {
    for (uint32_t side = 0; side < sides; side++) {
      const float angle = 2.0f * pi * float(side) / sides;
      const auto turned = [&](float2 v) { return float3(v.x * std::cos(angle), v.x * std::sin(angle), v.y); };
      mesh.positions.push_back(turned(rim.position));
      mesh.normals.push_back(normalize(turned(rim.normal)));
    }
  }
  for (uint32_t ring = 0; ring + 1 < outline.size(); ring++) {
    for (uint32_t side = 0; side < sides; side++) {
      const uint32_t a = first + ring * sides + side;
      const uint32_t b = first + ring * sides + (side + 1) % sides;
      if (outline[ring].position.x > 0.0f) {
        mesh.triangles.push_back({a, b, b + sides});
      }
      if (outline[ring + 1].position.x > 0.0f) {
        mesh.triangles.push_back({a, b + sides, a + sides});
      }
    }
  }
}

/// Counter-clockwise from the bottom, through `turns` of a circle.
std::vector<Rim> arc(float2 center, float radius, float turns)
{
  constexpr int steps = 48;
  std::vector<Rim> outline;
  for (int step = 0; step <= steps; step++) {
    const float angle = 2.0f * pi * turns * float(step) / steps;
    const float2 normal(step % steps == 0 ? 0.0f : std::sin(angle), -std::cos(angle));
    outline.push_back({center + normal * radius, normal});
  }
  return outline;
}

std::vector<Rim> straight(float2 from, float2 to)
{
  const float2 normal(to.y - from.y, from.x - to.x);
  return {{from, normal}, {to, normal}};
}

std::shared_ptr<const tracer::Mesh> make_mesh(dna::Shape shape)
{
  auto mesh = std::make_shared<tracer::Mesh>();
  switch (shape) {
    case dna::Shape::Cube:
      return box_mesh({float3(-0.5f), float3(0.5f)});
    case dna::Shape::Plane:
      mesh->positions = {{-0.5f, -0.5f, 0.0f}, {0.5f, -0.5f, 0.0f}, {0.5f, 0.5f, 0.0f}, {-0.5f, 0.5f, 0.0f}};
      mesh->triangles = {{0, 1, 2}, {0, 2, 3}};
      break;
    case dna::Shape::Sphere:
      add_lathed(*mesh, arc(float2(0.0f), 0.5f, 0.5f));
      break;
    case dna::Shape::Torus:
      add_lathed(*mesh, arc({0.4f, 0.0f}, 0.1f, 1.0f));
      break;
    case dna::Shape::Ring:
      add_lathed(*mesh, arc({0.48f, 0.0f}, 0.02f, 1.0f));
      break;
    case dna::Shape::Cone:
      add_lathed(*mesh, straight({0.0f, -0.5f}, {0.5f, -0.5f}));
      add_lathed(*mesh, straight({0.5f, -0.5f}, {0.0f, 0.5f}));
      break;
    case dna::Shape::Cylinder:
      add_lathed(*mesh, straight({0.0f, -0.5f}, {0.5f, -0.5f}));
      add_lathed(*mesh, straight({0.5f, -0.5f}, {0.5f, 0.5f}));
      add_lathed(*mesh, straight({0.5f, 0.5f}, {0.0f, 0.5f}));
      break;
  }
  return mesh;
}

} // namespace

const dna::MeshPart &shape_mesh(dna::Shape shape)
{
  static const auto parts = [] {
    std::array<dna::MeshPart, size_t(dna::Shape::Ring) + 1> made;
    for (size_t i = 0; i < made.size(); i++) {
      made[i].mesh = make_mesh(dna::Shape(i));
      for (const float3 &position : made[i].mesh->positions) {
        made[i].bounds.extendBy(position);
      }
    }
    return made;
  }();
  return parts[size_t(shape)];
}

std::shared_ptr<const tracer::Mesh> box_mesh(const Bounds &box)
{
  auto mesh = std::make_shared<tracer::Mesh>();
  for (int corner = 0; corner < 8; corner++) {
    mesh->positions.emplace_back((corner & 1 ? box.max : box.min).x, (corner & 2 ? box.max : box.min).y,
                                 (corner & 4 ? box.max : box.min).z);
  }
  mesh->triangles = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                     {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
  return mesh;
}

} // namespace horopter::kernel
