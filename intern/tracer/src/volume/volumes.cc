#include "volume/volumes.hh"

#include "geometry/pose.hh"
#include "tracer/density.hh"

#include <tuple>

namespace horopter::tracer {

namespace {

/// Beyond this many, testing every box costs more than the BVH.
constexpr size_t most_boxes = 8;
/// Tentative collisions across a varying volume that only glows.
constexpr float emission_samples = 16.0f;

struct CrossingQuery : RTCRayQueryContext {
  const std::vector<Body> *bodies;
  std::vector<Volumes::Crossing> *crossings;
};

void note_crossing(const RTCFilterFunctionNArguments *arguments)
{
  const auto &query = *static_cast<const CrossingQuery *>(arguments->context);
  const auto &ray = *reinterpret_cast<const RTCRay *>(arguments->ray);
  const auto &hit = *reinterpret_cast<const RTCHit *>(arguments->hit);
  const float outward = ray.dir_x * hit.Ng_x + ray.dir_y * hit.Ng_y + ray.dir_z * hit.Ng_z;
  query.crossings->push_back(
      {int(hit.instID[0]), ray.tfar, outward * (*query.bodies)[hit.instID[0]].winding > 0.0f});
  arguments->valid[0] = 0;
}

double signed_volume(const Shape &shape)
{
  double sum = 0.0;
  const Imath::V3d center(shape.bounds.center());
  for (const auto &triangle : shape.mesh->triangles) {
    const auto corner = [&](int i) { return Imath::V3d(shape.mesh->positions[triangle[i]]) - center; };
    sum += corner(0).dot(corner(1).cross(corner(2)));
  }
  return sum / 6.0;
}

/// A closed mesh that fills its bounds.
bool is_box(const Shape &shape, double volume)
{
  const Imath::V3d size(shape.bounds.size());
  return shape.facets.size() == 12 && std::abs(std::abs(volume) / (size.x * size.y * size.z) - 1.0) < 1e-5;
}

Span span_in_box(const Body &body, const Ray &ray, float time)
{
  const Ray local = body.in_object_space(ray, time);
  Span span{&body, ray.start, ray.end};
  for (int axis = 0; axis < 3; axis++) {
    const float inverse = local.direction[axis] != 0.0f ? 1.0f / local.direction[axis] : 1e30f;
    const float low = (body.box.min[axis] - local.origin[axis]) * inverse;
    const float high = (body.box.max[axis] - local.origin[axis]) * inverse;
    span.from = std::max(span.from, std::min(low, high));
    span.to = std::min(span.to, std::max(low, high));
  }
  return span;
}

void add_span(std::vector<Span> &spans, const Span &span)
{
  if (span.from < span.to) {
    spans.push_back(span);
  }
}

} // namespace

Ray Body::in_object_space(const Ray &ray, float time) const
{
  const float4x4 matrix = poses && poses->size() > 1 ? pose_at(*poses, time).inverse() : to_object;
  return {transform_point(matrix, ray.origin), transform_direction(matrix, ray.direction), ray.start,
          ray.end};
}

Body Volumes::make_body(const Volume &volume, const Bounds &pattern_box, float diameter)
{
  const auto scaled = [&](const float3 &c) {
    return float3(std::max(c.x, 0.0f), std::max(c.y, 0.0f), std::max(c.z, 0.0f)) * volume.density;
  };
  Body body{.volume = &volume,
            .extinction = scaled(volume.absorption) + scaled(volume.scatter),
            .scatter = scaled(volume.scatter),
            .emission = scaled(volume.emission)};
  body.collision_rate = std::max(max_component(body.extinction),
                                 max_component(body.emission) > 0.0f ? emission_samples / diameter : 0.0f);
  scatters_ |= max_component(body.scatter) > 0.0f;
  if (volume.pattern != DensityPattern::Constant) {
    const auto kept =
        std::ranges::find_if(majorants_, [&](const auto &grid) { return grid->serves(volume, pattern_box); });
    body.majorants = kept != majorants_.end()
                         ? *kept
                         : majorants_.emplace_back(std::make_shared<Majorants>(volume, pattern_box));
  }
  return body;
}

void Volumes::update(const Scene &scene, const Surfaces &surfaces)
{
  std::erase_if(majorants_, [](const auto &grid) { return grid.use_count() == 1; });
  bodies_.clear();
  boxes_.clear();
  meshes_.reset();
  world_.reset();
  scatters_ = false;
  scene_bounds_ = {};
  world_volume_ = scene.world.volume.is_empty() ? nullptr : &scene.world.volume;
  prototypes_.begin_round();
  for (int index = 0; index < int(scene.instances.size()); index++) {
    const Instance &instance = scene.instances[index];
    const Shape &shape = surfaces.shape(index);
    const Volume &volume = surfaces.material(index).volume;
    const Bounds world_box = swept_bounds(shape.bounds, instance.poses);
    scene_bounds_.extendBy(world_box);
    if (volume.is_empty() || !shape.bounds.hasVolume() || determinant3(middle(instance.poses)) == 0.0f) {
      continue;
    }
    const int id = int(bodies_.size());
    Body &body = bodies_.emplace_back(make_body(
        volume, volume.space == TextureSpace::Object ? shape.bounds : world_box, length(world_box.size())));
    const double enclosed = signed_volume(shape);
    body.poses = &instance.poses;
    body.to_object = middle(instance.poses).inverse();
    body.box = shape.bounds;
    body.winding = enclosed < 0.0 ? -1.0f : 1.0f;
    if (boxes_.size() < most_boxes && is_box(shape, enclosed)) {
      boxes_.push_back(id);
      continue;
    }
    if (!meshes_) {
      meshes_ = new_scene(RTC_BUILD_QUALITY_MEDIUM, RTC_SCENE_FLAG_ROBUST);
    }
    add_instance(meshes_, id, prototypes_.get(instance.mesh, true), instance.poses, every_rig);
  }
  prototypes_.end_round();
  is_empty_ = bodies_.empty() && !world_volume_;
  if (meshes_) {
    commit(meshes_);
  }
  for (const Light &light : scene.lights) {
    if (light.type != LightType::Sun) {
      scene_bounds_.extendBy(row(middle(light.poses), 3));
    }
  }
}

Bounds world_volume_box(const Bounds &contents, const float3 &camera)
{
  const Bounds scene = contents.isEmpty() ? Bounds(float3(-1.0f), float3(1.0f)) : contents;
  const float radius = std::max({length(scene.size()), 1.25f * length(camera - scene.center()), 1e-6f});
  return {scene.center() - float3(radius), scene.center() + float3(radius)};
}

void Volumes::enclose(const float3 &camera)
{
  if (!world_volume_) {
    return;
  }
  const Bounds box = world_volume_box(scene_bounds_, camera);
  world_ = make_body(*world_volume_, box, box.size().x);
  world_->box = box;
}

void Volumes::find(const Ray &ray, float time, std::vector<Span> &spans, std::vector<Crossing> &scratch) const
{
  spans.clear();
  for (const int box : boxes_) {
    add_span(spans, span_in_box(bodies_[box], ray, time));
  }
  if (world_) {
    const float3 toward = world_->box.center() - ray.origin;
    const float along = dot(toward, ray.direction);
    const float half =
        safe_sqrt(square(0.5f * world_->box.size().x) - cross(toward, ray.direction).length2());
    add_span(spans, {&*world_, std::max(along - half, ray.start), std::min(along + half, ray.end)});
  }
  if (meshes_) {
    find_in_meshes(ray, time, spans, scratch);
  }
}

void Volumes::find_in_meshes(const Ray &ray, float time, std::vector<Span> &spans,
                             std::vector<Crossing> &crossings) const
{
  crossings.clear();
  CrossingQuery query;
  rtcInitRayQueryContext(&query);
  query.bodies = &bodies_;
  query.crossings = &crossings;
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  arguments.context = &query;
  arguments.filter = note_crossing;
  RTCRay endless = embree_ray({ray.origin, ray.direction, ray.start, infinity}, time);
  rtcOccluded1(meshes_.get(), &endless, &arguments);

  // From the far end, where the ray is outside everything, count how deep it is in each mesh.
  std::ranges::sort(crossings, std::greater(),
                    [](const Crossing &c) { return std::tuple(c.body, c.distance, c.leaves); });
  int depth = 0;
  float leaves_at = 0.0f;
  for (size_t i = 0; i < crossings.size(); i++) {
    const Crossing &crossing = crossings[i];
    const Body &body = bodies_[crossing.body];
    const Crossing *next =
        i + 1 < crossings.size() && crossings[i + 1].body == crossing.body ? &crossings[i + 1] : nullptr;
    // A ray through an edge meets both of its triangles.
    if (next && next->leaves == crossing.leaves &&
        crossing.distance - next->distance < 1e-5f * crossing.distance) {
      continue;
    }
    if (crossing.leaves) {
      leaves_at = depth++ == 0 ? std::min(crossing.distance, ray.end) : leaves_at;
    }
    else if (std::exchange(depth, std::max(depth - 1, 0)) == 1) {
      add_span(spans, {&body, crossing.distance, leaves_at});
    }
    if (!next && std::exchange(depth, 0) > 0) {
      // The box keeps a mesh with a hole from filling all of space.
      add_span(spans, {&body, span_in_box(body, ray, time).from, leaves_at});
    }
  }
}

} // namespace horopter::tracer
