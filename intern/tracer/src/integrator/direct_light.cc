// The shadow rays of a path's vertices.

#include "geometry/pose.hh"
#include "integrator/path.hh"

namespace horopter::tracer {

namespace {

/// A ray is always traced if it can be expected to bring this share of the pixel's light, and otherwise that
/// much less often.
constexpr float worthwhile_light = 0.5f;
constexpr float worthwhile_path = 1.2f;
/// One highlight must not take over a cell's rays to the sky.
constexpr float response_cap = 8.0f;
constexpr float least_chance = 0.1f;
/// Likewise for the light that one shadow ray would bring if nothing were in its way.
constexpr float faint_light = 0.1f;
/// A lamp's glow in fog gets points of its own where its noise would otherwise pass this share of the frame's
/// light.
constexpr float noisy_glow = 0.1f;

} // namespace

float PathTracer::chance_to_try(const Guide::Cell &cell, Source source, float worth) const
{
  if (!(pixel_level_ > 0.0f)) {
    return source == FromOnward ? std::min(5.0f * worth, 1.0f) : 1.0f;
  }
  const float worthwhile = source == FromOnward ? worthwhile_path : worthwhile_light;
  return std::clamp(worth * cell.spread[source] / (worthwhile * pixel_level_), least_chance, 1.0f);
}

PathTracer::Shadowed PathTracer::shadow(const Vertex &vertex, const LightSample &sample,
                                        PerViewer<float> shares, float u_roulette)
{
  Shadowed result;
  if (!(max_component(sample.light) > 0.0f)) {
    return result;
  }
  // The other eye's share is worked out only once it matters: most shadow rays are blocked.
  int viewers = 0;
  float brightest = 0.0f;
  const auto light_next_viewer = [&] {
    const int viewer = viewers++;
    const Response response = vertex.viewers[viewer].evaluate(sample.direction);
    result.light[viewer] =
        response.value * sample.light * (shares[viewer] * mis_weight(sample.pdf, response.pdf));
    brightest = std::max(brightest, average(result.light[viewer] * weights_[viewer]));
    return response;
  };
  result.response = light_next_viewer();
  const float faint = faint_light * pixel_level_ + 1e-30f;
  if (brightest < faint && viewers < vertex.viewer_count) {
    light_next_viewer();
  }
  if (!(brightest > 0.0f)) {
    return {.visibility = 0.0f};
  }
  const float chance = std::min(brightest / faint, 1.0f);
  if (u_roulette >= chance) {
    return {};
  }

  Ray ray{vertex.origin(sample.direction), sample.direction};
  if (sample.distance < infinity) {
    // Aimed from the ray's own origin, so that it does not graze the lamp's triangle before it ends.
    const float3 target = vertex.receiver.position + sample.direction * sample.distance;
    const float distance = length(target - ray.origin);
    ray = {ray.origin, (target - ray.origin) * (1.0f / distance), 0.0f,
           0.9995f * distance - 1e-5f * max_magnitude(target)};
  }
  float3 transmittance = ray.end > 0.0f ? stage_.bvh.transmittance(ray, time_) : float3(1.0f);
  if (!stage_.volumes.is_empty() && ray.end > 0.0f && max_component(transmittance) > 0.0f) {
    ray.end = sample.distance;
    shadow_medium_.find(stage_.volumes, ray, time_);
    transmittance *= shadow_medium_.transmittance(ray.end, random_);
  }
  result.visibility = average(transmittance);
  if (result.visibility > 0.0f && viewers < vertex.viewer_count) {
    light_next_viewer();
  }
  result.light[0] *= transmittance * (1.0f / chance);
  result.light[1] *= transmittance * (1.0f / chance);
  return result;
}

float PathTracer::sky_response(const Viewer &viewer, const Response &response)
{
  return std::min(pi * average(response.value) / average(viewer.albedo()), response_cap);
}

void PathTracer::add_direct(Visit &visited, Source source, const Shadowed &shadowed, float rays)
{
  PerViewer<float3> &sums = step_ == 0 ? gathered_->direct : branch_.light;
  const float3 own = clamped(weights_[0] * shadowed.light[0], scatterings_ + 1);
  sums[0] += own;
  if (viewer_count_ > 1) {
    sums[1] += clamped(weights_[1] * shadowed.light[step_ == 0 ? 1 : 0], scatterings_ + 1);
  }
  visited.finding.light[source] = average(own) * rays / visited.worth;
}

PathTracer::Shadowed PathTracer::light_by_sky(const Vertex &vertex, Visit &visited, float rays,
                                              const float4 &u)
{
  LightSample sample = stage_.sky.sample(visited.cell->sky, xy(u));
  sample.pdf *= visited.sky_rays;
  const Shadowed shadowed = shadow(vertex, sample, {1.0f / rays, 1.0f / rays}, u.w);
  if (notebook_.findings) {
    float2 place = to_octahedral(sample.direction);
    visited.finding.bins[0] = uint8_t(DirectionTable::locate(place));
    visited.finding.sky_seen[0] =
        shadowed.visibility < 0.0f ? -1.0f
                                   : shadowed.visibility * sky_response(vertex.viewers[0], shadowed.response);
  }
  return shadowed;
}

PathTracer::Shadowed PathTracer::light_by_lamp(const Vertex &vertex, float rays, const float4 &u)
{
  const LightTree::Choice choice = stage_.lamps.tree().choose(vertex.receiver, u.z);
  if (choice.lamp < 0) {
    return {};
  }
  LightSample sample = stage_.lamps.sample(choice.lamp, vertex.receiver.position, xy(u), time_);
  sample.pdf *= choice.chance;
  PerViewer<float> shares;
  shares.fill(1.0f / (rays * choice.chance));
  for (int viewer = 0; viewer < vertex.viewer_count && vertex.viewers[0].fog; viewer++) {
    shares[viewer] *= 1.0f - equiangular_share(vertex.viewers[viewer], choice.lamp);
  }
  return shadow(vertex, sample, shares, u.w);
}

void PathTracer::light_directly(const Vertex &vertex, Visit &visited)
{
  const Guide::Cell &cell = *visited.cell;
  const std::array shines{!stage_.sky.is_black() && cell.needs_sky_rays, !stage_.suns.is_empty(),
                          !stage_.lamps.is_empty()};
  const bool is_in_plain_view = step_ == 0 || (spreadings_ == 0 && max_component(weights_[0]) > 0.5f);
  for (const Source source : {FromSky, FromSun, FromLamp}) {
    if (!shines[source]) {
      continue;
    }
    const int doublings = is_in_plain_view ? cell.doublings[source] : 0;
    const float chance = scatterings_ == 0 ? 1.0f : chance_to_try(cell, source, visited.worth);
    const float rays = chance * float(1 << doublings);
    if (source == FromSky) {
      visited.sky_rays = step_ == 0 ? rays / float(1 << cell.doublings[FromOnward]) : rays;
    }
    for (int ray = 0; ray < 1 << doublings; ray++) {
      if (float4 u = draw(sampler_.split(doublings, ray), Decision(source)); choose(u.w, chance)) {
        add_direct(visited, source,
                   source == FromSky   ? light_by_sky(vertex, visited, rays, u)
                   : source == FromSun ? shadow(vertex, stage_.suns.sample(xy(u), u.z, time_),
                                                {1.0f / rays, 1.0f / rays}, u.w)
                                       : light_by_lamp(vertex, rays, u),
                   rays);
      }
    }
  }
}

std::optional<Equiangular> PathTracer::toward_lamp(const Medium &medium, int lamp) const
{
  const Ray &fog = medium.scattering_part();
  const float3 center = stage_.lamps.center(lamp, time_);
  const float gap =
      length(center - fog.at(std::clamp(dot(center - fog.origin, fog.direction), fog.start, fog.end)));
  // The root mean square of what one point, drawn by distance alone, would bring.
  const float noise = medium.most_scatter() * stage_.lamps.intensity(lamp) / (4.0f * pi * square(gap)) *
                      std::sqrt((fog.end - fog.start) * std::min(fog.end - fog.start, 0.5f * pi * gap));
  if (noise < noisy_glow * guide_.frame_level()) {
    return std::nullopt;
  }
  Ray lit = fog;
  stage_.lamps.clip(lamp, lit, time_);
  const Equiangular line(lit, center);
  return line.is_empty() ? std::nullopt : std::optional(line);
}

float PathTracer::equiangular_share(const Viewer &viewer, int lamp) const
{
  const std::optional<Equiangular> line = toward_lamp(*viewer.fog, lamp);
  const float pdf = line ? line->pdf(viewer.distance) : 0.0f;
  return pdf > 0.0f ? mis_weight(pdf, viewer.fog->nominal_density(viewer.distance, step_ == 0)) : 0.0f;
}

std::optional<Shaft> PathTracer::draw_shaft(const Medium &medium, float2 u) const
{
  const int lamp = stage_.lamps.tree().choose(medium.scattering_part(), u.y).lamp;
  const std::optional<Equiangular> line = lamp < 0 ? std::nullopt : toward_lamp(medium, lamp);
  return line ? std::optional(Shaft{lamp, line->sample(u.x)}) : std::nullopt;
}

float PathTracer::shaft_density(const Medium &medium, Shaft shaft) const
{
  const std::optional<Equiangular> line = medium.scatters() ? toward_lamp(medium, shaft.lamp) : std::nullopt;
  return line ? stage_.lamps.tree().chance(medium.scattering_part(), shaft.lamp) * line->pdf(shaft.distance)
              : 0.0f;
}

PerViewer<float3> PathTracer::light_shaft(const Vertex &vertex, int lamp, PerViewer<float> densities,
                                          float2 u)
{
  LightSample sample = stage_.lamps.sample(lamp, vertex.receiver.position, u, time_);
  if (sample.pdf < infinity) {
    sample.pdf *= stage_.lamps.tree().chance(vertex.receiver, lamp);
  }
  PerViewer<float> shares{};
  PerViewer<float3> scattered{float3(0.0f), float3(0.0f)};
  for (int index = 0; index < vertex.viewer_count; index++) {
    const Viewer &viewer = vertex.viewers[index];
    shares[index] = equiangular_share(viewer, lamp) / densities[index];
    scattered[index] = viewer.fog->scatter_at(viewer.distance);
    if (max_component(scattered[index]) > 0.0f) {
      scattered[index] *= viewer.fog->transmittance(viewer.distance, random_);
    }
  }
  if (max_component(scattered[0] + scattered[1]) == 0.0f) {
    return scattered;
  }
  const Shadowed shadowed = shadow(vertex, sample, shares, 0.0f);
  return {shadowed.light[0] * scattered[0], shadowed.light[1] * scattered[1]};
}

void PathTracer::add_own_shaft()
{
  const float4 u = draw(ShaftPoint);
  const std::optional<Shaft> shaft = draw_shaft(medium_, xy(u));
  if (const float density = shaft ? shaft_density(medium_, *shaft) : 0.0f; density > 0.0f) {
    Vertex vertex;
    vertex.place_in_volume(ray_.at(shaft->distance));
    vertex.viewers[0].look_into(medium_, shaft->distance, true);
    const float3 light = light_shaft(vertex, shaft->lamp, {density, 0.0f}, {u.z, u.w})[0];
    branch_.light[0] += clamped(weights_[0] * light, scatterings_ + 1);
  }
}

} // namespace horopter::tracer
