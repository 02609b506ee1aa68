#include "integrator/camera_paths.hh"

#include "sampling/pixel_filter.hh"

namespace horopter::tracer {

namespace {

/// Two eyes see the same point if their distances to it agree this well.
constexpr float distance_tolerance = 1e-3f;
/// Textures are read this finely, in pixels, since the pixel filter blurs them again.
constexpr float texture_footprint = 0.75f;

enum Decision : uint32_t { FilmSpot, LensAndTime };
enum Sequence : uint32_t { FogSequence = 1, ShaftSequence, GlanceSequence };

} // namespace

int light_layers(const Stage &stage)
{
  return 1 + int(!stage.volumes.scatters() ? Layer::Onward
                 : stage.lamps.is_empty()  ? Layer::FogOnward
                                           : Layer::Shafts);
}

CameraPaths::CameraPaths(const Stage &stage, const Guide &guide, const Job &job, Exposure &own,
                         Exposure *other)
    : stage_(stage),
      settings_(job.settings),
      size_(job.raster.size),
      own_(own),
      other_(other),
      needs_lens_and_time_(own.rays.view().has_depth_of_field() || job.camera.poses.size() > 1 ||
                           stage.has_blur_or_blend),
      paths_(stage, guide, job.settings)
{
}

void CameraPaths::start(int2 pixel, const Sampler &sampler, Notebook notebook)
{
  const float4 u_film = sampler.get(FilmSpot);
  const float2 offset = sample_pixel_filter(xy(u_film));
  const float4 u = needs_lens_and_time_ ? sampler.get(LensAndTime) : float4(0.5f);
  const optics::View &view = own_.rays.view();
  const float2 center = float2(pixel) + float2(0.5f);
  own_.film.expect(index_of(pixel), Layer::Direct);
  starts_[count_] = {pixel, sampler, other_ ? sample_tent_part(offset, {u_film.z, u_film.w}) : float2(0.0f),
                     notebook};
  Sight &sight = sights_[count_];
  sight.spot = view.projection().confine(center + offset, center);
  sight.lens = view.has_depth_of_field() ? sample_disk(xy(u)) : float2(0.0f);
  sight.time = u.z;
  sight.u_opacity = u.w;
  if (++count_ == packet_size) {
    flush();
  }
}

void CameraPaths::flush()
{
  own_.rays.look(stage_.bvh, std::span(sights_).first(count_));
  for (int lane = 0; lane < count_ && !stage_.volumes.is_empty(); lane++) {
    find_medium(media_[lane], sights_[lane], sights_[lane].hit.distance);
  }
  shade_surfaces();
  if (own_.film.light_layers() > int(Layer::FogOnward)) {
    shade_fog();
  }
  if (own_.film.light_layers() > int(Layer::Shafts) && !is_pilot_) {
    shade_shafts();
  }
  count_ = 0;
}

void CameraPaths::find_medium(Medium &medium, const Sight &sight, float end) const
{
  // Clipping hides surfaces, not the air in front of them.
  const Ray ray = sight.ray.value_or(Ray{float3(0.0f), float3(0.0f, 0.0f, 1.0f)});
  medium.find(stage_.volumes, {ray.origin, ray.direction, 0.0f, sight.ray ? end : 0.0f}, sight.time);
}

Medium::Passage CameraPaths::pass_through(Medium &medium)
{
  return medium.is_empty() ? Medium::Passage{} : medium.pass(paths_.random());
}

Beam CameraPaths::beam(int lane) const
{
  return {0.0f, std::min(texture_footprint * std::sqrt(solid_angles_[lane]), 0.049f)};
}

CameraPaths::Glances CameraPaths::glance_at(const Points &points, Layer layer)
{
  const bool on_surfaces = layer == Layer::Direct;
  Glances glances;
  if (!other_ || (!on_surfaces && !own_.rays.has_one_rig())) {
    return glances;
  }
  size_t asked = 0;
  for (int lane = 0; lane < count_; lane++) {
    const Sight &own = sights_[lane];
    if (!points[lane]) {
      continue;
    }
    const std::optional<float2> spot =
        other_->rays.with_view(own.rig, own.time, [&](const optics::View &view) {
          return view.has_even_beams_at(*points[lane]) ? view.project(*points[lane], own.lens) : std::nullopt;
        });
    if (!spot) {
      continue;
    }
    const float2 place = other_->rays.view().projection().confine(*spot - starts_[lane].tent, *spot);
    if (!(place.x >= 0.0f && place.y >= 0.0f && place.x < size_.x && place.y < size_.y) ||
        other_->quota.at(int2(place)).count == 0) {
      continue;
    }
    Sight &sight = other_sights_[asked++];
    sight.spot = *spot;
    sight.lens = own.lens;
    sight.time = own.time;
    // The other eye meets blended surfaces by the same chances as its own rays do.
    sight.u_opacity = starts_[lane].sampler.white_noise(GlanceSequence).next();
    glances[lane] = {&sight, int2(place), 0.0f};
    other_->film.expect(index_of(int2(place)), layer);
  }
  other_->rays.look(stage_.bvh, std::span(other_sights_).first(asked));

  for (int lane = 0; lane < count_; lane++) {
    Glance &glance = glances[lane];
    if (!glance.sight) {
      continue;
    }
    const Sight &sight = *glance.sight;
    glance.distance = sight.ray ? dot(*points[lane] - sight.ray->origin, sight.ray->direction) : 0.0f;
    const bool sees = on_surfaces ? sight.hit.instance == sights_[lane].hit.instance &&
                                        std::abs(sight.hit.distance - glance.distance) <
                                            distance_tolerance * glance.distance
                                  : glance.distance > 0.0f && glance.distance < sight.hit.distance;
    glance.sight = sees ? glance.sight : nullptr;
  }
  return glances;
}

CameraPaths::Claim CameraPaths::claim(int lane, const Glance &glance, float distance) const
{
  const float other_solid_angle = other_->rays.solid_angle(*glance.sight);
  const float own =
      own_.quota.at(starts_[lane].pixel).count * other_solid_angle * square(glance.distance / distance);
  const float other = other_->quota.at(glance.pixel).count * solid_angles_[lane];
  return {{own / (own + other), other / (own + other)}, glance.pixel};
}

float CameraPaths::deposit(int lane, Layer layer, const Claim &claim,
                           std::span<const Gathered::Branch> branches)
{
  if (is_pilot_) {
    return 1.0f;
  }
  const float share = 1.0f / float(branches.size());
  PerViewer<float3> lights{float3(0.0f), float3(0.0f)};
  PerViewer<float> weights{0.0f, 0.0f};
  for (const auto &[light, density] : branches) {
    const float other = claim.density[1] * density[1];
    const float given = share * other / (other + claim.density[0] * density[0]);
    const float kept = given > 0.0f ? share - given : share;
    lights[0] += light[0] * kept;
    weights[0] += kept;
    if (given > 0.0f) {
      lights[1] += light[1] * given;
      weights[1] += given;
    }
  }
  own_.film.add(index_of(starts_[lane].pixel), layer, lights[0], weights[0]);
  if (weights[1] > 0.0f) {
    other_->film.add(index_of(claim.other_pixel), layer, lights[1], weights[1]);
  }
  return weights[0];
}

void CameraPaths::deposit(int lane, Layer layer, const Claim &claim, const PerViewer<float3> &light,
                          PerViewer<float> density)
{
  deposit(lane, layer, claim, std::array{Gathered::Branch{light, density}});
}

void CameraPaths::note_own(int lane, const float3 &mirrored, const Film::Look &first,
                           const Film::Look &for_denoiser, float kept)
{
  if (is_pilot_) {
    return;
  }
  const int2 pixel = starts_[lane].pixel;
  const auto add = [&](std::vector<Film::Look> &looks, const Film::Look &look) {
    if (!looks.empty()) {
      looks[index_of(pixel)].albedo += look.albedo;
      looks[index_of(pixel)].normal += look.normal;
    }
  };
  own_.film.add_mirrored(index_of(pixel), mirrored);
  add(own_.film.first_looks, first);
  add(own_.film.denoiser_looks, for_denoiser);
  Quota::Block &block = own_.quota.at(pixel);
  block.paths += 1.0f;
  block.kept += kept;
}

void CameraPaths::shade_surfaces()
{
  Points points;
  for (int lane = 0; lane < count_; lane++) {
    const Sight &sight = sights_[lane];
    solid_angles_[lane] = sight.ray ? own_.rays.solid_angle(sight) : 0.0f;
    if (sight.hit) {
      points[lane] = sight.ray->at(sight.hit.distance);
    }
  }
  const Glances glances = glance_at(points, Layer::Direct);
  for (int lane = 0; lane < count_; lane++) {
    paths_.begin(starts_[lane].sampler, sights_[lane].time, starts_[lane].notebook);
    if (points[lane]) {
      shade_hit(lane, glances[lane]);
    }
    else {
      shade_miss(lane);
    }
  }
}

void CameraPaths::shade_miss(int lane)
{
  const Sight &sight = sights_[lane];
  const Medium::Passage passage = pass_through(media_[lane]);
  const bool shows_sky = sight.ray && !settings_.transparent_background;
  const float3 sky =
      shows_sky ? stage_.sky.radiance(sight.ray->direction) * passage.transmittance : float3(0.0f);
  deposit(lane, Layer::Direct, {}, PerViewer<float3>{sky + passage.emission, float3(0.0f)});
  deposit_nothing(lane, Layer::Onward);
  light_behind_[lane] = average(sky);
  if (own_.film.has_coverage()) {
    deposit(lane, Layer::Coverage, {},
            PerViewer<float3>{float3(1.0f - average(passage.transmittance)), float3(0.0f)});
  }
  note_own(lane, float3(0.0f), {}, {as_albedo(sky), float3(0.0f)}, 0.5f);
}

void CameraPaths::shade_hit(int lane, const Glance &glance)
{
  const Sight &sight = sights_[lane];
  Beam cone = beam(lane);
  const Surface surface = stage_.surfaces.at(sight.hit, *sight.ray, sight.time, cone);
  cone.width = cone.spread * sight.hit.distance;
  Vertex vertex;
  vertex.place_on(surface);
  vertex.viewers[0].look_at(surface, sight.ray->direction);
  PerViewer<Medium::Passage> passages{pass_through(media_[lane]), {}};

  Claim shared;
  const float other_cosine = glance.sight ? -dot(glance.sight->ray->direction, surface.face_normal) : 0.0f;
  if (other_cosine > 0.0f) {
    shared = claim(lane, glance, sight.hit.distance);
    shared.density[0] *= -dot(sight.ray->direction, surface.face_normal);
    shared.density[1] *= other_cosine;
    vertex.viewers[1].look_at(surface, glance.sight->ray->direction);
    vertex.viewer_count = 2;
    if (!stage_.volumes.is_empty()) {
      find_medium(other_medium_, *glance.sight, glance.distance);
      passages[1] = pass_through(other_medium_);
    }
  }

  Gathered gathered =
      surface.is_unlit ? Gathered()
                       : paths_.gather(vertex, {passages[0].transmittance, passages[1].transmittance}, cone);
  for (int viewer = 0; viewer < vertex.viewer_count; viewer++) {
    gathered.direct[viewer] += passages[viewer].emission + passages[viewer].transmittance * surface.emission;
  }
  light_behind_[lane] = paths_.pixel_level() * average(passages[0].transmittance);
  deposit(lane, Layer::Direct, shared, gathered.direct);
  const float kept = deposit(lane, Layer::Onward, shared, gathered.onward());
  if (own_.film.has_coverage()) {
    deposit(lane, Layer::Coverage, shared, PerViewer<float3>{float3(1.0f), float3(1.0f)});
  }
  const bool glows = max_component(surface.emission) > 0.0f;
  const float3 albedo =
      glows ? (gathered.albedo + as_albedo(surface.emission) * passages[0].transmittance) * 0.5f
            : gathered.albedo;
  note_own(lane, gathered.mirrored, {surface.base_color, surface.normal}, {albedo, gathered.normal},
           surface.is_unlit ? 0.5f : kept);
}

void CameraPaths::shade_fog()
{
  Points points;
  std::array<Medium::Collision, packet_size> collisions;
  for (int lane = 0; lane < count_; lane++) {
    if (media_[lane].scatters()) {
      const Sampler sampler = starts_[lane].sampler.other_sequence(FogSequence);
      Random random = sampler.white_noise(GlanceSequence);
      if (const auto collision = media_[lane].collide(sampler.get(0).x, random)) {
        collisions[lane] = *collision;
        points[lane] = sights_[lane].ray->at(collision->distance);
      }
    }
  }
  const Glances glances = glance_at(points, Layer::FogDirect);
  const bool with_shafts = !stage_.lamps.is_empty();
  for (int lane = 0; lane < count_; lane++) {
    Gathered gathered;
    Claim shared;
    if (points[lane]) {
      const Medium::Collision &collision = collisions[lane];
      const Glance &glance = glances[lane];
      paths_.begin(starts_[lane].sampler.other_sequence(FogSequence), sights_[lane].time,
                   starts_[lane].notebook);
      Vertex vertex;
      vertex.place_in_volume(*points[lane]);
      vertex.viewers[0].look_into(media_[lane], collision.distance, with_shafts);
      PerViewer<float3> weights{collision.weight, float3(0.0f)};
      if (glance.sight) {
        find_medium(other_medium_, *glance.sight, glance.sight->hit.distance);
        if (const auto reached = other_medium_.reach(glance.distance, paths_.random())) {
          shared = claim(lane, glance, collision.distance);
          shared.density[0] *= collision.density;
          shared.density[1] *= reached->density;
          weights[1] = reached->weight;
          vertex.viewers[1].look_into(other_medium_, glance.distance, with_shafts);
          vertex.viewer_count = 2;
        }
      }
      gathered = paths_.gather(vertex, weights, beam(lane), light_behind_[lane]);
    }
    deposit(lane, Layer::FogDirect, shared, gathered.direct);
    deposit(lane, Layer::FogOnward, shared, gathered.onward());
  }
}

void CameraPaths::shade_shafts()
{
  Points points;
  std::array<Shaft, packet_size> shafts;
  std::array<float4, packet_size> draws;
  for (int lane = 0; lane < count_; lane++) {
    if (media_[lane].scatters()) {
      draws[lane] = starts_[lane].sampler.other_sequence(ShaftSequence).get(0);
      paths_.begin(starts_[lane].sampler, sights_[lane].time);
      if (const auto shaft = paths_.draw_shaft(media_[lane], xy(draws[lane]))) {
        shafts[lane] = *shaft;
        points[lane] = sights_[lane].ray->at(shaft->distance);
      }
    }
  }
  const Glances glances = glance_at(points, Layer::Shafts);
  for (int lane = 0; lane < count_; lane++) {
    paths_.begin(starts_[lane].sampler.other_sequence(ShaftSequence), sights_[lane].time);
    const Shaft &shaft = shafts[lane];
    PerViewer<float> densities{points[lane] ? paths_.shaft_density(media_[lane], shaft) : 0.0f, 0.0f};
    if (!(densities[0] > 0.0f)) {
      deposit_nothing(lane, Layer::Shafts);
      continue;
    }
    Vertex vertex;
    vertex.place_in_volume(*points[lane]);
    vertex.viewers[0].look_into(media_[lane], shaft.distance, true);
    Claim shared;
    if (const Glance &glance = glances[lane]; glance.sight) {
      find_medium(other_medium_, *glance.sight, glance.sight->hit.distance);
      densities[1] = paths_.shaft_density(other_medium_, {shaft.lamp, glance.distance});
      if (densities[1] > 0.0f) {
        shared = claim(lane, glance, shaft.distance);
        vertex.viewers[1].look_into(other_medium_, glance.distance, true);
        vertex.viewer_count = 2;
      }
    }
    deposit(lane, Layer::Shafts, shared,
            paths_.light_shaft(vertex, shaft.lamp, densities, {draws[lane].z, draws[lane].w}), densities);
  }
}

} // namespace horopter::tracer
