#include "draw/pick.hh"

#include "base/parallel.hh"
#include "tools/overlays.hh"
#include "tracer/wrap.hh"

#include <Imath/ImathBoxAlgo.h>

#include <mutex>
#include <unordered_map>

namespace horopter::draw {

namespace {

using Triangle = std::array<uint32_t, 3>;

int texel_at(float coordinate, int size, tracer::Wrap wrap)
{
  return std::min(int(tracer::wrapped(coordinate, wrap) * size), size - 1);
}

bool is_cut_out(const tracer::Material &material, const tracer::Mesh &mesh, const Triangle &triangle, float u,
                float v)
{
  if (material.alpha_mode == tracer::AlphaMode::Opaque) {
    return false;
  }
  float alpha = material.alpha;
  if (const tracer::TextureSlot &slot = material.base_color_texture; slot && !mesh.uvs[slot.uv_set].empty()) {
    const std::vector<float2> &uvs = mesh.uvs[slot.uv_set];
    const float2 uv = uvs[triangle[0]] * (1.0f - u - v) + uvs[triangle[1]] * u + uvs[triangle[2]] * v;
    const float2 place = slot.u_axis * uv.x + slot.v_axis * uv.y + slot.offset;
    if (const auto &[size, pixels] = slot.texture->bitmap(); !pixels.empty()) {
      const size_t line = texel_at(place.y, size.y, slot.wrap_v);
      alpha *= pixels[line * size.x + texel_at(place.x, size.x, slot.wrap_u)][3] / 255.0f;
    }
  }
  return alpha < (material.alpha_mode == tracer::AlphaMode::Mask ? material.alpha_cutoff : 0.05f);
}

/// The distance along the ray to the instance, or infinity. One ray does not repay a search tree.
float distance_to(const tracer::Instance &instance, const tracer::Material &material, const Bounds &bounds,
                  const optics::Ray &ray)
{
  const float4x4 to_object = tracer::middle(instance.poses).inverse();
  const float3 origin = transform_point(to_object, ray.origin);
  const float3 direction = transform_direction(to_object, ray.direction);
  Imath::Line3f line;
  line.pos = origin;
  line.dir = normalize(direction);
  if (!Imath::intersects(bounds, line)) {
    return infinity;
  }
  const tracer::Mesh &mesh = *instance.mesh;
  float nearest = infinity;
  for (const Triangle &triangle : mesh.triangles) {
    const float3 &corner = mesh.positions[triangle[0]];
    const float3 first_edge = mesh.positions[triangle[1]] - corner;
    const float3 second_edge = mesh.positions[triangle[2]] - corner;
    const float3 across = cross(direction, second_edge);
    const float scale = 1.0f / dot(first_edge, across);
    const float u = dot(origin - corner, across) * scale;
    if (!(u >= 0.0f && u <= 1.0f)) {
      continue;
    }
    const float3 down = cross(origin - corner, first_edge);
    const float v = dot(direction, down) * scale;
    const float distance = dot(second_edge, down) * scale;
    if (v >= 0.0f && u + v <= 1.0f && distance >= ray.start && distance <= std::min(nearest, ray.end) &&
        !is_cut_out(material, mesh, triangle, u, v)) {
      nearest = distance;
    }
  }
  return nearest;
}

std::unordered_map<const tracer::Mesh *, Bounds> bounds_of_meshes(const tracer::Scene &scene)
{
  std::unordered_map<const tracer::Mesh *, Bounds> all;
  for (const tracer::Instance &instance : scene.instances) {
    if (const auto [entry, is_new] = all.try_emplace(instance.mesh.get()); is_new) {
      for (const float3 &position : instance.mesh->positions) {
        entry->second.extendBy(position);
      }
    }
  }
  return all;
}

} // namespace

std::optional<Hit> pick_surface(const tracer::Scene &scene, const Framing &framing, const Pointer &pointer)
{
  std::vector<std::optional<optics::Ray>> rays(framing.camera.rigs.size() + 1);
  for (size_t rig = 0; rig < rays.size(); rig++) {
    rays[rig] = framing.ray(pointer, int(rig));
  }
  const auto bounds = bounds_of_meshes(scene);
  std::optional<Hit> hit;
  // A surface before a volume, then the nearest, then the first in the scene.
  std::tuple best(true, infinity, int64_t(0));
  std::mutex mutex;
  parallel_ranges(int64_t(scene.instances.size()), 16, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; index++) {
      const tracer::Instance &instance = scene.instances[index];
      const tracer::Material &material = scene.materials[instance.material];
      const std::optional<optics::Ray> &ray = rays[instance.rig < int(rays.size()) ? instance.rig : 0];
      const float distance =
          ray ? distance_to(instance, material, bounds.at(instance.mesh.get()), *ray) : infinity;
      const std::tuple rank(material.surface == tracer::SurfaceType::None, distance, index);
      if (distance < infinity) {
        const std::scoped_lock lock(mutex);
        if (rank < best) {
          best = rank;
          hit = {instance.object, ray->at(distance)};
        }
      }
    }
  });
  return hit;
}

std::optional<Hit> pick_object(const kernel::Snapshot &snapshot, const dna::View3D &view,
                               const Framing &framing, const Pointer &pointer)
{
  std::optional<Hit> hit;
  float nearest = grab_distance;
  for (int object = 0; object < snapshot.shot.objects.size(); object++) {
    Sketch marker;
    sketch_marker(marker, snapshot, view, framing, object, false);
    if (marker.empty()) {
      continue;
    }
    if (const float distance = marker.distance_to(framing, pointer); distance < nearest) {
      nearest = distance;
      hit = {object, row((*snapshot.placements)[object].pose, 3)};
    }
  }
  return hit ? hit : pick_surface(*snapshot.scene, framing, pointer);
}

float convergence_for(const tracer::PlacedCamera &camera, const float3 &point)
{
  const optics::View view(camera.optics, {}, tracer::middle(camera.poses), std::nullopt);
  return std::max(view.depth(point), camera.optics.clip_start);
}

} // namespace horopter::draw
