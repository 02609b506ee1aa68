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

} // namespace

std::vector<Sighting> survey(const Bvh &bvh, const EyeRays &rays)
{
  const int2 size = rays.view().projection().size();
  std::vector<Sighting> sightings(size_t(size.x) * size.y);
  look_at_centers(bvh, rays,
                  [&](size_t pixel, const Sight &sight) { sightings[pixel] = sighting(rays, sight); });
  return sightings;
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
    const Sighting seen = sighting(own, sight);
    picture.depth[pixel] = seen.depth;
    if (picture.eye && sight.ray) {
      const std::optional<float2> twin =
          other.with_view(sight.rig, sight.time, [&](const optics::View &view) {
            return sight.hit ? view.project(seen.position) : view.project_direction(sight.ray->direction);
          });
      picture.disparity[pixel] =
          twin ? optics::side(*picture.eye) * std::remainder(sight.spot.x - twin->x, full_turn) : 0.0f;
    }
  });
}

} // namespace horopter::tracer
