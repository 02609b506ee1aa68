#include "base/files.hh"
#include "base/log.hh"
#include "image/color.hh"

#include <assimp/DefaultIOSystem.h>
#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <charconv>
#include <cstring>

#include "importers.hh"
#include "textures.hh"
#include "y_up.hh"

namespace horopter::io {

namespace {

/// Finds the files that a scene refers to as textures are found, and notes those that are missing.
class ForgivingFiles : public Assimp::IOSystem {
public:
  explicit ForgivingFiles(dna::Source &source) : scene_(source.path), opened_(source.files) {}

  Assimp::IOStream *Open(const char *name, const char *mode) override
  {
    const std::optional<Path> found = find_file(scene_.parent_path(), name);
    if (!found && !std::exchange(has_warned_, true)) {
      warn("{}: {} is missing, so its materials are left out", scene_.filename(), Path(name).filename());
    }
    opened_.push_back(found.value_or(scene_));
    return found ? files_.Open(found->c_str(), mode) : nullptr;
  }
  void Close(Assimp::IOStream *file) override { files_.Close(file); }
  bool Exists(const char *name) const override { return find_file(scene_.parent_path(), name).has_value(); }
  char getOsSeparator() const override { return '/'; }

private:
  Path scene_;
  std::vector<Path> &opened_;
  Assimp::DefaultIOSystem files_;
  bool has_warned_ = false;
};

float3 vector_of(const aiVector3D &v)
{
  return {v.x, v.y, v.z};
}

float4x4 matrix_of(const aiMatrix4x4 &m)
{
  return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

template<typename Key> dna::Track track_of(std::span<const Key> keys, double ticks_per_second)
{
  dna::Track track;
  for (const Key &key : keys) {
    track.times.push_back(
        std::max(float(key.mTime / ticks_per_second), track ? track.times.back() : -infinity));
    track.values.insert(track.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
    if constexpr (std::is_same_v<Key, aiQuatKey>) {
      track.values.push_back(key.mValue.w);
    }
  }
  return track;
}

/// The number that all objects of an FBX file have for a property, leaving out its template's.
std::optional<double> common_fbx_value(std::string_view bytes, std::string_view property, double in_template)
{
  std::set<double> values;
  for (size_t at = bytes.find(property); at != std::string_view::npos; at = bytes.find(property, at + 1)) {
    // In a text file the number ends the line. In a binary one it is the first field tagged D.
    const std::string_view record = bytes.substr(at + property.size(), 64);
    const std::string_view line = record.substr(0, record.find('\n'));
    double value = in_template;
    if (record.starts_with('"')) {
      std::from_chars(line.data() + line.rfind(',') + 1, line.data() + line.size(), value);
    }
    else if (const size_t tag = record.find('D');
             record.starts_with('S') && tag < record.size() && tag + sizeof(value) < record.size()) {
      std::memcpy(&value, &record[tag + 1], sizeof(value));
    }
    if (std::abs(value - in_template) > 1e-3) {
      values.insert(value);
    }
  }
  return values.size() == 1 ? std::optional(*values.begin()) : std::nullopt;
}

class AssimpReader {
public:
  AssimpReader(SceneFile &file, const aiScene &scene)
      : file_(file), scene_(scene), extension_(lowercase_extension(file.source.path))
  {
  }

  void read(const Progress &progress)
  {
    std::vector<std::function<void()>> jobs;
    for (const aiMaterial *material : std::span(scene_.mMaterials, scene_.mNumMaterials)) {
      for (const auto &[type, slot] : slots) {
        if (const std::string name = texture_name(*material, type);
            !name.empty() && !textures_.contains(name)) {
          jobs.emplace_back([this, name, texture = &textures_[name]] { *texture = read_texture(name); });
          file_.source.files.push_back(
              find_file(file_.source.path.parent_path(), name).value_or(file_.source.path));
        }
      }
    }
    parts_.resize(scene_.mNumMeshes);
    for (size_t i = 0; i < parts_.size(); i++) {
      jobs.emplace_back([this, i] { parts_[i] = read_mesh(*scene_.mMeshes[i]); });
    }
    run_jobs(jobs, progress);

    find_nodes();
    for (size_t i = 0; i < sources_.size(); i++) {
      give_meshes(int(i));
    }
    read_animation();
    add_cameras_and_lights();
    add_nodes(file_, std::move(nodes_));
    if (has_lines_) {
      warn("{}: points and lines are not supported, and are left out", file_.source.path.filename());
    }
  }

private:
  using Slot = tracer::TextureSlot tracer::Material::*;
  static constexpr std::array<std::pair<aiTextureType, Slot>, 4> slots{
      {{aiTextureType_DIFFUSE, &tracer::Material::base_color_texture},
       {aiTextureType_BASE_COLOR, &tracer::Material::base_color_texture},
       {aiTextureType_NORMALS, &tracer::Material::normal_texture},
       {aiTextureType_EMISSIVE, &tracer::Material::emission_texture}}};

  /// These come from scanners and CAD, which have Z up, and have no materials.
  bool is_bare_mesh() const { return extension_ == ".stl" || extension_ == ".ply"; }

  static std::string texture_name(const aiMaterial &material, aiTextureType type)
  {
    aiString name;
    material.GetTexture(type, 0, &name);
    return name.C_Str();
  }

  std::shared_ptr<const tracer::Texture> read_texture(const std::string &name) const
  {
    const aiTexture *embedded = scene_.GetEmbeddedTexture(name.c_str());
    if (embedded != nullptr && embedded->mHeight == 0) {
      return decode_texture(file_.source.path, name,
                            {reinterpret_cast<const char *>(embedded->pcData), embedded->mWidth});
    }
    return load_texture(file_.source.path, name);
  }

  dna::Material read_material(const aiMaterial &source) const
  {
    const auto color = [&](const char *key, unsigned type, unsigned index, float fallback) {
      aiColor3D rgb(fallback);
      source.Get(key, type, index, rgb);
      return float3(std::fmax(rgb.r, 0.0f), std::fmax(rgb.g, 0.0f), std::fmax(rgb.b, 0.0f));
    };
    const auto number = [&](const char *key, unsigned type, unsigned index, float value) {
      source.Get(key, type, index, value);
      return value;
    };
    const auto share = [](float value) { return std::fmin(std::fmax(value, 0.0f), 1.0f); };
    dna::Material material;
    material.base_color = is_bare_mesh() ? material.base_color : color(AI_MATKEY_COLOR_DIFFUSE, 0.8f);
    material.emission = color(AI_MATKEY_COLOR_EMISSIVE, 0.0f);
    material.metallic = share(number(AI_MATKEY_METALLIC_FACTOR, 0.0f));
    // The GGX lobe as wide as a Blinn-Phong highlight of this exponent.
    const float from_exponent = std::pow(2.0f / (number(AI_MATKEY_SHININESS, 30.0f) + 2.0f), 0.25f);
    material.roughness =
        is_bare_mesh() ? material.roughness : share(number(AI_MATKEY_ROUGHNESS_FACTOR, from_exponent));
    // Some exporters write 0 for opaque, or for glass. Nobody means a surface that cannot be seen.
    const float opacity = share(number(AI_MATKEY_OPACITY, 1.0f));
    material.alpha = opacity > 0.0f ? opacity : 1.0f;
    for (const auto &[type, slot] : slots) {
      if (const std::string name = texture_name(source, type); !name.empty() && textures_.at(name)) {
        (material.*slot).texture = textures_.at(name);
      }
    }
    // Here a texture replaces its colour.
    material.base_color = material.base_color_texture ? float3(1.0f) : material.base_color;
    material.emission = material.emission_texture ? float3(1.0f) : material.emission;

    const bool has_cutouts = !texture_name(source, aiTextureType_OPACITY).empty();
    material.alpha_mode =
        material.alpha < 1.0f || has_cutouts ? tracer::AlphaMode::Blend : tracer::AlphaMode::Opaque;
    for (int type = aiTextureType_DIFFUSE; type <= AI_TEXTURE_TYPE_MAX; type++) {
      const std::string name = texture_name(source, aiTextureType(type));
      if (!name.empty() && !textures_.contains(name)) {
        warn("{}: the {} texture of '{}' is not supported, and is left out", file_.source.path.filename(),
             aiTextureTypeToString(aiTextureType(type)), source.GetName().C_Str());
      }
    }
    return material;
  }

  const std::string &material_name(const aiMesh &mesh)
  {
    std::string &name = material_names_[mesh.mMaterialIndex];
    if (name.empty()) {
      const aiMaterial &source = *scene_.mMaterials[mesh.mMaterialIndex];
      dna::Material material = read_material(source);
      material.base_color = is_bare_mesh() && mesh.HasVertexColors(0) ? float3(1.0f) : material.base_color;
      name =
          file_.materials.add(source.GetName().length > 0 ? source.GetName().C_Str() : "Material", material);
    }
    return name;
  }

  std::vector<float3> vectors_of(const aiVector3D *first, size_t count) const
  {
    std::vector<float3> vectors;
    for (const aiVector3D &v : std::span(first, first != nullptr ? count : 0)) {
      vectors.push_back(is_bare_mesh() ? float3(v.x, v.z, -v.y) : vector_of(v));
    }
    return vectors;
  }

  std::vector<dna::MorphTarget> targets_of(const aiMesh &source, const tracer::Mesh &mesh) const
  {
    const auto offsets = [&](const aiVector3D *moved, size_t count, const std::vector<float3> &rest) {
      std::vector<float3> all = vectors_of(moved, std::min(count, rest.size()));
      std::ranges::transform(all, rest, all.begin(), std::minus());
      return all;
    };
    std::vector<dna::MorphTarget> targets;
    for (const aiAnimMesh *target : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
      targets.push_back({offsets(target->mVertices, target->mNumVertices, mesh.positions),
                         offsets(target->mNormals, target->mNumVertices, mesh.normals)});
    }
    return targets;
  }

  static std::vector<std::vector<dna::Influence>> influences_of(const aiMesh &source)
  {
    std::vector<std::vector<dna::Influence>> sets;
    std::vector<size_t> used(source.mNumBones > 0 ? source.mNumVertices : 0);
    for (unsigned bone = 0; bone < source.mNumBones; bone++) {
      for (const aiVertexWeight &weight :
           std::span(source.mBones[bone]->mWeights, source.mBones[bone]->mNumWeights)) {
        const size_t place = used.at(weight.mVertexId)++;
        if (place / 4 == sets.size()) {
          sets.emplace_back(source.mNumVertices);
        }
        sets[place / 4][weight.mVertexId].joints[place % 4] = uint16_t(bone);
        sets[place / 4][weight.mVertexId].weights[place % 4] = weight.mWeight;
      }
    }
    return sets;
  }

  std::shared_ptr<const dna::MeshPart> read_mesh(const aiMesh &source) const
  {
    tracer::Mesh mesh{.positions = vectors_of(source.mVertices, source.mNumVertices),
                      .normals =
                          vectors_of(extension_ == ".stl" ? nullptr : source.mNormals, source.mNumVertices)};
    for (unsigned i = 0; i < source.mNumVertices; i++) {
      if (source.HasTextureCoords(0)) {
        mesh.uvs[0].emplace_back(source.mTextureCoords[0][i].x, 1.0f - source.mTextureCoords[0][i].y);
      }
      // FBX files often carry vertex colours that are masks, which no material shows.
      if (source.HasVertexColors(0) && extension_ != ".fbx") {
        const aiColor4D &c = source.mColors[0][i];
        mesh.colors.emplace_back(image::srgb_to_linear(c.r), image::srgb_to_linear(c.g),
                                 image::srgb_to_linear(c.b), 1.0f);
      }
    }
    for (const aiFace &face : std::span(source.mFaces, source.mNumFaces)) {
      if (face.mNumIndices == 3) {
        mesh.triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
      }
    }
    dna::MeshPart part{.targets = targets_of(source, mesh), .influences = influences_of(source)};
    return finish_part(std::move(mesh), std::move(part));
  }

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
      nodes_[owner].object.part_materials.push_back(material_name(source));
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
      track.times.push_back(float(key.mTime / rate));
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
    for (const aiAnimation *animation : std::span(scene_.mAnimations, scene_.mNumAnimations)) {
      file_.source.clips.emplace_back(animation->mName.C_Str());
    }
    const std::optional<int> clip = chosen_clip(file_.source);
    if (!clip) {
      return;
    }
    const aiAnimation &animation = *scene_.mAnimations[*clip];
    const double rate = animation.mTicksPerSecond > 0.0 ? animation.mTicksPerSecond : 24.0;
    for (const aiNodeAnim *channel : std::span(animation.mChannels, animation.mNumChannels)) {
      if (const int index = node_index(channel->mNodeName); index >= 0) {
        nodes_[index].motion = {
            track_of<aiVectorKey>({channel->mPositionKeys, channel->mNumPositionKeys}, rate),
            track_of<aiQuatKey>({channel->mRotationKeys, channel->mNumRotationKeys}, rate),
            track_of<aiVectorKey>({channel->mScalingKeys, channel->mNumScalingKeys}, rate)};
      }
    }
    for (const aiMeshMorphAnim *channel :
         std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
      read_morphing(*channel, rate);
    }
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

  void set_lens(dna::Camera &camera, const aiCamera &source) const
  {
    // Maya gives only a focal length, and Assimp then takes the field of view from the file's template.
    constexpr float template_field = 25.115f;
    float lens = 0.5f * camera.sensor_width / std::tan(source.mHorizontalFOV);
    if (std::abs(2.0f * degrees(source.mHorizontalFOV) - template_field) < 1e-3f) {
      const std::string bytes = read_file(file_.source.path);
      const std::optional<double> focal_length = common_fbx_value(bytes, "FocalLength", 34.893);
      const std::optional<double> inches = common_fbx_value(bytes, "FilmWidth", 0.816);
      lens = float(focal_length.value_or(35.0) * (inches ? camera.sensor_width / (*inches * 25.4) : 1.0));
      if (!focal_length) {
        warn("{}: the lens of '{}' cannot be read, and is taken as 35 mm", file_.source.path.filename(),
             source.mName.C_Str());
      }
    }
    camera.lens = std::fmin(std::fmax(lens, 0.01f), 1e5f);
  }

  void add_cameras_and_lights()
  {
    for (const aiCamera *source : std::span(scene_.mCameras, scene_.mNumCameras)) {
      // An FBX camera looks along its +X, and a light along its -Y.
      dna::Camera &camera =
          add_looking(source->mName, {1.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, dna::ObjectType::Camera).camera;
      set_lens(camera, *source);
      camera.clip_start = 0.01f;
      camera.clip_end = 1e4f;
    }
    for (const aiLight *source : std::span(scene_.mLights, scene_.mNumLights)) {
      using enum tracer::LightType;
      const aiColor3D &color = source->mColorDiffuse;
      add_looking(source->mName, {0.0f, -1.0f, 0.0f}, {0.0f, 0.0f, -1.0f}, dna::ObjectType::Light).light = {
          .type = source->mType == aiLightSource_DIRECTIONAL ? Sun
                  : source->mType == aiLightSource_SPOT      ? Spot
                                                             : Point,
          .color = {color.r, color.g, color.b},
          // An intensity of 1 shows a white surface as white, from a metre away.
          .strength = pi,
          .inner_angle = std::clamp(0.5f * degrees(source->mAngleInnerCone), 0.0f, 90.0f),
          .outer_angle = std::clamp(0.5f * degrees(source->mAngleOuterCone), 0.0f, 90.0f)};
    }
  }

  SceneFile &file_;
  const aiScene &scene_;
  std::string extension_;
  std::map<std::string, std::shared_ptr<const tracer::Texture>> textures_;
  std::map<unsigned, std::string> material_names_;
  dna::Parts parts_;
  std::vector<Node> nodes_;
  std::vector<const aiNode *> sources_;
  std::map<std::string, int> node_named_;
  bool has_lines_ = false;
};

} // namespace

void read_with_assimp(SceneFile &file, const Progress &progress)
{
  require_readable(file.source.path);
  Assimp::Importer importer;
  importer.SetIOHandler(new ForgivingFiles(file.source));
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const bool is_fbx = lowercase_extension(file.source.path) == ".fbx";
  const aiScene *scene = importer.ReadFile(
      file.source.path.string(), aiProcess_Triangulate | (is_fbx ? unsigned(aiProcess_GlobalScale) : 0U));
  if (scene == nullptr || scene->mRootNode == nullptr) {
    throw Error("it cannot be read: {}", importer.GetErrorString());
  }
  AssimpReader(file, *scene).read(progress);
}

} // namespace horopter::io
