#include "light/lamps.hh"

#include "geometry/pose.hh"

namespace horopter::tracer {

namespace {

/// A point or spot light, or the sphere around it.
struct Bulb {
  Bulb(const Light &light, float time) : light(light)
  {
    const float4x4 pose = pose_at(light.poses, time);
    center = row(pose, 3);
    axis = -normalize(row(pose, 2));
  }

  /// With glTF's falloff.
  float3 intensity(const float3 &outward) const
  {
    if (light.type != LightType::Spot) {
      return light.color * light.strength;
    }
    const float outer = std::cos(radians(light.outer_angle));
    const float fade = std::max(std::cos(radians(light.inner_angle)) - outer, 1e-6f);
    return light.color *
           (light.strength * square(std::clamp((dot(outward, axis) - outer) / fade, 0.0f, 1.0f)));
  }

  /// Of the cap that the sphere covers. Zero where it counts as a point: from inside, or from very far.
  float cap_height(float squared_distance) const
  {
    const float sine_squared = square(light.radius) / squared_distance;
    return sine_squared < 1.0f && sine_squared > 1e-8f
               ? sine_squared / (1.0f + std::sqrt(1.0f - sine_squared))
               : 0.0f;
  }

  float distance_to_sphere(const float3 &toward, const float3 &direction) const
  {
    return dot(toward, direction) - safe_sqrt(square(light.radius) - cross(toward, direction).length2());
  }

  const Light &light;
  float3 center;
  float3 axis;
};

struct Panel {
  Panel(const Light &light, float time)
  {
    const float4x4 pose = pose_at(light.poses, time);
    center = row(pose, 3);
    across = row(pose, 0) * std::max(light.size.x, 1e-6f);
    up = row(pose, 1) * std::max(light.size.y, 1e-6f);
    const float3 perpendicular = cross(across, up);
    area = length(perpendicular);
    normal = perpendicular * std::copysign(1.0f / area, -dot(perpendicular, row(pose, 2)));
    radiance = light.color * (light.strength / area);
  }

  float3 center, across, up, normal, radiance;
  float area;
};

/// `facing_area` is the whole lamp's, as seen along the direction.
LightSample toward_flat_lamp(const float3 &toward, const float3 &radiance, float facing_area)
{
  const float distance = length(toward);
  if (!(facing_area > 0.0f && distance > 0.0f)) {
    return {};
  }
  const float pdf = square(distance) / facing_area;
  return {toward / distance, distance, radiance / pdf, pdf};
}

float facing_area(const std::array<float3, 3> &corners, const float3 &direction)
{
  return 0.5f * std::abs(dot(cross(corners[1] - corners[0], corners[2] - corners[0]), direction));
}

} // namespace

void Lamps::add_light(const Light &light, std::vector<LampBounds> &bounds)
{
  LampBounds lamp{.power = average(light.color) * light.strength};
  if (light.type == LightType::Sun || !(lamp.power > 0.0f)) {
    return;
  }
  const bool is_panel = light.type == LightType::Area;
  if (is_panel) {
    const float3 corner(0.5f * light.size.x, 0.5f * light.size.y, 0.0f);
    lamp.box = swept_bounds({-corner, corner}, light.poses);
  }
  else {
    lamp.box = swept_bounds(Bounds(float3(0.0f)), light.poses);
    lamp.box = {lamp.box.min - float3(light.radius), lamp.box.max + float3(light.radius)};
  }
  lamp.can_be_crossed = is_panel || light.radius > 0.0f;
  if (light.poses.size() == 1 && light.type != LightType::Point) {
    lamp.axis = is_panel ? Panel(light, 0.0f).normal : Bulb(light, 0.0f).axis;
    lamp.least_cosine = is_panel ? 0.0f : std::cos(radians(light.outer_angle));
  }
  lamps_.push_back({&light, -1, 0, lamp.power});
  bounds.push_back(lamp);
}

void Lamps::add_triangles(int instance, std::vector<LampBounds> &bounds)
{
  const Material &material = surfaces_.material(instance);
  if (material.surface != SurfaceType::Principled ||
      !(max_component(material.emission) * material.emission_strength > 0.0f)) {
    return;
  }
  const Shape &shape = surfaces_.shape(instance);
  const Poses &poses = scene_->instances[instance].poses;
  const int reads =
      material.emission_texture ? std::clamp(int(65536 / (shape.facets.size() + 1)), 4, 1024) : 1;
  const size_t first = lamps_.size();
  float intensity = 0.0f;
  lamp_of_triangle_[instance].assign(shape.facets.size(), -1);
  for (uint32_t triangle = 0; triangle < shape.facets.size(); triangle++) {
    float radiance = 0.0f;
    for (int read = 0; read < reads; read++) {
      const float2 u((read + 0.5f) / reads, std::fmod(0.3f + read * std::numbers::phi_v<float>, 1.0f));
      radiance += average(surfaces_.emission({instance, triangle, sample_triangle(u)})) / reads;
    }
    LampBounds lamp{};
    for (const float4x4 &pose : poses) {
      const auto points = shape.corners(triangle, pose);
      for (const float3 &point : points) {
        lamp.box.extendBy(point);
      }
      lamp.power = std::max(0.25f * radiance * length(cross(points[1] - points[0], points[2] - points[0])),
                            lamp.power);
    }
    if (lamp.power > 0.0f && lamp.power < infinity) {
      lamp_of_triangle_[instance][triangle] = int(lamps_.size());
      lamps_.push_back({nullptr, instance, triangle, 0.0f});
      bounds.push_back(lamp);
      intensity += lamp.power;
    }
  }
  for (Lamp &lamp : std::span(lamps_).subspan(first)) {
    lamp.intensity = intensity;
  }
}

void Lamps::update(const Scene &scene)
{
  scene_ = &scene;
  lamps_.clear();
  lamp_of_triangle_.assign(scene.instances.size(), {});
  std::vector<LampBounds> bounds;
  for (const Light &light : scene.lights) {
    add_light(light, bounds);
  }
  for (int instance = 0; instance < int(scene.instances.size()); instance++) {
    add_triangles(instance, bounds);
  }
  tree_.build(bounds);
}

std::array<float3, 3> Lamps::corners(int instance, uint32_t triangle, float time) const
{
  return surfaces_.shape(instance).corners(triangle, pose_at(scene_->instances[instance].poses, time));
}

LightSample Lamps::sample(int index, const float3 &position, float2 u, float time) const
{
  const Lamp &lamp = lamps_[index];
  if (!lamp.light) {
    const Spot spot{lamp.instance, lamp.triangle, sample_triangle(u)};
    const auto points = corners(lamp.instance, lamp.triangle, time);
    const float3 toward = interpolate(points[0], points[1], points[2], spot.weights) - position;
    return toward_flat_lamp(toward, surfaces_.emission(spot) * surfaces_.opacity(spot),
                            facing_area(points, normalize(toward)));
  }
  if (lamp.light->type == LightType::Area) {
    const Panel panel(*lamp.light, time);
    const float3 toward = panel.center + panel.across * (u.x - 0.5f) + panel.up * (u.y - 0.5f) - position;
    return toward_flat_lamp(toward, panel.radiance, -panel.area * dot(panel.normal, normalize(toward)));
  }
  const Bulb bulb(*lamp.light, time);
  const float3 toward = bulb.center - position;
  const float distance = length(toward);
  if (!(distance > 0.0f)) {
    return {};
  }
  const float3 axis = toward * (1.0f / distance);
  const float height = bulb.cap_height(square(distance));
  if (height == 0.0f) {
    return {axis, distance, bulb.intensity(-axis) * (1.0f / square(std::max(distance, lamp.light->radius))),
            infinity};
  }
  const float3 direction = Frame(axis).to_world(sample_cap(u, height));
  return {direction, bulb.distance_to_sphere(toward, direction),
          bulb.intensity(-axis) * (2.0f * height / square(lamp.light->radius)), 1.0f / (2.0f * pi * height)};
}

Lamps::Met Lamps::meet(int index, const Ray &ray, float time) const
{
  const Light &light = *lamps_[index].light;
  Met met;
  if (light.type == LightType::Area) {
    const Panel panel(light, time);
    const float cosine = -dot(panel.normal, ray.direction);
    const float distance = dot(ray.origin - panel.center, panel.normal) / cosine;
    const float3 place = ray.at(distance) - panel.center;
    const auto is_within = [&](const float3 &side) {
      return std::abs(dot(cross(place, side), panel.normal)) <= 0.5f * panel.area;
    };
    if (cosine > 0.0f && is_within(panel.across) && is_within(panel.up)) {
      met = {panel.radiance, square(distance) / (panel.area * cosine), distance};
    }
  }
  else {
    const Bulb bulb(light, time);
    const float3 toward = bulb.center - ray.origin;
    const float height = bulb.cap_height(toward.length2());
    if (height > 0.0f && cross(toward, ray.direction).length2() < square(light.radius)) {
      met = {bulb.intensity(-normalize(toward)) / (pi * square(light.radius)), 1.0f / (2.0f * pi * height),
             bulb.distance_to_sphere(toward, ray.direction)};
    }
  }
  return met.distance > ray.start && met.distance < ray.end ? met : Met{};
}

float Lamps::pdf(const Hit &hit, const Ray &ray, const Receiver &receiver, float time) const
{
  const std::vector<int> &lamps = lamp_of_triangle_[hit.instance];
  if (lamps.empty() || lamps[hit.triangle] < 0) {
    return 0.0f;
  }
  return tree_.chance(receiver, lamps[hit.triangle]) * square(hit.distance) /
         std::max(facing_area(corners(hit.instance, hit.triangle, time), ray.direction), 1e-30f);
}

float3 Lamps::center(int index, float time) const
{
  const Lamp &lamp = lamps_[index];
  if (lamp.light) {
    return row(pose_at(lamp.light->poses, time), 3);
  }
  const auto points = corners(lamp.instance, lamp.triangle, time);
  return (points[0] + points[1] + points[2]) / 3.0f;
}

void Lamps::clip(int index, Ray &ray, float time) const
{
  const Light *light = lamps_[index].light;
  if (!light || light->type != LightType::Spot || light->outer_angle >= 89.0f) {
    return;
  }
  const Bulb bulb(*light, time);
  const float cosine = std::cos(radians(light->outer_angle));
  const float3 from_apex = ray.origin - bulb.center;
  const float a = square(dot(ray.direction, bulb.axis)) - square(cosine);
  const float b = dot(ray.direction, bulb.axis) * dot(from_apex, bulb.axis) -
                  square(cosine) * dot(ray.direction, from_apex);
  const float c = square(dot(from_apex, bulb.axis)) - square(cosine) * from_apex.length2();
  const float q = -(b + std::copysign(safe_sqrt(b * b - a * c), b));
  const auto on_ray = [&](float t) { return std::min(ray.end, std::max(ray.start, t)); };
  std::array stops{ray.start, on_ray(q / a), on_ray(c / q), ray.end};
  std::ranges::sort(stops);
  std::swap(ray.start, ray.end);
  for (int i = 0; i < 3; i++) {
    if (dot(normalize(ray.at(0.5f * (stops[i] + stops[i + 1])) - bulb.center), bulb.axis) > cosine) {
      ray.start = std::min(ray.start, stops[i]);
      ray.end = std::max(ray.end, stops[i + 1]);
    }
  }
}

} // namespace horopter::tracer
