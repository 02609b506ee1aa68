#include "base/parallel.hh"
#include "optics/view.hh"
#include "render/depth_survey.hh"

namespace horopter::render {

namespace {

using optics::Eye;
using tracer::Sighting;

constexpr float unknown = std::numeric_limits<float>::quiet_NaN();

bool sky_shows_parallax(const kernel::Snapshot &snapshot)
{
  return !snapshot.shot.world.image.empty() && !snapshot.shot.render.transparent_background;
}

/// A sharp mirror or clear glass, which shows things that a survey does not reach.
bool shows_beyond(const tracer::Material &material)
{
  return material.surface == tracer::SurfaceType::Principled && !material.metallic_roughness_texture &&
         material.roughness < 0.1f && std::max(material.metallic, material.transmission) > 0.5f;
}

/// A dome takes in ten times as much as a usual lens, so the same object is a tenth of the share.
float strays_of(const optics::Camera &camera)
{
  return camera.is_panoramic() ? 0.1f * optics::stray_share : optics::stray_share;
}

int rig_of(const kernel::Snapshot &snapshot, const Sighting &sighting)
{
  return sighting.instance < 0 ? 0 : snapshot.scene->instances[sighting.instance].rig;
}

/// The near and far side of what has no surface for a survey to find: volume objects or, failing all else,
/// meshes.
std::vector<float> volume_depths(const kernel::Snapshot &snapshot, const tracer::PlacedCamera &camera,
                                 bool meshes_too)
{
  const optics::View view(camera.optics, snapshot.shot.render.raster, camera.poses.front(), std::nullopt);
  std::vector<float> depths;
  for (const tracer::Instance &instance : snapshot.scene->instances) {
    const tracer::Material &material = snapshot.scene->materials[instance.material];
    const Bounds &box = (*snapshot.placements)[instance.object].bounds;
    const float middle = view.depth(box.center());
    if (material.surface == tracer::SurfaceType::None && (meshes_too || material.volume.grid) &&
        middle > 0.0f) {
      const float radius = 0.5f * max_component(box.size());
      depths.insert(depths.end(), {std::max(middle - radius, 0.25f * radius), middle + radius});
    }
  }
  return depths;
}

/// The two eyes of one rig.
class Rig {
public:
  Rig(const optics::Camera &camera, const optics::Raster &raster, const float4x4 &pose)
      : camera_(camera),
        raster_(raster),
        center_(row(pose, 3)),
        left_(camera, raster, pose, Eye::Left),
        right_(camera, raster, pose, Eye::Right)
  {
  }

  /// Horizontal in the units of a budget, and vertical in pixels.
  float2 parallax(const Sighting &sighting, Eye eye, float2 pixel) const
  {
    const std::optional<optics::Ray> ray =
        sighting.instance < 0 ? (eye == Eye::Left ? left_ : right_).ray(pixel) : std::nullopt;
    if (sighting.instance < 0 && !ray) {
      return float2(unknown);
    }
    if (camera_.is_panoramic()) {
      const float3 sight = ray ? ray->direction : normalize(sighting.position - center_);
      const float spacing = 2.0f * length(right_.eye_offset(sight));
      return {spacing * (optics::inverse_convergence(camera_.stereo) - 1.0f / sighting.depth), 0.0f};
    }
    const auto left = ray ? left_.project_direction(ray->direction) : left_.project(sighting.position);
    const auto right = ray ? right_.project_direction(ray->direction) : right_.project(sighting.position);
    return left && right ? (*right - *left) / float2(float(raster_.size.x), 1.0f) : float2(unknown);
  }

private:
  optics::Camera camera_;
  optics::Raster raster_;
  float3 center_;
  optics::View left_;
  optics::View right_;
};

} // namespace

optics::Raster survey_raster(optics::Raster raster, int longest_side)
{
  const float2 full(raster.size);
  const float shrink = std::min(float(longest_side) / std::max(full.x, full.y), 1.0f);
  raster.size = {std::max(int(std::lround(full.x * shrink)), 1),
                 std::max(int(std::lround(full.y * shrink)), 1)};
  return raster;
}

bool look_alike(const kernel::Snapshot &a, const kernel::Snapshot &b)
{
  return a.scene == b.scene && a.camera == b.camera;
}

std::optional<optics::DepthBracket> measure_bracket(const kernel::Snapshot &snapshot, int camera_object,
                                                    tracer::Tracer &tracer, std::optional<Eye> eye)
{
  tracer::PlacedCamera camera{snapshot.shot.objects[camera_object].camera,
                              {(*snapshot.placements)[camera_object].pose}};
  for (const auto &[name, rig] : snapshot.shot.rigs) {
    camera.rigs.push_back(rig);
  }
  tracer.set_scene(snapshot.scene);
  // What only an eye sees lies right beside the camera, and is large.
  const optics::Raster raster =
      survey_raster(snapshot.shot.render.raster, eye ? survey_side / 2 : survey_side);
  const optics::Projection projection(camera.optics, raster);
  const std::vector<Sighting> sightings = tracer.survey(camera, raster, eye);
  std::vector<float> depths;
  size_t sky = 0;
  size_t mirrored = 0;
  for (int index = 0; index < int(sightings.size()); index++) {
    const int2 pixel(index % raster.size.x, index / raster.size.x);
    if (sightings[index].instance < 0) {
      sky += !camera.optics.is_panoramic() || projection.direction(float2(pixel) + float2(0.5f));
    }
    else if (rig_of(snapshot, sightings[index]) == 0) {
      depths.push_back(sightings[index].depth);
      mirrored += shows_beyond(
          snapshot.scene->materials[snapshot.scene->instances[sightings[index].instance].material]);
    }
  }
  const std::optional<optics::DepthBracket> surfaces =
      optics::depth_bracket(std::move(depths), strays_of(camera.optics));
  std::vector<float> limits = volume_depths(snapshot, camera, !surfaces);
  if (surfaces) {
    limits.insert(limits.end(), {surfaces->nearest, surfaces->farthest});
  }
  if (limits.empty()) {
    return std::nullopt;
  }
  if (mirrored + (sky_shows_parallax(snapshot) || !surfaces ? sky : 0) >
      optics::stray_share * sightings.size()) {
    limits.push_back(infinity);
  }
  return optics::DepthBracket{std::ranges::min(limits), std::ranges::max(limits)};
}

std::optional<float> visible_depth(const kernel::Snapshot &snapshot, int object, tracer::Tracer &tracer)
{
  const rna::Collection<dna::Object> &objects = snapshot.shot.objects;
  std::vector<bool> belongs(objects.size());
  for (int index = 0; index < objects.size(); index++) {
    std::optional<int> ancestor = index;
    for (int step = 0; ancestor && ancestor != object && step < objects.size(); step++) {
      ancestor = objects.index_of(objects[*ancestor].parent);
    }
    belongs[index] = ancestor == object;
  }
  tracer.set_scene(snapshot.scene);
  std::vector<float> depths;
  for (const Sighting &sighting :
       tracer.survey(snapshot.job().camera, survey_raster(snapshot.shot.render.raster))) {
    if (sighting.instance >= 0 && belongs[snapshot.scene->instances[sighting.instance].object]) {
      depths.push_back(sighting.depth);
    }
  }
  const std::optional<optics::DepthBracket> middle = optics::depth_bracket(std::move(depths), 0.5f);
  return middle ? std::optional(middle->nearest) : std::nullopt;
}

optics::ParallaxSurvey survey_scene(const kernel::Snapshot &snapshot, tracer::Tracer &tracer,
                                    int longest_side, std::optional<int> only_rig)
{
  const tracer::PlacedCamera camera = snapshot.job().camera;
  const optics::Raster &raster = snapshot.shot.render.raster;
  const optics::Raster coarse = survey_raster(raster, longest_side);
  const float2 cell = float2(raster.size) / float2(coarse.size);
  std::vector<Rig> rigs;
  for (int rig = 0; rig <= int(camera.rigs.size()); rig++) {
    rigs.emplace_back(camera.for_rig(rig), raster, tracer::middle(camera.poses));
  }

  optics::ParallaxSurvey survey{.panoramic = camera.optics.is_panoramic(),
                                .pixels_per_unit = optics::pixels_per_unit(camera.optics, raster),
                                .error = 3e-4f,
                                .strays = strays_of(camera.optics),
                                .edge_reach = 1.5f / coarse.size.x};
  tracer.set_scene(snapshot.scene);
  std::vector<float> vertical(coarse.size.y);
  float nearest = infinity;
  for (const Eye eye : optics::both_eyes) {
    const std::vector<Sighting> sightings = tracer.survey(camera, coarse, eye);
    const optics::WindowMask mask = optics::window_mask(camera.optics, raster, eye);
    optics::ParallaxGrid &grid = survey.eyes[eye];
    grid = {coarse.size, std::vector(sightings.size(), unknown), std::vector(coarse.size.y, float2(0.0f))};
    parallel_for(coarse.size.y, [&](int y) {
      const float down = (y + 0.5f) / coarse.size.y;
      grid.masked[y] = float2(std::max(mix(mask.left.x, mask.left.y, down), 0.0f),
                              std::max(mix(mask.right.x, mask.right.y, down), 0.0f)) /
                       float(raster.size.x);
      for (int x = 0; x < coarse.size.x; x++) {
        const Sighting &sighting = sightings[size_t(y) * coarse.size.x + x];
        const int rig = rig_of(snapshot, sighting);
        if ((sighting.instance >= 0 || sky_shows_parallax(snapshot)) && rig == only_rig.value_or(rig)) {
          const float2 parallax = rigs[rig].parallax(sighting, eye, float2(x + 0.5f, y + 0.5f) * cell);
          grid.values[size_t(y) * coarse.size.x + x] = parallax.x;
          vertical[y] = std::fmax(vertical[y], std::abs(parallax.y));
        }
      }
    });
    nearest = std::min(nearest, std::ranges::min_element(sightings, {}, &Sighting::depth)->depth);
  }
  survey.vertical = std::ranges::max(vertical);
  survey.roundness = optics::roundness(camera.optics.stereo, snapshot.shot.scene.screen, nearest);
  return survey;
}

} // namespace horopter::render
