#pragma once

#include "gpu/pass.hh"
#include "tracer/scene.hh"

#include <unordered_map>

namespace horopter::draw {

/// A mesh in the shared buffers.
struct StoredMesh {
  std::shared_ptr<const tracer::Mesh> source;
  size_t first_vertex = 0;
  size_t first_triangle = 0;
  Bounds bounds;
  float area = 0.0f;
  /// Triangles are culled in runs of this many.
  int cluster_size = 1;
  std::vector<Bounds> clusters;
  /// Of each cluster.
  std::vector<float> longest_edges;
  float longest_edge = 0.0f;

  int triangle_count() const { return int(source->triangles.size()); }
};

/// Deals out stretches of a buffer, and takes them back.
class Arena {
public:
  size_t take(size_t count);
  void give_back(size_t first, size_t count);
  size_t end() const { return end_; }

private:
  /// Lengths by first item.
  std::map<size_t, size_t> gaps_;
  size_t end_ = 0;
};

/// All meshes of a scene in one vertex buffer and one index buffer, so that one call can draw many.
class Geometry {
public:
  /// Uploads the meshes that are new, and drops those that are gone. Returns the number uploaded.
  int update(const tracer::Scene &scene);
  const StoredMesh &find(const tracer::Mesh &mesh) const { return meshes_.at(&mesh); }
  void bind(const gpu::Pass &pass) const;

private:
  void upload(const std::vector<StoredMesh *> &meshes);

  std::unordered_map<const tracer::Mesh *, StoredMesh> meshes_;
  Arena vertex_arena_;
  Arena triangle_arena_;
  gpu::Buffer vertices_;
  gpu::Buffer indices_;
};

} // namespace horopter::draw
