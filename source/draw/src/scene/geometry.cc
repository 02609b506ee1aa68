#include "scene/geometry.hh"

#include "base/parallel.hh"
#include "gpu/context.hh"

#include <unordered_set>

namespace horopter::draw {

namespace {

struct Vertex {
  float3 position;
  float3 normal;
  std::array<float2, 2> uvs;
  /// Square roots, which keep dark colours apart in a byte.
  std::array<uint8_t, 4> root_color;
};

using Triangle = std::array<uint32_t, 3>;

std::vector<Vertex> interleave(const tracer::Mesh &mesh)
{
  std::vector<Vertex> vertices(mesh.positions.size());
  for (size_t index = 0; index < vertices.size(); index++) {
    Vertex &vertex = vertices[index];
    vertex.position = mesh.positions[index];
    vertex.normal = mesh.normals.empty() ? float3(0.0f) : mesh.normals[index];
    for (int set = 0; set < 2; set++) {
      vertex.uvs[set] = mesh.uvs[set].empty() ? float2(0.0f) : mesh.uvs[set][index];
    }
    vertex.root_color.fill(255);
    for (int channel = 0; channel < 4 && !mesh.colors.empty(); channel++) {
      const float value = std::clamp(mesh.colors[index][channel], 0.0f, 1.0f);
      vertex.root_color[channel] = uint8_t(std::lround(std::sqrt(value) * 255.0f));
    }
  }
  return vertices;
}

void measure(StoredMesh &stored, bool finely)
{
  const tracer::Mesh &mesh = *stored.source;
  // A mesh of few triangles tends to have large ones, such as walls, which are worth culling apart.
  stored.cluster_size = finely ? std::clamp(stored.triangle_count() / 1024 * 2, 2, 32) : 512;
  stored.clusters.resize((mesh.triangles.size() + stored.cluster_size - 1) / stored.cluster_size);
  stored.longest_edges.resize(stored.clusters.size());
  for (size_t index = 0; index < mesh.triangles.size(); index++) {
    const Triangle &triangle = mesh.triangles[index];
    const float3 &first = mesh.positions[triangle[0]];
    stored.area +=
        0.5f * length(cross(mesh.positions[triangle[1]] - first, mesh.positions[triangle[2]] - first));
    for (int corner = 0; corner < 3; corner++) {
      const float3 &position = mesh.positions[triangle[corner]];
      stored.clusters[index / stored.cluster_size].extendBy(position);
      const float3 edge = position - mesh.positions[triangle[(corner + 1) % 3]];
      float &longest = stored.longest_edges[index / stored.cluster_size];
      longest = std::max(longest, edge.length2());
    }
  }
  for (float &longest : stored.longest_edges) {
    longest = std::sqrt(longest);
    stored.longest_edge = std::max(stored.longest_edge, longest);
  }
  for (const Bounds &cluster : stored.clusters) {
    stored.bounds.extendBy(cluster);
  }
}

} // namespace

size_t Arena::take(size_t count)
{
  const auto gap = std::ranges::find_if(gaps_, [&](const auto &entry) { return entry.second >= count; });
  if (gap == gaps_.end()) {
    return std::exchange(end_, end_ + count);
  }
  const auto [first, room] = *gap;
  gaps_.erase(gap);
  give_back(first + count, room - count);
  return first;
}

void Arena::give_back(size_t first, size_t count)
{
  if (count == 0) {
    return;
  }
  if (const auto after = gaps_.extract(first + count)) {
    count += after.mapped();
  }
  if (auto before = gaps_.lower_bound(first); before != gaps_.begin()) {
    if (--before; before->first + before->second == first) {
      first = before->first;
      count += before->second;
      gaps_.erase(before);
    }
  }
  if (first + count == end_) {
    end_ = first;
  }
  else {
    gaps_[first] = count;
  }
}

int Geometry::update(const tracer::Scene &scene)
{
  std::unordered_set<const tracer::Mesh *> used;
  for (const tracer::Instance &instance : scene.instances) {
    used.insert(instance.mesh.get());
  }
  std::erase_if(meshes_, [&](const auto &entry) {
    const auto &[key, stored] = entry;
    if (used.contains(key)) {
      return false;
    }
    vertex_arena_.give_back(stored.first_vertex, stored.source->positions.size());
    triangle_arena_.give_back(stored.first_triangle, stored.source->triangles.size());
    return true;
  });

  std::vector<StoredMesh *> fresh;
  for (const tracer::Instance &instance : scene.instances) {
    if (const auto [entry, is_new] = meshes_.try_emplace(instance.mesh.get()); is_new) {
      StoredMesh &stored = entry->second;
      stored.source = instance.mesh;
      stored.first_vertex = vertex_arena_.take(instance.mesh->positions.size());
      stored.first_triangle = triangle_arena_.take(instance.mesh->triangles.size());
      fresh.push_back(&stored);
    }
  }
  upload(fresh);
  return int(fresh.size());
}

void Geometry::upload(const std::vector<StoredMesh *> &meshes)
{
  vertices_.reserve((vertex_arena_.end() + 1) * sizeof(Vertex));
  indices_.reserve((triangle_arena_.end() + 1) * sizeof(Triangle));
  // A graphics card draws a triangle sooner than the processor can cull it.
  const bool finely = gpu::is_software();
  parallel_for(int(meshes.size()), [&](int index) { measure(*meshes[index], finely); });
  for (const StoredMesh *stored : meshes) {
    const std::vector<Vertex> vertices = interleave(*stored->source);
    vertices_.write(stored->first_vertex * sizeof(Vertex), std::as_bytes(std::span(vertices)));
    indices_.write(stored->first_triangle * sizeof(Triangle),
                   std::as_bytes(std::span(stored->source->triangles)));
  }
}

void Geometry::bind(const gpu::Pass &pass) const
{
  static constexpr std::array<gpu::Attribute, 4> attributes{{{0, 3, offsetof(Vertex, position)},
                                                             {1, 3, offsetof(Vertex, normal)},
                                                             {2, 4, offsetof(Vertex, uvs)},
                                                             {3, 4, offsetof(Vertex, root_color), true}}};
  pass.set_vertices(vertices_, sizeof(Vertex), attributes);
  pass.set_indices(indices_);
}

} // namespace horopter::draw
