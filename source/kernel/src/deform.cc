#include "deform.hh"

#include "base/parallel.hh"

namespace horopter::kernel {

namespace {

void add_offsets(std::vector<float3> &values, const std::vector<float3> &offsets, float weight)
{
  for (size_t i = 0; i < std::min(values.size(), offsets.size()); i++) {
    values[i] += offsets[i] * weight;
  }
}

void skin_vertex(tracer::Mesh &mesh, size_t vertex, const dna::MeshPart &part,
                 const std::vector<float4x4> &joints)
{
  float4x4 blend(0.0f);
  float total = 0.0f;
  for (const std::vector<dna::Influence> &set : part.influences) {
    for (int i = 0; i < 4; i++) {
      const float weight = set[vertex].weights[i];
      if (weight > 0.0f && set[vertex].joints[i] < joints.size()) {
        blend += joints[set[vertex].joints[i]] * weight;
        total += weight;
      }
    }
  }
  if (total == 0.0f) {
    return;
  }
  blend /= total;
  mesh.positions[vertex] = transform_point(blend, mesh.positions[vertex]);
  if (!mesh.normals.empty()) {
    const float3 x = row(blend, 0), y = row(blend, 1), z = row(blend, 2), normal = mesh.normals[vertex];
    mesh.normals[vertex] = cross(y, z) * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z;
  }
  if (!mesh.tangents.empty()) {
    const float3 tangent = normalize(transform_direction(blend, xyz(mesh.tangents[vertex])));
    mesh.tangents[vertex] = {tangent.x, tangent.y, tangent.z, mesh.tangents[vertex].w};
  }
}

} // namespace

dna::MeshPart deform(const dna::MeshPart &part, const Deformation &deformation)
{
  const auto mesh = std::make_shared<tracer::Mesh>(*part.mesh);
  for (size_t i = 0; i < std::min(part.targets.size(), deformation.morph_weights.size()); i++) {
    if (const float weight = deformation.morph_weights[i]; weight != 0.0f) {
      add_offsets(mesh->positions, part.targets[i].positions, weight);
      add_offsets(mesh->normals, part.targets[i].normals, weight);
    }
  }
  parallel_ranges(int64_t(mesh->positions.size()), 4096, [&](int64_t begin, int64_t end) {
    for (int64_t vertex = begin; vertex < end; vertex++) {
      skin_vertex(*mesh, vertex, part, deformation.joints);
      if (!mesh->normals.empty()) {
        mesh->normals[vertex] = normalize(mesh->normals[vertex]);
      }
    }
  });
  dna::MeshPart result{.mesh = mesh};
  for (const float3 &position : mesh->positions) {
    result.bounds.extendBy(position);
  }
  return result;
}

} // namespace horopter::kernel
