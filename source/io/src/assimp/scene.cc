#include "base/files.hh"
#include "base/log.hh"

#include <assimp/DefaultIOSystem.h>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <deque>

#include "importers.hh"
#include "parts.hh"
#include "textures.hh"
#include "y_up.hh"

namespace horopter::io::assimp {

namespace {

/// Finds the files that a scene refers to as textures are found, and notes those that are missing.
class ForgivingFiles : public Assimp::IOSystem {
public:
  /// `bytes`, if there are any, stand for the scene's own file.
  ForgivingFiles(dna::Source &source, std::optional<std::string> bytes)
      : scene_(source.path), bytes_(std::move(bytes)), opened_(source.files)
  {
  }

  Assimp::IOStream *Open(const char *name, const char *mode) override
  {
    if (scene_ == name) {
      return bytes_ ? stream_of(*bytes_) : files_.Open(name, mode);
    }
    const std::optional<Path> found = find_file(scene_.parent_path(), name);
    if (!found && !std::exchange(has_warned_, true)) {
      warn("{}: {} is missing, so its materials are left out", scene_.filename(), Path(name).filename());
    }
    opened_.push_back(expected_file(scene_.parent_path(), name));
    return found ? stream_of(material_files_.emplace_back(*found).text()) : nullptr;
  }
  void Close(Assimp::IOStream *file) override { files_.Close(file); }
  bool Exists(const char *name) const override { return find_file(scene_.parent_path(), name).has_value(); }
  char getOsSeparator() const override { return '/'; }

  const std::deque<MaterialFile> &material_files() const { return material_files_; }

private:
  static Assimp::IOStream *stream_of(const std::string &bytes)
  {
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t *>(bytes.data()), bytes.size());
  }

  Path scene_;
  std::optional<std::string> bytes_;
  std::deque<MaterialFile> material_files_;
  std::vector<Path> &opened_;
  Assimp::DefaultIOSystem files_;
  bool has_warned_ = false;
};

float4x4 matrix_of(const aiMatrix4x4 &m)
{
  return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

/// Assimp starts each clip at tick 0, which here is frame 1. It ticks once a second if the file names no
/// rate.
float seconds_at(double tick, double ticks_per_second)
{
  return float(tick / ticks_per_second + 1.0 / (ticks_per_second > 1.0 ? ticks_per_second : 24.0));
}

template<typename Key> dna::Track track_of(std::span<const Key> keys, double ticks_per_second)
{
  dna::Track track;
  for (const Key &key : keys) {
    track.times.push_back(
        std::max(seconds_at(key.mTime, ticks_per_second), track ? track.times.back() : -infinity));
    track.values.insert(track.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
    if constexpr (std::is_same_v<Key, aiQuatKey>) {
      track.values.push_back(key.mValue.w);
    }
  }
  return track;
}

/// Blender writes a lamp's watts as its intensity. This gives the light that Cycles makes of them.
void match_cycles(tracer::Light &light, int version)
{
  using enum tracer::LightType;
  light.strength /= light.type == Sun ? 1.0f : light.type != Area ? 4.0f * pi : version < 4 ? 4.0f : pi;
  if (light.type == Spot && light.outer_angle > 0.0f) {
    // The fade that the Blender bridge gives a spot of this blend.
    const float edge = std::cos(radians(light.outer_angle));
    float fade = 0.75f * (1.0f - edge) * (1.0f - light.inner_angle / light.outer_angle);
    fade = version < 4 ? fade * edge + 0.75f * (1.0f - edge) * (1.0f - edge) : fade;
    light.inner_angle = degrees(std::acos(std::clamp(edge + fade, 0.0f, 1.0f)));
  }
}

class SceneReader {
public:
  SceneReader(SceneFile &file, const aiScene &scene) : file_(file), scene_(scene), materials_(file, scene) {}

  void read(const Progress &progress)
  {
    std::vector<std::function<void()>> jobs = materials_.texture_jobs();
    parts_.resize(scene_.mNumMeshes);
    for (size_t i = 0; i < parts_.size(); i++) {
      jobs.emplace_back([this, i] { parts_[i] = read_mesh(*scene_.mMeshes[i], file_.source.path); });
    }
    run_jobs(jobs, progress);

    find_nodes();
    for (size_t i = 0; i < sources_.size(); i++) {
      give_meshes(int(i));
    }
    read_animation();
    warn_of_still_blend_shapes();
    add_cameras_and_lights();
    const bool is_empty = std::ranges::all_of(
        nodes_, [](const Node &node) { return node.object.type == dna::ObjectType::Empty; });
    add_nodes(file_, std::move(nodes_));
    if (has_lines_) {
      warn("{}: points and lines are not supported, and are left out", file_.source.path.filename());
    }
    else if (is_empty) {
      warn("{}: holds no faces", file_.source.path.filename());
    }
  }

private:
  void find_nodes()
  {
    const auto visit = [&](const aiNode *source, int parent) {
      node_named_.emplace(source->mName.C_Str(), int(nodes_.size()));
      sources_.push_back(source);
      nodes_.push_back(
          {.name = parent < 0 ? file_.source.path.stem().string() : source->mName.C_Str(), .parent = parent});
      nodes_.back().set_matrix(matrix_of(source->mTransformation));
    };
    visit(scene_.mRootNode, -1);
    for (size_t parent = 0; parent < sources_.size(); parent++) {
      for (const aiNode *child : std::span(sources_[parent]->mChildren, sources_[parent]->mNumChildren)) {
        visit(child, int(parent));
      }
    }
  }

  int node_index(const aiString &name) const
  {
    const auto found = node_named_.find(name.C_Str());
    return found == node_named_.end() ? -1 : found->second;
  }

  /// Each skinned mesh has joints of its own, so all but a node's first get a child object.
  void give_meshes(int index)
  {
    std::map<int, dna::Geometry> geometries;
    for (const unsigned mesh : std::span(sources_[index]->mMeshes, sources_[index]->mNumMeshes)) {
      const aiMesh &source = *scene_.mMeshes[mesh];
      has_lines_ = has_lines_ || parts_[mesh]->mesh->triangles.size() < std::max(source.mNumFaces, 1U);
      if (parts_[mesh]->mesh->triangles.empty()) {
        continue;
      }
      int owner = index;
      if (source.HasBones() && !geometries.empty()) {
        owner = int(nodes_.size());
        nodes_.push_back({.name = nodes_[index].name, .parent = index});
      }
      dna::Geometry &geometry = geometries[owner];
      geometry.parts.push_back(parts_[mesh]);
      nodes_[owner].object.part_materials.push_back(materials_.name_for(source));
      for (const aiBone *bone : std::span(source.mBones, source.mNumBones)) {
        nodes_[owner].joints.push_back(node_index(bone->mName));
        geometry.inverse_binds.push_back(z_up(matrix_of(bone->mOffsetMatrix)));
      }
    }
    for (auto &[owner, geometry] : geometries) {
      nodes_[owner].object.type = dna::ObjectType::Mesh;
      nodes_[owner].object.geometry = std::make_shared<const dna::Geometry>(std::move(geometry));
    }
  }

  void read_morphing(const aiMeshMorphAnim &channel, double rate)
  {
    // The channel's name is the node's, a star, and the number of its mesh.
    const std::string name = channel.mName.C_Str();
    const int index = node_index(aiString(name.substr(0, name.rfind('*'))));
    if (index < 0 || !nodes_[index].object.geometry) {
      return;
    }
    const size_t width = nodes_[index].object.geometry->parts.front()->targets.size();
    dna::Track track;
    for (const aiMeshMorphKey &key : std::span(channel.mKeys, channel.mNumKeys)) {
      track.times.push_back(seconds_at(key.mTime, rate));
      std::vector<float> weights(width);
      if (!track.values.empty()) {
        weights.assign(track.values.end() - ptrdiff_t(width), track.values.end());
      }
      for (unsigned i = 0; i < key.mNumValuesAndWeights; i++) {
        if (key.mValues[i] < width) {
          weights[key.mValues[i]] = float(key.mWeights[i]);
        }
      }
      track.values.append_range(weights);
    }
    for (Node &node : nodes_) {
      if (&node == &nodes_[index] || (node.parent == index && node.name == nodes_[index].name)) {
        node.motion.morph_weights = track;
      }
    }
  }

  void read_animation()
  {
    std::vector<std::set<std::string>> moved_by;
    for (const aiAnimation *animation : std::span(scene_.mAnimations, scene_.mNumAnimations)) {
      file_.source.clips.emplace_back(animation->mName.C_Str());
      moved_by.emplace_back();
      for (const aiNodeAnim *channel : std::span(animation->mChannels, animation->mNumChannels)) {
        moved_by.back().insert(channel->mNodeName.C_Str());
      }
      for (const aiMeshMorphAnim *channel :
           std::span(animation->mMorphMeshChannels, animation->mNumMorphMeshChannels)) {
        moved_by.back().insert(channel->mName.C_Str());
      }
    }
    for (const int clip : clips_to_play(file_.source, moved_by)) {
      read_clip(*scene_.mAnimations[clip]);
    }
    // Assimp ticks once a frame, or once a second if the file names no rate.
    if (const double rate = scene_.HasAnimations() ? scene_.mAnimations[0]->mTicksPerSecond : 0.0;
        rate > 1.0 && rate <= 240.0) {
      file_.settings.emplace_back("scene.fps", float(rate));
    }
  }

  void read_clip(const aiAnimation &animation)
  {
    const double rate = animation.mTicksPerSecond > 0.0 ? animation.mTicksPerSecond : 24.0;
    for (const aiNodeAnim *channel : std::span(animation.mChannels, animation.mNumChannels)) {
      if (const int index = node_index(channel->mNodeName); index >= 0) {
        nodes_[index].motion = {
            track_of<aiVectorKey>({channel->mPositionKeys, channel->mNumPositionKeys}, rate),
            track_of<aiQuatKey>({channel->mRotationKeys, channel->mNumRotationKeys}, rate),
            track_of<aiVectorKey>({channel->mScalingKeys, channel->mNumScalingKeys}, rate),
            std::move(nodes_[index].motion.morph_weights)};
      }
    }
    for (const aiMeshMorphAnim *channel :
         std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
      read_morphing(*channel, rate);
    }
  }

  void warn_of_still_blend_shapes() const
  {
    const auto is_still = [](const Node &node) {
      return node.object.geometry && !node.object.geometry->parts.front()->targets.empty() &&
             !node.motion.morph_weights;
    };
    if (std::ranges::any_of(nodes_, is_still) && fbx_has_blend_weights(file_.source.path)) {
      warn("{}: the weights of blend shapes with no keyframes are left out: key them, or export glTF",
           file_.source.path.filename());
    }
  }

  float metres_in_a_unit() const
  {
    float centimetres = 1.0f;
    if (scene_.mMetaData != nullptr) {
      scene_.mMetaData->Get("UnitScaleFactor", centimetres);
    }
    return std::fmax(0.01f * centimetres, 1e-6f);
  }

  /// A child of the named node that looks along `forward`, and takes over its name.
  dna::Object &add_looking(const aiString &name, const float3 &forward, const float3 &up,
                           dna::ObjectType type)
  {
    Node node{.name = name.C_Str(), .parent = node_index(name), .object = {.type = type}};
    const float3 z = -normalize(forward);
    const float3 x = normalize(cross(up, z));
    const float3 y = cross(z, x);
    node.set_matrix({x.x, x.y, x.z, 0.0f, y.x, y.y, y.z, 0.0f, z.x, z.y, z.z, 0.0f, 0.0f, 0.0f, 0.0f, 1.0f});
    if (node.parent >= 0) {
      nodes_[node.parent].name += " Mount";
    }
    return nodes_.emplace_back(std::move(node)).object;
  }

  void add_cameras_and_lights()
  {
    for (const aiCamera *source : std::span(scene_.mCameras, scene_.mNumCameras)) {
      // An FBX camera looks along its +X, and a light along its -Y.
      dna::Camera &camera =
          add_looking(source->mName, {1.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, dna::ObjectType::Camera).camera;
      camera.lens = fbx_lens(*source, camera.sensor_width, file_.source.path);
      camera.clip_start = 0.01f;
      camera.clip_end = 1e4f;
    }
    if (scene_.HasCameras() && fbx_has_zoom(file_.source.path)) {
      warn("{}: the keyframes of lenses are left out: key camera.lens in the shot",
           file_.source.path.filename());
    }
    for (const aiLight *source : std::span(scene_.mLights, scene_.mNumLights)) {
      using enum tracer::LightType;
      const aiColor3D &color = source->mColorDiffuse;
      const tracer::LightType type = source->mType == aiLightSource_DIRECTIONAL ? Sun
                                     : source->mType == aiLightSource_SPOT      ? Spot
                                     : source->mType == aiLightSource_POINT     ? Point
                                                                                : Area;
      if (type == Area) {
        warn("{}: FBX has no size for the area or volume light '{}', which becomes a square of one unit",
             file_.source.path.filename(), source->mName.C_Str());
      }
      // Assimp has multiplied the colour by the intensity.
      const float intensity = std::max({0.0f, color.r, color.g, color.b});
      tracer::Light &light =
          add_looking(source->mName, {0.0f, -1.0f, 0.0f}, {0.0f, 0.0f, -1.0f}, dna::ObjectType::Light).light;
      light = {.type = type,
               .color = intensity > 0.0f ? float3(color.r, color.g, color.b) / intensity : float3(1.0f),
               .strength = intensity,
               .inner_angle = std::clamp(0.5f * degrees(source->mAngleInnerCone), 0.0f, 90.0f),
               .outer_angle = std::clamp(0.5f * degrees(source->mAngleOuterCone), 0.0f, 90.0f),
               .size = float2(metres_in_a_unit())};
      if (const std::optional<int> version = blender_version(scene_)) {
        match_cycles(light, *version);
      }
      else {
        // An intensity of 1 shows a white surface as white, from a metre away.
        light.strength *= pi;
      }
    }
  }

  SceneFile &file_;
  const aiScene &scene_;
  Materials materials_;
  dna::Parts parts_;
  std::vector<Node> nodes_;
  std::vector<const aiNode *> sources_;
  std::map<std::string, int> node_named_;
  bool has_lines_ = false;
};

} // namespace

} // namespace horopter::io::assimp

namespace horopter::io {

void read_with_assimp(SceneFile &file, const Progress &progress)
{
  const bool is_fbx = lowercase_extension(file.source.path) == ".fbx";
  Assimp::Importer importer;
  auto *files = new assimp::ForgivingFiles(file.source, assimp::mended_mesh_file(file.source.path));
  importer.SetIOHandler(files);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene *scene = importer.ReadFile(
      file.source.path.string(), aiProcess_Triangulate | (is_fbx ? unsigned(aiProcess_GlobalScale) : 0U));
  if (scene == nullptr || scene->mRootNode == nullptr) {
    throw Error("it cannot be read: {}", importer.GetErrorString());
  }
  for (const assimp::MaterialFile &library : files->material_files()) {
    for (aiMaterial *material : std::span(scene->mMaterials, scene->mNumMaterials)) {
      library.give_tilings(*material);
    }
  }
  assimp::SceneReader(file, *scene).read(progress);
}

} // namespace horopter::io
