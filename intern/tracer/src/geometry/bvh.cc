#include "geometry/bvh.hh"

#include "geometry/pose.hh"
#include "sampling/random.hh"
#include "shading/bsdf.hh"

namespace horopter::tracer {

namespace {

/// Copies of a shared mesh are baked until they add up to this many triangles.
constexpr size_t most_copied_triangles = 1'000'000;
/// Splitting triangles speeds up rays, but beyond this it takes too long.
constexpr size_t most_split_triangles = 2'000'000;

struct Query : RTCRayQueryContext {
  explicit Query(const Surfaces &surfaces) : surfaces(surfaces) { rtcInitRayQueryContext(this); }
  const Surfaces &surfaces;
};

struct ShadowQuery : Query {
  using Query::Query;

  /// A split triangle is found once in each of its leaves, and a ray through an edge finds both sides.
  bool is_new(const Hit &hit)
  {
    for (size_t index = 0; index < std::min(count, met.size()); index++) {
      if (std::abs(met[index] - hit.distance) <= 1e-6f * hit.distance) {
        return false;
      }
    }
    met[count++ % met.size()] = hit.distance;
    return true;
  }

  const Ray *ray;
  float time;
  float3 transmittance{1.0f};
  std::array<float, 32> met;
  size_t count = 0;
};

Hit read_hit(RTCHitN *hits, unsigned count, unsigned lane, float distance)
{
  const unsigned instance = RTCHitN_instID(hits, count, lane, 0);
  const bool is_baked = instance == RTC_INVALID_GEOMETRY_ID;
  return {{int(is_baked ? RTCHitN_geomID(hits, count, lane) : instance),
           RTCHitN_primID(hits, count, lane),
           {RTCHitN_u(hits, count, lane), RTCHitN_v(hits, count, lane)}},
          distance,
          {RTCHitN_Ng_x(hits, count, lane), RTCHitN_Ng_y(hits, count, lane), RTCHitN_Ng_z(hits, count, lane)},
          is_baked};
}

void skip_holes(const RTCFilterFunctionNArguments *arguments)
{
  const Surfaces &surfaces = static_cast<const Query *>(arguments->context)->surfaces;
  for (unsigned lane = 0; lane < arguments->N; lane++) {
    if (arguments->valid[lane] &&
        surfaces.opacity(read_hit(arguments->hit, arguments->N, lane, 0.0f)) == 0.0f) {
      arguments->valid[lane] = 0;
    }
  }
}

void dim_shadow(const RTCFilterFunctionNArguments *arguments)
{
  auto &query = *static_cast<ShadowQuery *>(arguments->context);
  const Hit hit = read_hit(arguments->hit, 1, 0, RTCRayN_tfar(arguments->ray, 1, 0));
  const float opacity = query.surfaces.opacity(hit);
  if (opacity > 0.0f && query.is_new(hit)) {
    float3 passed(1.0f - opacity);
    if (query.surfaces.is_pane(hit.instance)) {
      passed += Bsdf(query.surfaces.at(hit, *query.ray, query.time, {}), -query.ray->direction).straight() *
                opacity;
    }
    query.transmittance *= passed;
  }
  if (max_component(query.transmittance) > 0.0f) {
    arguments->valid[0] = 0;
  }
}

RTCIntersectArguments intersect_arguments(Query &query, RTCRayQueryFlags flags)
{
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.flags = flags;
  arguments.context = &query;
  arguments.filter = skip_holes;
  return arguments;
}

float just_past(const Ray &ray, const Hit &hit)
{
  return hit.distance + 1e-6f * (hit.distance + max_magnitude(ray.origin)) + 1e-30f;
}

} // namespace

void Bvh::bake(std::vector<Baked> baked, Use use)
{
  size_t triangles = 0;
  for (const Baked &part : baked) {
    triangles += part.mesh->triangles.size();
  }
  const bool splits = use == Use::Renders && triangles <= most_split_triangles;
  const RTCBuildQuality quality = splits                ? RTC_BUILD_QUALITY_HIGH
                                  : use == Use::Glances ? RTC_BUILD_QUALITY_LOW
                                                        : RTC_BUILD_QUALITY_MEDIUM;
  if (baked == baked_ && quality == quality_) {
    return;
  }
  baked_.clear();
  scenes_[0].reset();
  quality_ = quality;
  EmbreeScene scene = new_scene(quality);
  for (const Baked &part : baked) {
    add_triangles(scene, part.index, *part.mesh, part.pose, part.mask, part.filtered, quality);
  }
  commit(scene);
  scenes_[0] = baked.empty() ? nullptr : std::move(scene);
  baked_ = std::move(baked);
  bakes_++;
}

void Bvh::update(const Scene &scene, Use use)
{
  std::map<const Mesh *, size_t> copies;
  size_t copied_triangles = 0;
  for (const Instance &instance : scene.instances) {
    copied_triangles += copies[instance.mesh.get()]++ > 0 ? instance.mesh->triangles.size() : 0;
  }

  std::vector<Baked> baked;
  EmbreeScene instanced;
  prototypes_.begin_round();
  for (int index = 0; index < int(scene.instances.size()); index++) {
    const Instance &instance = scene.instances[index];
    if (surfaces_.material(index).surface == SurfaceType::None || instance.mesh->triangles.empty()) {
      continue;
    }
    const bool filtered = surfaces_.has_holes(index) || surfaces_.is_pane(index);
    const unsigned mask = 1U << std::clamp(instance.rig, 0, most_rigs - 1);
    const bool is_flat = determinant3(middle(instance.poses)) == 0.0f;
    const bool is_affordable = copied_triangles <= most_copied_triangles || copies[instance.mesh.get()] == 1;
    if (is_flat || (!instance.is_animated && instance.poses.size() == 1 && is_affordable)) {
      baked.push_back({index, instance.mesh, middle(instance.poses), mask, filtered});
      continue;
    }
    if (!instanced) {
      instanced = new_scene(RTC_BUILD_QUALITY_MEDIUM);
    }
    add_instance(instanced, index, prototypes_.get(instance.mesh, filtered), instance.poses, mask);
  }
  prototypes_.end_round();
  if (instanced) {
    commit(instanced);
  }
  scenes_[1] = std::move(instanced);
  bake(std::move(baked), use);
}

inline bool Bvh::stops(const Hit &hit, float &u_opacity) const
{
  return !hit || !surfaces_.is_blended(hit.instance) || choose(u_opacity, surfaces_.opacity(hit));
}

Hit Bvh::nearest(Ray ray, float time, float u_opacity, unsigned mask) const
{
  Query query(surfaces_);
  RTCIntersectArguments arguments = intersect_arguments(query, RTC_RAY_QUERY_FLAG_INCOHERENT);
  while (true) {
    RTCRayHit found;
    found.ray = embree_ray(ray, time, mask);
    found.hit.geomID = found.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    for (const EmbreeScene &scene : scenes_) {
      if (scene) {
        rtcIntersect1(scene.get(), &found, &arguments);
      }
    }
    if (found.hit.geomID == RTC_INVALID_GEOMETRY_ID) {
      return {};
    }
    const Hit hit = read_hit(reinterpret_cast<RTCHitN *>(&found.hit), 1, 0, found.ray.tfar);
    if (stops(hit, u_opacity)) {
      return hit;
    }
    ray.start = just_past(ray, hit);
  }
}

void Bvh::nearest(std::span<Probe> probes, unsigned mask) const
{
  if (probes.empty()) {
    return;
  }
  alignas(64) std::array<int, packet_size> valid{};
  RTCRayHit8 packet{};
  for (size_t lane = 0; lane < probes.size(); lane++) {
    const Ray &ray = probes[lane].ray;
    valid[lane] = -1;
    packet.ray.org_x[lane] = ray.origin.x;
    packet.ray.org_y[lane] = ray.origin.y;
    packet.ray.org_z[lane] = ray.origin.z;
    packet.ray.dir_x[lane] = ray.direction.x;
    packet.ray.dir_y[lane] = ray.direction.y;
    packet.ray.dir_z[lane] = ray.direction.z;
    packet.ray.tnear[lane] = ray.start;
    packet.ray.tfar[lane] = ray.end;
    packet.ray.time[lane] = probes[lane].time;
    packet.ray.mask[lane] = mask;
    packet.hit.geomID[lane] = packet.hit.instID[0][lane] = RTC_INVALID_GEOMETRY_ID;
  }
  Query query(surfaces_);
  RTCIntersectArguments arguments = intersect_arguments(query, RTC_RAY_QUERY_FLAG_COHERENT);
  for (const EmbreeScene &scene : scenes_) {
    if (scene) {
      rtcIntersect8(valid.data(), scene.get(), &packet, &arguments);
    }
  }
  for (unsigned lane = 0; lane < probes.size(); lane++) {
    Probe &probe = probes[lane];
    probe.hit =
        packet.hit.geomID[lane] == RTC_INVALID_GEOMETRY_ID
            ? Hit{}
            : read_hit(reinterpret_cast<RTCHitN *>(&packet.hit), packet_size, lane, packet.ray.tfar[lane]);
    if (float u_opacity = probe.u_opacity; !stops(probe.hit, u_opacity)) {
      Ray rest = probe.ray;
      rest.start = just_past(rest, probe.hit);
      probe.hit = nearest(rest, probe.time, u_opacity, mask);
    }
  }
}

float3 Bvh::transmittance(const Ray &ray, float time) const
{
  ShadowQuery query(surfaces_);
  query.ray = &ray;
  query.time = time;
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  arguments.context = &query;
  arguments.filter = dim_shadow;
  RTCRay shadow = embree_ray(ray, time);
  for (const EmbreeScene &scene : scenes_) {
    if (scene) {
      rtcOccluded1(scene.get(), &shadow, &arguments);
      if (shadow.tfar < 0.0f) {
        return float3(0.0f);
      }
    }
  }
  return query.transmittance;
}

} // namespace horopter::tracer
