#pragma once

#include "scene/geometry.hh"
#include "scene/materials.hh"

namespace horopter::draw {

/// A scene as the graphics card holds it.
class StoredScene {
public:
  /// One for each of the scene's instances.
  struct Item {
    const StoredMesh *mesh;
    /// In world space; empty if the mesh is.
    Bounds bounds;
    /// The clusters of all instances are numbered in one run.
    size_t first_cluster;
  };

  /// Uploads only the meshes that the last scene did not have.
  void update(const std::shared_ptr<const tracer::Scene> &scene, Style style);
  /// Call before drawing in a style, and outside any pass.
  void prepare(Style style) { uploads_ += materials_.prepare(*scene_, style); }

  const tracer::Scene &scene() const { return *scene_; }
  const std::vector<Item> &items() const { return items_; }
  const Bounds &bounds() const { return bounds_; }
  size_t cluster_count() const { return cluster_count_; }
  int64_t triangle_count() const { return triangle_count_; }
  const Geometry &geometry() const { return geometry_; }
  const Materials &materials() const { return materials_; }
  Variant variant(const tracer::Material &material, Style style, bool vertex_colors) const;
  /// Meshes and textures, since the start.
  int uploads() const { return uploads_; }

  /// The boxes in which something has come, gone or changed since the last call.
  std::vector<Bounds> take_changes() { return std::exchange(changes_, {}); }

private:
  Variant needed_variant(const tracer::Material &material, Style style, bool vertex_colors) const;
  void store(const std::shared_ptr<const tracer::Scene> &scene);
  void share_variants();
  void note_changes(const tracer::Scene &old_scene, const std::vector<Item> &old_items);

  std::shared_ptr<const tracer::Scene> scene_;
  Geometry geometry_;
  Materials materials_;
  std::optional<SharedVariants> shared_variants_;
  std::vector<Item> items_;
  Bounds bounds_;
  std::vector<Bounds> changes_;
  size_t cluster_count_ = 0;
  int64_t triangle_count_ = 0;
  int uploads_ = 0;
};

} // namespace horopter::draw
