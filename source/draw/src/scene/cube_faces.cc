#include "scene/cube_faces.hh"

#include "base/parallel.hh"
#include "optics/parallax.hh"

namespace horopter::draw {

namespace {

using Turns = std::array<float4x4, 6>;

Turns cube_turned_by(float yaw)
{
  Turns turns;
  for (int cell = 0; cell < 6; cell++) {
    const auto &[f, r, u] = optics::cube_face(cell);
    turns[cell] = float4x4(r.x, r.y, r.z, 0, u.x, u.y, u.z, 0, -f.x, -f.y, -f.z, 0, 0, 0, 0, 1) *
                  float4x4().setAxisAngle(float3(0.0f, 1.0f, 0.0f), radians(yaw));
  }
  return turns;
}

/// The place on the face that a direction meets, and that face's index.
float4 place_on(const Turns &turns, const float3 &direction)
{
  const auto facing = [&](const float4x4 &turn) { return -dot(direction, row(turn, 2)); };
  const auto face = std::ranges::max_element(turns, {}, facing);
  return {dot(direction, row(*face, 0)) / facing(*face), -dot(direction, row(*face, 1)) / facing(*face),
          float(face - turns.begin()), 1.0f};
}

/// A hemisphere lies on four faces if its middle is on an edge of the cube, and on five if not.
Turns best_cube(const optics::Projection &projection)
{
  const auto faces_needed = [&](const Turns &turns) {
    constexpr int probes = 48;
    std::array<bool, 6> needed{};
    for (int index = 0; index < probes * probes; index++) {
      const int2 probe(index % probes, index / probes);
      const float2 pixel = (float2(probe) + float2(0.5f)) * float2(projection.size()) / float(probes);
      if (const auto direction = projection.direction(pixel)) {
        needed[int(place_on(turns, *direction).z)] = true;
      }
    }
    return std::ranges::count(needed, true);
  };
  const Turns straight = cube_turned_by(0.0f);
  const Turns diagonal = cube_turned_by(45.0f);
  return faces_needed(diagonal) < faces_needed(straight) ? diagonal : straight;
}

/// The middle of a face has the fewest pixels to a radian: half its side.
int matching_resolution(const optics::Projection &projection)
{
  const float3 ahead(0.0f, 0.0f, -1.0f);
  return int(std::lround(2.0f / std::sqrt(projection.pixel_solid_angle(ahead))));
}

/// The direction of a pixel, or of the part of it that is inside a fisheye's circle, with that share.
std::pair<float3, float> covered_direction(const optics::Projection &projection, float2 pixel)
{
  using enum optics::CameraType;
  float coverage = 1.0f;
  if (projection.type() != CubeMap && projection.type() != Equirectangular) {
    const float2 from_center = pixel - projection.center();
    const float radius = (from_center / projection.scale()).length();
    coverage = std::clamp((1.0f - radius) * projection.scale().y + 0.5f, 0.0f, 1.0f);
    pixel = projection.center() + from_center / std::max(radius * 1.0005f, 1.0f);
  }
  const auto direction = coverage > 0.0f ? projection.direction(pixel) : std::nullopt;
  return {direction.value_or(float3(0.0f)), direction ? coverage : 0.0f};
}

} // namespace

CubeFaces::CubeFaces(const optics::Camera &camera, const optics::Raster &raster, int resolution,
                     int largest_side)
    : places(size_t(raster.size.x) * raster.size.y)
{
  // The cube tilts with the picture, so that a tilt never costs another face.
  optics::Camera level = camera;
  level.dome.tilt = 0.0f;
  const optics::Projection projection(level, raster);
  const Turns turns = best_cube(projection);
  side =
      std::clamp((resolution > 0 ? resolution : matching_resolution(projection)) + 2 * rim, 8, largest_side);

  std::vector<std::array<Imath::Box2f, 6>> used_in_row(raster.size.y);
  parallel_for(raster.size.y, [&](int y) {
    for (int x = 0; x < raster.size.x; x++) {
      const auto [direction, coverage] = covered_direction(projection, float2(x + 0.5f, y + 0.5f));
      float4 &place = places[size_t(y) * raster.size.x + x];
      place = coverage > 0.0f ? place_on(turns, direction) : float4(0.0f);
      place.w = coverage;
      if (coverage > 0.0f) {
        used_in_row[y][int(place.z)].extendBy(float2(place.x, place.y));
      }
    }
  });

  const float4x4 tilt = float4x4().setAxisAngle(float3(1.0f, 0.0f, 0.0f), radians(camera.dome.tilt));
  const auto to_pixel = [&](float2 place, int margin) {
    return int2((place + float2(1.0f)) * (0.5f * side - rim)) + int2(rim + margin);
  };
  std::array<float, 6> index_of{};
  for (int cell = 0; cell < 6; cell++) {
    Imath::Box2f used;
    for (const auto &boxes : used_in_row) {
      used.extendBy(boxes[cell]);
    }
    if (!used.isEmpty()) {
      index_of[cell] = float(faces.size());
      faces.push_back({turns[cell] * tilt, {to_pixel(used.min, -rim), to_pixel(used.max, rim)}});
    }
  }
  for (float4 &place : places) {
    place.z = index_of[int(place.z)];
  }
}

Viewpoint CubeFaces::viewpoint(const Face &face, const optics::Camera &camera,
                               const float4x4 &camera_to_world, std::optional<optics::Eye> eye) const
{
  // A panorama clips by distance, which at a face's corner is root three times the depth.
  const optics::Camera flat{.lens = 0.5f * side - rim,
                            .sensor_width = float(side),
                            .clip_start = camera.clip_start / std::numbers::sqrt3_v<float>,
                            .clip_end = camera.clip_end};
  const float4x4 pose = optics::rigid_pose(camera_to_world);
  Viewpoint viewpoint = Viewpoint::of({flat, {int2(side)}, face.turn * pose, std::nullopt}, flat);
  if (!eye) {
    return viewpoint;
  }
  const optics::DomeSettings &dome = camera.dome;
  Ring &ring = viewpoint.ring.emplace();
  ring.radius = 0.5f * optics::side(*eye) * camera.stereo.interocular_distance;
  if (dome.up == optics::DomeUp::Camera) {
    ring.axis = row(pose, 1);
  }
  ring.inverse_convergence = optics::inverse_convergence(camera.stereo);
  if (dome.pole_merge) {
    ring.pole_merge = {radians(dome.pole_merge_from),
                       radians(std::max(dome.pole_merge_to - dome.pole_merge_from, 1e-3f))};
  }
  return viewpoint;
}

} // namespace horopter::draw
