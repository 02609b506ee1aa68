#include "kernel/snapshot.hh"

#include "image/clip.hh"
#include "image/load.hh"
#include "kernel/properties.hh"
#include "tracer/density.hh"

#include <Imath/ImathBoxAlgo.h>

#include "deform.hh"
#include "hierarchy.hh"
#include "motion.hh"
#include "shapes.hh"
#include "sky.hh"

namespace horopter::kernel {

namespace {

/// The parts that were made for one object, with what they were made from.
struct MadeParts {
  std::shared_ptr<const dna::Geometry> geometry;
  Deformation deformation;
  std::shared_ptr<const tracer::DensityGrid> grid;
  std::vector<dna::MeshPart> parts;
};

using MadeByObject = std::map<std::string, MadeParts>;

/// Turns objects into instances and lights.
class SceneBuilder {
public:
  SceneBuilder(const dna::Shot &shot, double frame, const std::vector<Inherited> &hierarchy,
               MadeByObject earlier)
      : shot_(shot), frame_(frame), hierarchy_(hierarchy), earlier_(std::move(earlier))
  {
    for (const auto &[name, material] : shot.materials) {
      scene.materials.push_back(material);
    }
    scene.materials.emplace_back();
  }

  /// Returns the bounds of what it added.
  Bounds add(int index)
  {
    const dna::Object &object = shot_.objects[index];
    bounds_ = {};
    if (object.type == dna::ObjectType::Light) {
      tracer::Light &light = scene.lights.emplace_back(object.light);
      light.poses = hierarchy_[index].poses;
      light.object = index;
    }
    else if (object.type == dna::ObjectType::Shape) {
      add_part(index, shape_mesh(object.shape), material_index(object.material));
    }
    else if (object.type == dna::ObjectType::Mesh && object.geometry) {
      add_mesh(index, object);
    }
    else if (object.type == dna::ObjectType::Volume && object.geometry && object.geometry->grid) {
      add_volume(index, object);
    }
    return bounds_;
  }

  tracer::Scene scene;
  MadeByObject made;

private:
  int material_index(const std::string &name) const
  {
    return shot_.materials.index_of(name).value_or(shot_.materials.size());
  }

  void add_part(int index, const dna::MeshPart &part, int material, const float4x4 *copy = nullptr)
  {
    tracer::Poses poses = hierarchy_[index].poses;
    if (copy != nullptr) {
      for (float4x4 &pose : poses) {
        pose = *copy * pose;
      }
    }
    bounds_.extendBy(Imath::affineTransform(part.bounds, tracer::middle(poses)));
    const dna::Object &object = shot_.objects[index];
    const bool is_animated = hierarchy_[index].is_animated || object.motion || !object.joints.empty();
    scene.instances.push_back(
        {part.mesh, material, std::move(poses), index, hierarchy_[index].rig, is_animated});
  }

  Deformation deformation_of(int index, const dna::Object &object) const
  {
    Deformation deformation{.morph_weights = object.geometry->morph_weights};
    if (object.motion && object.motion->morph_weights) {
      deformation.morph_weights = sample(object.motion->morph_weights, frame_ / shot_.scene.fps);
    }
    if (object.joints.empty()) {
      return deformation;
    }
    // Joints place the mesh in the world. An edit of the mesh's own transform moves it on from there.
    const dna::Object *original = shot_.imported.objects.find(object.origin);
    float4x4 unedited = tracer::middle(hierarchy_[index].poses);
    if (original != nullptr && !original->motion) {
      unedited = to_matrix({original->location, original->rotation, original->scale}) *
                 local_pose(shot_, shot_.objects.name(index), frame_).inverse() * unedited;
    }
    const float4x4 to_object = unedited.inverse();
    for (size_t i = 0; i < object.joints.size(); i++) {
      const std::optional<int> joint = shot_.objects.index_of(object.joints[i]);
      deformation.joints.push_back(joint ? object.geometry->inverse_binds[i] *
                                               tracer::middle(hierarchy_[*joint].poses) * to_object
                                         : float4x4());
    }
    return deformation;
  }

  /// The earlier parts if they were made from the same; otherwise `wanted`, which has none yet.
  MadeParts &reuse(int index, MadeParts wanted)
  {
    const std::string &name = shot_.objects.name(index);
    MadeParts &earlier = earlier_[name];
    const bool same = earlier.geometry == wanted.geometry && earlier.grid == wanted.grid &&
                      earlier.deformation == wanted.deformation;
    return made[name] = std::move(same ? earlier : wanted);
  }

  void add_mesh(int index, const dna::Object &object)
  {
    const dna::Geometry &geometry = *object.geometry;
    const Deformation deformation = deformation_of(index, object);
    MadeParts *deformed =
        deformation == Deformation() ? nullptr : &reuse(index, {object.geometry, deformation});
    for (size_t i = 0; i < geometry.parts.size(); i++) {
      const dna::MeshPart &rest = *geometry.parts[i];
      if (deformed != nullptr && deformed->parts.size() == i) {
        deformed->parts.push_back(
            rest.targets.empty() && rest.influences.empty() ? rest : deform(rest, deformation));
      }
      const dna::MeshPart &part = deformed != nullptr ? deformed->parts[i] : rest;
      const int material =
          material_index(object.material.empty() ? object.part_materials[i] : object.material);
      if (geometry.copies.empty()) {
        add_part(index, part, material);
      }
      for (const float4x4 &copy : geometry.copies) {
        add_part(index, part, material, &copy);
      }
    }
  }

  void add_volume(int index, const dna::Object &object)
  {
    const std::shared_ptr<const tracer::DensityGrid> grid = object.geometry->grid(int(std::lround(frame_)));
    if (!grid) {
      return;
    }
    MadeParts &box = reuse(index, {.geometry = object.geometry, .grid = grid});
    if (box.parts.empty()) {
      box.parts.push_back({box_mesh(grid->bounds()), grid->bounds()});
    }
    tracer::Material material = scene.materials[material_index(object.material)];
    material.surface = tracer::SurfaceType::None;
    material.volume.pattern = tracer::DensityPattern::Grid;
    material.volume.space = tracer::TextureSpace::Object;
    material.volume.size = 1.0f;
    material.volume.offset = float3(0.0f);
    material.volume.grid = grid;
    scene.materials.push_back(material);
    add_part(index, box.parts.front(), int(scene.materials.size()) - 1);
  }

  const dna::Shot &shot_;
  double frame_;
  const std::vector<Inherited> &hierarchy_;
  MadeByObject earlier_;
  Bounds bounds_;
};

/// Only a volume object has a grid. Anywhere else that pattern stands for constant density.
void drop_missing_grid(tracer::Volume &volume)
{
  if (volume.pattern == tracer::DensityPattern::Grid && !volume.grid) {
    volume.pattern = tracer::DensityPattern::Constant;
  }
}

std::vector<double> shutter_frames(const dna::Render &render, double frame, Evaluator::Shutter shutter)
{
  if (!render.motion_blur || render.shutter == 0.0f || shutter == Evaluator::Shutter::Instant) {
    return {frame};
  }
  // Enough steps for a wheel to stay round.
  constexpr int steps_each_way = 4;
  std::vector<double> frames;
  for (int step = -steps_each_way; step <= steps_each_way; step++) {
    frames.push_back(frame + 0.5 * render.shutter * step / steps_each_way);
  }
  return frames;
}

} // namespace

struct Evaluator::State {
  MadeByObject made;
  std::shared_ptr<const tracer::Scene> scene;

  struct MapSource {
    Path image;
    std::filesystem::file_time_type modified;
    dna::Daylight daylight;
    float3 color{0.0f};
    float gradient = 0.0f;

    bool operator==(const MapSource &) const = default;
  };
  MapSource map_source;
  std::shared_ptr<const tracer::EnvironmentMap> map;

  void add_world(const dna::World &world, tracer::Scene &to)
  {
    std::error_code missing;
    const MapSource wanted =
        !world.image.empty() ? MapSource{world.image, std::filesystem::last_write_time(world.image, missing)}
        : world.daylight.enabled ? MapSource{.daylight = world.daylight}
                                 : MapSource{.color = world.color, .gradient = world.gradient};
    if (wanted != map_source) {
      if (!wanted.image.empty()) {
        image::LightPicture picture = image::load_light(world.image);
        map = std::make_shared<const tracer::EnvironmentMap>(picture.size, std::move(picture.pixels));
      }
      else {
        map = wanted.daylight.enabled  ? daylight_map(wanted.daylight)
              : wanted.gradient > 0.0f ? gradient_map(wanted.color, wanted.gradient)
                                       : nullptr;
      }
      map_source = wanted;
    }
    to.world = world;
    to.world.map = map;
    if (wanted.daylight.enabled && world.daylight.sun_strength > 0.0f) {
      to.lights.push_back(daylight_sun(world));
    }
  }
};

Evaluator::Evaluator() : state_(std::make_unique<State>()) {}

Evaluator::~Evaluator() = default;

Snapshot Evaluator::evaluate(const dna::Shot &unanimated, double frame, Shutter shutter)
{
  Snapshot snapshot{.frame = frame, .shot = at_frame(unanimated, frame)};
  const dna::Shot &shot = snapshot.shot;
  const std::vector<Inherited> hierarchy =
      evaluate_hierarchy(shot, shutter_frames(shot.render, frame, shutter));

  SceneBuilder builder(shot, frame, hierarchy, std::move(state_->made));
  std::vector<Snapshot::Placement> placements;
  for (int i = 0; i < shot.objects.size(); i++) {
    const bool visible = hierarchy[i].visible;
    placements.push_back({tracer::middle(hierarchy[i].poses), visible ? builder.add(i) : Bounds(), visible});
    snapshot.bounds.extendBy(placements.back().bounds);
  }
  snapshot.placements = std::make_shared<const std::vector<Snapshot::Placement>>(std::move(placements));
  state_->made = std::move(builder.made);

  tracer::Scene &scene = builder.scene;
  state_->add_world(shot.world, scene);
  drop_missing_grid(scene.world.volume);
  for (tracer::Material &material : scene.materials) {
    drop_missing_grid(material.volume);
  }
  if (!state_->scene || *state_->scene != scene) {
    state_->scene = std::make_shared<const tracer::Scene>(std::move(scene));
  }
  snapshot.scene = state_->scene;

  if (const dna::Object *camera = shot.camera()) {
    snapshot.camera = {camera->camera, hierarchy[shot.objects.require(shot.scene.camera)].poses};
    for (const auto &[name, rig] : shot.rigs) {
      snapshot.camera->rigs.push_back(rig);
    }
  }
  return snapshot;
}

tracer::Job Snapshot::job() const
{
  shot.require_scenes();
  if (const int2 size = shot.render.raster.size; int64_t(size.x) * size.y > image::most_pixels) {
    throw Error("a render of {}x{} pixels is more than the limit of {} million", size.x, size.y,
                image::most_pixels / 1'000'000);
  }
  if (!camera) {
    throw Error("the shot has no camera");
  }
  if (camera->optics.clip_end <= camera->optics.clip_start) {
    throw Error("the camera sees nothing: its clip_end ({}) is not beyond its clip_start ({})",
                camera->optics.clip_end, camera->optics.clip_start);
  }
  if (const optics::DomeSettings &dome = camera->optics.dome;
      camera->optics.type == optics::CameraType::Equirectangular &&
      (dome.longitude.x >= dome.longitude.y || dome.latitude.x >= dome.latitude.y)) {
    throw Error("the camera's longitude and latitude must each run from less to more, as in -90,90");
  }
  return {*camera, shot.render.raster, shot.views(), shot.render, shot.render.passes};
}

} // namespace horopter::kernel
