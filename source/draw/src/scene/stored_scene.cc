#include "scene/stored_scene.hh"

#include <Imath/ImathBoxAlgo.h>

namespace horopter::draw {

void StoredScene::update(const std::shared_ptr<const tracer::Scene> &scene)
{
  if (scene == scene_) {
    return;
  }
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
