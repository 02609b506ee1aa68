#include "hierarchy.hh"

#include "motion.hh"

namespace horopter::kernel {

namespace {

Inherited inherit(const dna::Shot &shot, int index, const Inherited &parent,
                  const std::vector<double> &frames)
{
  const std::string &name = shot.objects.name(index);
  const dna::Object &object = shot.objects[index];
  const bool has_own_motion = moves(shot, name);
  Inherited own{.visible = parent.visible && object.visible,
                .rig = parent.rig,
                .is_animated = parent.is_animated || has_own_motion};
  if (const std::optional<int> rig = shot.rigs.index_of(object.rig)) {
    own.rig = *rig + 1;
  }
  const size_t steps = has_own_motion ? frames.size() : parent.poses.size();
  for (size_t step = 0; step < steps; step++) {
    own.poses.push_back(local_pose(shot, name, frames[steps > 1 ? step : frames.size() / 2]) *
                        parent.poses[std::min(step, parent.poses.size() - 1)]);
  }
  if (std::ranges::count(own.poses, own.poses.front()) == std::ssize(own.poses)) {
    own.poses.resize(1);
  }
  return own;
}

} // namespace

std::vector<Inherited> evaluate_hierarchy(const dna::Shot &shot, const std::vector<double> &frames)
{
  std::vector<Inherited> all(shot.objects.size());
  std::vector<std::vector<int>> children(all.size());
  std::vector<int> ready;
  const Inherited root{.poses = {float4x4()}};
  for (int i = 0; i < shot.objects.size(); i++) {
    if (shot.objects[i].parent.empty()) {
      all[i] = inherit(shot, i, root, frames);
      ready.push_back(i);
    }
    else if (const std::optional<int> parent = shot.objects.index_of(shot.objects[i].parent)) {
      children[*parent].push_back(i);
    }
  }
  for (size_t next = 0; next < ready.size(); next++) {
    const int parent = ready[next];
    for (const int child : children[parent]) {
      all[child] = inherit(shot, child, all[parent], frames);
      ready.push_back(child);
    }
  }
  for (int i = 0; i < shot.objects.size(); i++) {
    if (all[i].poses.empty()) {
      lineage(shot, i); // Says why no root leads here.
    }
  }
  return all;
}

} // namespace horopter::kernel
