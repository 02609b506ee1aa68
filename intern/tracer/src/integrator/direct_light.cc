// The shadow rays of a path's vertices.

#include "geometry/pose.hh"
#include "integrator/path.hh"
#include "tune.hh"
#include "volume/equiangular.hh"

namespace horopter::tracer {

namespace {

/// A ray is always traced if it can be expected to bring this share of the pixel's light, and otherwise that
/// much less often.
TUNE(worthwhile_light, 0.5f);
TUNE(worthwhile_path, 1.0f);
TUNE(least_chance, 0.1f);
/// Likewise for the light that one shadow ray would bring if nothing were in its way.
TUNE(faint_light, 0.1f);

Equiangular toward_lamp(const Lamps &lamps, const Medium &medium, int lamp, float time)
{
  Ray lit = medium.scattering_part();
  lamps.clip(lamp, lit, time);
  return {lit, lamps.center(lamp, time)};
}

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
  float brightest = 0.0f;
  for (int viewer = 0; viewer < vertex.viewer_count; viewer++) {
    const Response response = vertex.viewers[viewer].evaluate(sample.direction);
    result.light[viewer] =
        response.value * sample.light * (shares[viewer] * mis_weight(sample.pdf, response.pdf));
    brightest = std::max(brightest, average(result.light[viewer] * weights_[viewer]));
  }
  if (!(brightest > 0.0f)) {
    return {.visibility = 0.0f};
  }
  const float chance = std::min(brightest / (faint_light * pixel_level_ + 1e-30f), 1.0f);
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
  result.light[0] *= transmittance * (1.0f / chance);
  result.light[1] *= transmittance * (1.0f / chance);
  return result;
}

void PathTracer::light_directly(const Vertex &vertex, const Guide::Cell &cell, float worth, Finding &finding)
{
  const auto chance_of = [&](Source source) {
    return scatterings_ == 0 ? 1.0f : chance_to_try(cell, source, worth);
  };
  const auto add = [&](Source source, const Shadowed &shadowed, float chance) {
    PerViewer<float3> &sums = step_ == 0 ? gathered_.direct : gathered_.onward;
    for (int viewer = 0; viewer < viewer_count_; viewer++) {
      sums[viewer] += clamped(weights_[viewer] * shadowed.light[step_ == 0 ? viewer : 0], scatterings_ + 1);
    }
    finding.light[source] =
        average(clamped(weights_[0] * shadowed.light[0], scatterings_ + 1)) * chance / worth;
  };

  sky_chance_ = stage_.sky.is_black() || !cell.needs_sky_rays ? 0.0f : chance_of(FromSky);
  if (sky_chance_ > 0.0f) {
    if (const float4 u = draw(SkyRay); u.z < sky_chance_) {
      LightSample sample = stage_.sky.sample(cell.sky, xy(u));
      sample.pdf *= sky_chance_;
      const Shadowed shadowed = shadow(vertex, sample, {1.0f / sky_chance_, 1.0f / sky_chance_}, u.w);
      add(FromSky, shadowed, sky_chance_);
      if (notebook_.findings) {
        float2 place = to_octahedral(sample.direction);
        finding.bins[0] = uint8_t(DirectionTable::locate(place));
        const float cosine = vertex.clearance > 0.0f ? std::abs(dot(sample.direction, vertex.normal)) : 0.25f;
        finding.sky_seen[0] = shadowed.visibility * (cosine + 1e-6f);
      }
    }
  }
  if (!stage_.suns.is_empty()) {
    const float chance = chance_of(FromSun);
    if (float4 u = draw(SunRay); choose(u.w, chance)) {
      add(FromSun, shadow(vertex, stage_.suns.sample(xy(u), u.z, time_), {1.0f / chance, 1.0f / chance}, u.w),
          chance);
    }
  }
  if (!stage_.lamps.is_empty()) {
    const float chance = chance_of(FromLamp);
    if (float4 u = draw(LampRay); choose(u.w, chance)) {
      const LightTree::Choice choice = stage_.lamps.tree().choose(vertex.receiver, u.z);
      LightSample sample;
      PerViewer<float> shares{};
      if (choice.lamp >= 0) {
        sample = stage_.lamps.sample(choice.lamp, vertex.receiver.position, xy(u), time_);
        sample.pdf *= choice.chance;
        for (int viewer = 0; viewer < vertex.viewer_count; viewer++) {
          shares[viewer] =
              (1.0f - equiangular_share(vertex.viewers[viewer], choice.lamp)) / (chance * choice.chance);
        }
      }
      add(FromLamp, shadow(vertex, sample, shares, u.w), chance);
    }
  }
}

float PathTracer::equiangular_share(const Viewer &viewer, int lamp) const
{
  if (!viewer.fog) {
    return 0.0f;
  }
  const float pdf = toward_lamp(stage_.lamps, *viewer.fog, lamp, time_).pdf(viewer.distance);
  return pdf > 0.0f ? mis_weight(pdf, viewer.fog->nominal_density(viewer.distance)) : 0.0f;
}

std::optional<Shaft> PathTracer::draw_shaft(const Medium &medium, float2 u) const
{
  const int lamp = stage_.lamps.tree().choose(medium.scattering_part(), u.y).lamp;
  if (lamp < 0) {
    return std::nullopt;
  }
  const Equiangular line = toward_lamp(stage_.lamps, medium, lamp, time_);
  return line.is_empty() ? std::nullopt : std::optional(Shaft{lamp, line.sample(u.x)});
}

float PathTracer::shaft_density(const Medium &medium, Shaft shaft) const
{
  if (!medium.scatters()) {
    return 0.0f;
  }
  return stage_.lamps.tree().chance(medium.scattering_part(), shaft.lamp) *
         toward_lamp(stage_.lamps, medium, shaft.lamp, time_).pdf(shaft.distance);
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
    gathered_.onward[0] += clamped(weights_[0] * light, scatterings_ + 1);
  }
}

} // namespace horopter::tracer
