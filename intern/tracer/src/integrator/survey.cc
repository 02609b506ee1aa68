#include "integrator/survey.hh"

#include "base/parallel.hh"

namespace horopter::tracer {

namespace {

/// Calls visit(pixel index, sight) on all threads.
template<typename Visit> void look_at_centers(const Bvh &bvh, const EyeRays &rays, Visit visit)
{
  const int2 size = rays.view().projection().size();
  parallel_for(size.y, [&](int y) {
    std::array<Sight, packet_size> sights;
    for (int first = 0; first < size.x; first += packet_size) {
      const int count = std::min(packet_size, size.x - first);
      for (int lane = 0; lane < count; lane++) {
        sights[lane].spot = {first + lane + 0.5f, y + 0.5f};
      }
      rays.look(bvh, std::span(sights).first(count));
      for (int lane = 0; lane < count; lane++) {
        visit(size_t(y) * size.x + first + lane, sights[lane]);
      }
    }
  });
}

Sighting sighting(const EyeRays &rays, const Sight &sight)
{
  if (!sight.hit) {
    return {};
  }
  const float3 position = sight.ray->at(sight.hit.distance);
  return {
      rays.with_view(sight.rig, sight.time, [&](const optics::View &view) { return view.depth(position); }),
      position, sight.hit.instance};
}

/// Where the other eye has what a sight with a ray sees, were nothing in the way.
std::optional<float2> seen_by(const EyeRays &other, const Sight &sight)
{
  return other.with_view(sight.rig, sight.time, [&](const optics::View &view) {
    return sight.hit ? view.project(sight.ray->at(sight.hit.distance))
                     : view.project_direction(sight.ray->direction);
  });
}

} // namespace

std::vector<Sighting> survey(const Bvh &bvh, const EyeRays &rays)
{
  const int2 size = rays.view().projection().size();
  std::vector<Sighting> sightings(size_t(size.x) * size.y);
  look_at_centers(bvh, rays,
                  [&](size_t pixel, const Sight &sight) { sightings[pixel] = sighting(rays, sight); });
  return sightings;
}

std::vector<int32_t> find_twins(const Bvh &bvh, const EyeRays &own, const EyeRays &other)
{
  const int2 size = own.view().projection().size();
  std::vector<int32_t> twins(size_t(size.x) * size.y, -1);
  look_at_centers(bvh, own, [&](size_t pixel, const Sight &sight) {
    const std::optional<float2> spot = sight.hit ? seen_by(other, sight) : std::nullopt;
    if (spot && spot->x >= 0.0f && spot->y >= 0.0f && spot->x < size.x && spot->y < size.y) {
      twins[pixel] = int(spot->y) * size.x + int(spot->x);
    }
  });
  std::vector<bool> is_taken(twins.size());
  for (int32_t &twin : twins) {
    if (twin >= 0 && is_taken[twin]) {
      twin = -1;
    }
    else if (twin >= 0) {
      is_taken[twin] = true;
    }
  }
  return twins;
}

void add_depth_passes(const Bvh &bvh, const Job &job, Picture &picture)
{
  const EyeRays own(job.camera, job.raster, picture.eye);
  const EyeRays other(job.camera, job.raster, picture.eye.transform(optics::other));
  const optics::Projection &projection = own.view().projection();
  const float full_turn =
      projection.type() == optics::CameraType::Equirectangular ? 2.0f * pi * projection.scale().x : infinity;
  picture.depth.resize(picture.color.size());
  picture.disparity.resize(picture.color.size());
  look_at_centers(bvh, own, [&](size_t pixel, const Sight &sight) {
    picture.depth[pixel] = sighting(own, sight).depth;
    if (picture.eye && sight.ray) {
      const std::optional<float2> twin = seen_by(other, sight);
      picture.disparity[pixel] =
          twin ? optics::side(*picture.eye) * std::remainder(sight.spot.x - twin->x, full_turn) : 0.0f;
    }
  });
}

} // namespace horopter::tracer
