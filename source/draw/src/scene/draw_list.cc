#include "scene/draw_list.hh"

#include "scene/lighting.hh"

#include <Imath/ImathBoxAlgo.h>

#include <ranges>

namespace horopter::draw {

namespace {

float distance_to(const Bounds &bounds, const float3 &point)
{
  return length(Imath::closestPointInBox(point, bounds) - point);
}

float largest_scale(const float4x4 &pose)
{
  return std::max({length(row(pose, 0)), length(row(pose, 1)), length(row(pose, 2))});
}

float3x3 world_to_camera(const float4x4 &pose)
{
  return {pose[0][0], pose[1][0], pose[2][0], pose[0][1], pose[1][1],
          pose[2][1], pose[0][2], pose[1][2], pose[2][2]};
}

} // namespace

DrawList::DrawList(const StoredScene &scene, std::span<const Viewpoints> eyes, Options options)
    : scene_(scene),
      eyes_(eyes),
      options_(std::move(options)),
      frusta_(eyes[0].size()),
      clusters_(scene.cluster_count())
{
  for (const Viewpoints &eye : eyes) {
    for (size_t rig = 0; rig < eye.size(); rig++) {
      frusta_[rig].emplace_back(eye[rig]);
    }
  }
  std::vector<Visible> visible = cull(eyes[0][0].eye);

  // What is blended goes from far to near. The rest goes by material, and from near to far to hide the most.
  std::ranges::sort(visible, [](const Visible &a, const Visible &b) {
    if (a.key.opacity == Opacity::Blended && b.key.opacity == Opacity::Blended) {
      return std::tie(b.distance, a.instance) < std::tie(a.distance, b.instance);
    }
    return std::tie(a.key, a.distance, a.instance) < std::tie(b.key, b.distance, b.instance);
  });
  std::vector<Pose> poses;
  const auto belong_together = [](const Visible &a, const Visible &b) {
    return a.key == b.key && a.key.opacity != Opacity::Blended;
  };
  for (const auto members : visible | std::views::chunk_by(belong_together)) {
    add_batch(members, poses);
  }
  std::ranges::stable_sort(batches_, {}, [](const Batch &batch) {
    return std::pair(batch.key.opacity, batch.key.opacity == Opacity::Blended ? 0.0f : batch.distance);
  });
  poses_.assign(poses);
}

Frustum::Overlap DrawList::overlap(const Bounds &bounds, int rig) const
{
  Frustum::Overlap most = Frustum::Overlap::None;
  for (size_t eye = 0; eye < eyes_.size() && most == Frustum::Overlap::None; eye++) {
    most = frusta_[rig][eye].overlap(bounds);
    if (most != Frustum::Overlap::None && !options_.occluders.empty()) {
      const bool hidden = options_.occluders[eye].hides(bounds, eyes_[eye][rig]);
      most = hidden ? Frustum::Overlap::None : Frustum::Overlap::Partial;
    }
  }
  return most;
}

bool DrawList::needs_dividing(float edge, const Bounds &bounds) const
{
  return edge * options_.pieces_per_radian > distance_to(bounds, eyes_[0][0].eye);
}

std::vector<DrawList::Visible> DrawList::cull(const float3 &eye) const
{
  std::vector<Visible> visible;
  for (size_t index = 0; index < scene_.items().size(); index++) {
    const auto &[mesh, bounds, first_cluster] = scene_.items()[index];
    const tracer::Instance &instance = scene_.scene().instances[index];
    const Opacity opacity = opacity_of(scene_.scene().materials[instance.material]);
    if (opacity == Opacity::Invisible || bounds.isEmpty() ||
        (options_.filter && !options_.filter(instance))) {
      continue;
    }
    if (options_.among != nullptr) {
      const auto first = options_.among->begin() + first_cluster;
      if (!std::ranges::contains(first, first + mesh->clusters.size(), true)) {
        continue;
      }
    }
    const int rig = instance.rig < int(frusta_.size()) ? instance.rig : 0;
    const Frustum::Overlap seen = overlap(bounds, rig);
    if (seen == Frustum::Overlap::None) {
      continue;
    }
    const float longest_edge = mesh->longest_edge * largest_scale(tracer::middle(instance.poses));
    const bool tessellated = needs_dividing(longest_edge, bounds);
    visible.push_back(
        {{opacity, instance.material, rig, !instance.mesh->colors.empty(), tessellated},
         int(index),
         length(bounds.center() - eye),
         seen == Frustum::Overlap::Whole || length(bounds.size()) < 0.03f * length(bounds.center() - eye)});
    // Tessellation costs a software renderer many times as much as a plain triangle, even if it divides
    // nothing. Small meshes gain more from being drawn together.
    if (tessellated && mesh->clusters.size() > 1 && mesh->triangle_count() > 256) {
      visible.back().split = true;
      visible.emplace_back(visible.back()).key.tessellated = false;
    }
  }
  return visible;
}

void DrawList::add_batch(std::span<const Visible> members, std::vector<Pose> &poses)
{
  const auto pose_of = [&](const Visible &member) {
    const float4x4 &pose = tracer::middle(scene_.scene().instances[member.instance].poses);
    return Pose{row(pose, 0), row(pose, 1), row(pose, 2), row(pose, 3)};
  };
  std::unordered_map<const StoredMesh *, std::vector<const Visible *>> users;
  for (const Visible &member : members) {
    if (!member.split) {
      users[scene_.items()[member.instance].mesh].push_back(&member);
    }
  }

  Batch batch{members[0].key, members[0].distance};
  for (const Visible &member : members) {
    const StoredMesh &mesh = *scene_.items()[member.instance].mesh;
    const std::vector<const Visible *> &copies = users[&mesh];
    if (member.split || copies.size() == 1) {
      if (batch.calls.empty() || batch.calls.back().pose_count > 1 || poses.back() != pose_of(member)) {
        batch.calls.push_back({int(poses.size()), 1});
        poses.push_back(pose_of(member));
      }
      add_clusters(member, batch.calls.back().runs);
    }
    else if (copies[0] == &member) {
      batch.calls.push_back({int(poses.size()), int(copies.size())});
      batch.calls.back().runs.add(3 * mesh.first_triangle, 3 * mesh.triangle_count(), int(mesh.first_vertex));
      triangle_count_ += int64_t(mesh.triangle_count()) * copies.size();
      for (const Visible *copy : copies) {
        poses.push_back(pose_of(*copy));
        std::fill_n(clusters_.begin() + scene_.items()[copy->instance].first_cluster, mesh.clusters.size(),
                    true);
      }
    }
  }
  batches_.push_back(std::move(batch));
}

void DrawList::add_clusters(const Visible &member, gpu::IndexRuns &runs)
{
  const StoredMesh &mesh = *scene_.items()[member.instance].mesh;
  const float4x4 &pose = tracer::middle(scene_.scene().instances[member.instance].poses);
  const float scale = largest_scale(pose);
  for (size_t index = 0; index < mesh.clusters.size(); index++) {
    if (member.split &&
        needs_dividing(mesh.longest_edges[index] * scale,
                       Imath::affineTransform(mesh.clusters[index], pose)) != member.key.tessellated) {
      continue;
    }
    const size_t number = scene_.items()[member.instance].first_cluster + index;
    clusters_[number] = options_.among != nullptr
                            ? (*options_.among)[number]
                            : member.whole || overlap(Imath::affineTransform(mesh.clusters[index], pose),
                                                      member.key.rig) != Frustum::Overlap::None;
    if (clusters_[number]) {
      const int first = int(index) * mesh.cluster_size;
      const int count = std::min(mesh.cluster_size, mesh.triangle_count() - first);
      runs.add(3 * (mesh.first_triangle + first), 3 * count, int(mesh.first_vertex));
      triangle_count_ += count;
    }
  }
}

int DrawList::call_count() const
{
  int count = 0;
  for (const Batch &batch : batches_) {
    count += int(batch.calls.size());
  }
  return count;
}

void DrawList::draw(gpu::Pass &pass, Shaders &shaders, const Viewpoints &viewpoints, const Look &look,
                    Opacity first, Opacity last) const
{
  static constexpr std::array<gpu::Attribute, 4> pose_columns{
      {{4, 3, 0}, {5, 3, 12}, {6, 3, 24}, {7, 3, 36}}};
  for (const auto &[key, distance, calls] : batches_) {
    if (key.opacity < first || key.opacity > last) {
      continue;
    }
    const tracer::Material &material = scene_.scene().materials[key.material];
    Defines defines = defines_of(scene_.variant(material, look.style, key.vertex_colors));
    defines.flag("RING", viewpoints[key.rig].ring.has_value()).flag("PLANES", look.writes_planes);
    if (look.style == Style::Lit) {
      defines.add(look.lighting->defines());
    }
    const gpu::Program &program = shaders.get("surface.glsl", defines, key.tessellated);
    pass.use(program);
    viewpoints[key.rig].apply(program);
    program.set("pieces_per_radian", options_.pieces_per_radian);
    program.set("to_camera", world_to_camera(look.camera_pose));
    scene_.materials().bind(pass, program, material, look.style);
    if (look.style == Style::Lit) {
      look.lighting->bind(pass);
    }

    gpu::DrawState state = look.state;
    if (is_shaded(look.style) && key.opacity == Opacity::Blended) {
      state.depth = gpu::DepthTest::Read;
      state.blend = gpu::Blend::Over;
    }
    pass.set_state(state);
    scene_.geometry().bind(pass);
    for (const Call &call : calls) {
      if (!call.runs.empty()) {
        pass.set_instances(poses_, sizeof(Pose), call.first_pose, pose_columns);
        pass.draw(call.runs, call.pose_count);
      }
    }
  }
}

} // namespace horopter::draw
