#include "scene/stored_scene.hh"

#include <Imath/ImathBoxAlgo.h>

namespace horopter::draw {

void StoredScene::update(const std::shared_ptr<const tracer::Scene> &scene, Style style)
{
  if (scene != scene_) {
    store(scene);
  }
  materials_.survey(*scene, style);
  if (style == Style::Lit && !shared_variants_) {
    share_variants();
  }
}

void StoredScene::store(const std::shared_ptr<const tracer::Scene> &scene)
{
  uploads_ += geometry_.update(*scene);
  materials_.update(*scene);
  const auto old_scene = std::exchange(scene_, scene);
  const std::vector<Item> old_items = std::exchange(items_, {});
  bounds_.makeEmpty();
  cluster_count_ = 0;
  triangle_count_ = 0;
  for (const tracer::Instance &instance : scene->instances) {
    const StoredMesh &mesh = geometry_.find(*instance.mesh);
    items_.push_back({&mesh, Imath::transform(mesh.bounds, tracer::middle(instance.poses)), cluster_count_});
    cluster_count_ += mesh.clusters.size();
    triangle_count_ += mesh.triangle_count();
    bounds_.extendBy(items_.back().bounds);
  }
  const tracer::Scene nothing;
  note_changes(old_scene ? *old_scene : nothing, old_items);
  shared_variants_.reset();
}

void StoredScene::share_variants()
{
  std::map<std::pair<int, bool>, double> by_material;
  for (const auto &[instance, item] : std::views::zip(scene_->instances, items_)) {
    const float scale = std::cbrt(tracer::middle(instance.poses).determinant());
    by_material[{instance.material, !instance.mesh->colors.empty()}] += item.mesh->area * square(scale);
  }
  std::map<Variant, double> areas;
  for (const auto &[key, area] : by_material) {
    if (const tracer::Material &material = scene_->materials[key.first];
        opacity_of(material) != Opacity::Invisible) {
      areas[needed_variant(material, Style::Lit, key.second)] += area;
    }
  }
  shared_variants_ = SharedVariants(areas);
}

Variant StoredScene::needed_variant(const tracer::Material &material, Style style, bool vertex_colors) const
{
  return materials_.variant(material, style) | (vertex_colors && is_shaded(style) ? does::vertex_colors : 0);
}

Variant StoredScene::variant(const tracer::Material &material, Style style, bool vertex_colors) const
{
  const Variant needed = needed_variant(material, style, vertex_colors);
  return style == Style::Lit ? shared_variants_.value()[needed] : needed;
}

void StoredScene::note_changes(const tracer::Scene &old_scene, const std::vector<Item> &old_items)
{
  std::vector<char> same_material(scene_->materials.size());
  for (size_t index = 0; index < std::min(same_material.size(), old_scene.materials.size()); index++) {
    same_material[index] = char(scene_->materials[index] == old_scene.materials[index]);
  }
  const auto note = [&](const std::vector<Item> &items, size_t index) {
    if (index < items.size() && !items[index].bounds.isEmpty()) {
      changes_.push_back(items[index].bounds);
    }
  };
  for (size_t index = 0; index < std::max(items_.size(), old_items.size()); index++) {
    const bool same = index < std::min(items_.size(), old_items.size()) &&
                      scene_->instances[index] == old_scene.instances[index] &&
                      same_material[scene_->instances[index].material] != 0;
    if (!same) {
      note(items_, index);
      note(old_items, index);
    }
  }
  constexpr size_t most_boxes = 256;
  if (changes_.size() > most_boxes) {
    Bounds all;
    for (const Bounds &change : changes_) {
      all.extendBy(change);
    }
    changes_ = {all};
  }
}

} // namespace horopter::draw
