#include "kernel/objects.hh"

#include "kernel/properties.hh"
#include "rna/access.hh"

#include "motion.hh"

namespace horopter::kernel {

namespace {

constexpr std::array channels{std::pair("location", &Transform::location),
                              std::pair("rotation", &Transform::rotation),
                              std::pair("scale", &Transform::scale)};

float4x4 parent_pose(const dna::Shot &shot, const std::string &object, double frame)
{
  const std::string &parent = shot.objects.at(object).parent;
  return parent.empty() ? float4x4() : world_pose(shot, parent, frame);
}

void copy_keys(dna::Shot &shot, const std::string &from, const std::string &to)
{
  rna::for_each_value(rna::ref(shot.objects.at(to)),
                      [&](const std::string &path, const rna::Property &, const rna::Value &) {
                        if (const rna::Curve *curve = shot.animation.find(object_path(from, path))) {
                          shot.animation.set_curve(object_path(to, path), *curve);
                        }
                      });
}

} // namespace

void set_world_pose(dna::Shot &shot, const std::string &object, const float4x4 &pose, float frame)
{
  const Transform before = local_transform(shot, object, frame);
  const Transform after = to_transform(pose * parent_pose(shot, object, frame).inverse(), before.rotation);
  for (const auto &[name, channel] : channels) {
    const float rounding = channel == &Transform::rotation ? 1e-4f : 1e-6f * length(before.*channel);
    if (length(after.*channel - before.*channel) > rounding) {
      set_at(shot, object_path(object, name), after.*channel, frame);
    }
  }
}

void set_parent(dna::Shot &shot, const std::string &object, const std::string &parent, float frame)
{
  const float4x4 pose = world_pose(shot, object, frame);
  set(shot, object_path(object, "parent"), parent);
  set_world_pose(shot, object, pose, frame);
}

void detach(dna::Shot &shot, const std::string &object)
{
  const std::vector<int> line = lineage(shot, shot.objects.require(object));
  if (line.size() == 1) {
    return;
  }
  const bool in_motion =
      std::ranges::any_of(line, [&](int index) { return moves(shot, shot.objects.name(index)); });
  // One frame beyond each end, for the shutter.
  const int first = shot.scene.frame_start - (in_motion ? 1 : 0);
  const int last = in_motion ? std::max(shot.scene.frame_end + 1, first) : first;
  std::vector<Transform> path;
  for (int frame = first; frame <= last; frame++) {
    path.push_back(
        to_transform(world_pose(shot, object, frame), path.empty() ? float3(0.0f) : path.back().rotation));
  }
  shot.objects.edit(object).parent.clear();
  for (const auto &[name, channel] : channels) {
    set(shot, object_path(object, name), path.front().*channel);
    if (std::ranges::any_of(path,
                            [&](const Transform &step) { return step.*channel != path.front().*channel; })) {
      rna::Curve curve;
      for (const Transform &step : path) {
        curve.push_back({float(first + int(curve.size())), step.*channel, rna::Interpolation::Linear});
      }
      shot.animation.set_curve(object_path(object, name), std::move(curve));
    }
  }
}

std::string duplicate_object(dna::Shot &shot, const std::string &object)
{
  std::string name = shot.objects.free_name(object);
  shot.objects.put(name, shot.objects.at(object));
  copy_keys(shot, object, name);
  return name;
}

void remove_object(dna::Shot &shot, const std::string &object)
{
  for (std::set<std::string> generation{object}; !generation.empty();) {
    for (const std::string &name : generation) {
      shot.objects.remove(name);
      remove_stray_keys(shot, object_path(name, ""));
    }
    std::set<std::string> children;
    for (int i = 0; i < shot.objects.size(); i++) {
      if (const std::string &parent = shot.objects[i].parent;
          !parent.empty() && generation.contains(parent)) {
        children.insert(shot.objects.name(i));
      }
    }
    generation = std::move(children);
  }
  if (shot.camera() == nullptr) {
    shot.scene.camera = first_camera(shot);
  }
}

std::string first_camera(const dna::Shot &shot)
{
  for (const auto &[name, object] : shot.objects) {
    if (object.type == dna::ObjectType::Camera) {
      return name;
    }
  }
  return {};
}

std::string rename_object(dna::Shot &shot, const std::string &object, const std::string &wanted)
{
  const std::string from = shot.objects.name(shot.objects.require(object));
  if (wanted == from || wanted.empty()) {
    return object;
  }
  if (shot.objects.at(from).origin == from) {
    throw Error("'{}' has its name from a scene file: rename it there", from);
  }
  std::string to = shot.objects.free_name(wanted);
  shot.objects.rename(from, to);
  copy_keys(shot, from, to);
  remove_stray_keys(shot, object_path(from, ""));
  for (int i = 0; i < shot.objects.size(); i++) {
    if (shot.objects[i].parent == from) {
      shot.objects.edit(shot.objects.name(i)).parent = to;
    }
  }
  if (shot.scene.camera == from) {
    shot.scene.camera = to;
  }
  return to;
}

void remove_stray_keys(dna::Shot &shot, std::string_view prefix)
{
  for (const auto &[path, curve] : shot.animation.curves(prefix)) {
    // Two types of node may have different kinds of parameter under one name.
    if (!rna::has_path(rna::ref(shot), path) ||
        rna::get(rna::ref(shot), path).index() != curve->front().value.index()) {
      shot.animation.set_curve(path, {});
    }
  }
}

} // namespace horopter::kernel
