#include "base/log.hh"

#include <fmt/ranges.h>

#include "importers.hh"
#include "parts.hh"
#include "textures.hh"
#include "y_up.hh"

namespace horopter::io::gltf {

namespace {

constexpr float lumens_per_watt = 683.0f;

void check_extensions(const Container &container)
{
  static const std::set<std::string_view> known{"EXT_mesh_gpu_instancing",
                                                "EXT_meshopt_compression",
                                                "EXT_texture_webp",
                                                "KHR_draco_mesh_compression",
                                                "KHR_lights_punctual",
                                                "KHR_materials_clearcoat",
                                                "KHR_materials_emissive_strength",
                                                "KHR_materials_ior",
                                                "KHR_materials_sheen",
                                                "KHR_materials_specular",
                                                "KHR_materials_transmission",
                                                "KHR_materials_unlit",
                                                "KHR_materials_volume",
                                                "KHR_mesh_quantization",
                                                "KHR_meshopt_compression",
                                                "KHR_node_visibility",
                                                "KHR_texture_transform",
                                                "KHR_xmp",
                                                "KHR_xmp_json_ld"};
  for (const Json &extension : container.json()["extensionsRequired"].array()) {
    const std::string &name = extension.text();
    if (!known.contains(name) && !name.contains("_materials_") && !name.contains("_texture_")) {
      throw Error("it needs the extension {}, which is not supported", name);
    }
  }
  std::set<std::string> ignored;
  for (const Json &extension : container.json()["extensionsUsed"].array()) {
    if (!known.contains(extension.text())) {
      ignored.insert(extension.text());
    }
  }
  if (!ignored.empty()) {
    warn("{}: not supported, so it may look different: {}", container.path().filename(),
         fmt::join(ignored, ", "));
  }
}

dna::Track read_track(const Container &container, const Json &sampler, size_t width)
{
  const std::string curve = sampler["interpolation"].text_or("LINEAR");
  dna::Track track{curve == "STEP"          ? dna::Track::Curve::Step
                   : curve == "CUBICSPLINE" ? dna::Track::Curve::Cubic
                                            : dna::Track::Curve::Linear,
                   container.floats(sampler["input"]).values, container.floats(sampler["output"]).values};
  if (const Json &extras = container.json()["extras"]; extras.is_object()) {
    const auto scale = float(extras["horopter"]["time_scale"].number_or(1.0));
    std::ranges::transform(track.times, track.times.begin(), [&](float time) { return time * scale; });
  }
  const size_t runs = track.times.size() * (track.curve == dna::Track::Curve::Cubic ? 3 : 1);
  const auto is_finite = [](float value) { return std::isfinite(value); };
  if (runs == 0 || (width == 0 ? track.values.size() % runs != 0 : track.values.size() != runs * width) ||
      !std::ranges::all_of(track.times, is_finite) || !std::ranges::all_of(track.values, is_finite) ||
      !std::ranges::is_sorted(track.times)) {
    throw Error("an animation is damaged: it has {} values for {} times", track.values.size(),
                track.times.size());
  }
  return track;
}

tracer::Light read_light(const Json &json)
{
  const std::string &type = json["type"].text();
  const auto cone = [&](const char *name, double fallback) {
    return std::clamp(degrees(float(json["spot"][name].number_or(fallback))), 0.0f, 90.0f);
  };
  return {.type = type == "directional" ? tracer::LightType::Sun
                  : type == "spot"      ? tracer::LightType::Spot
                                        : tracer::LightType::Point,
          .color = color(json["color"], 1.0f),
          .strength = float(std::max(json["intensity"].number_or(1.0), 0.0)) / lumens_per_watt,
          .inner_angle = cone("innerConeAngle", 0.0),
          .outer_angle = cone("outerConeAngle", pi / 4.0)};
}

dna::Camera read_camera(const Json &json)
{
  dna::Camera camera;
  camera.sensor_fit = optics::SensorFit::Vertical;
  camera.sensor_height =
      camera.sensor_width / std::clamp(float(json["aspectRatio"].number_or(1.5)), 0.01f, 100.0f);
  camera.lens =
      std::clamp(0.5f * camera.sensor_height / std::tan(0.5f * float(json["yfov"].number())), 0.01f, 1e5f);
  camera.clip_start = float(std::clamp(json["znear"].number_or(0.1), 1e-9, 1e12));
  camera.clip_end = float(std::clamp(json["zfar"].number_or(1e9), 1e-9, 1e12));
  return camera;
}

std::vector<float4x4> read_copies(const Container &container, const Json &attributes)
{
  const auto locations = container.floats(attributes["TRANSLATION"]).as<float3>();
  const auto rotations = container.floats(attributes["ROTATION"]).as<float4>();
  const auto scales = container.floats(attributes["SCALE"]).as<float3>();
  std::vector<float4x4> copies(std::max({locations.size(), rotations.size(), scales.size()}));
  for (size_t i = 0; i < copies.size(); i++) {
    const float4 q = i < rotations.size() ? rotations[i] : float4(0.0f, 0.0f, 0.0f, 1.0f);
    copies[i] = z_up(float4x4().setScale(i < scales.size() ? scales[i] : float3(1.0f)) *
                     Imath::Quatf(q.w, q.x, q.y, q.z).normalized().toMatrix44() *
                     float4x4().setTranslation(i < locations.size() ? locations[i] : float3(0.0f)));
  }
  return copies;
}

class SceneReader {
public:
  SceneReader(SceneFile &file, const Container &container)
      : file_(file),
        container_(container),
        json_(container.json()),
        node_of_(json_["nodes"].array().size(), -1)
  {
  }

  void read(const Progress &progress)
  {
    find_nodes();
    read_meshes_and_materials(progress);
    for (size_t i = 0; i < sources_.size(); i++) {
      fill_node(int(i));
    }
    read_animation();
    add_nodes(file_, std::move(nodes_));
    for (const std::string &what : left_out_) {
      warn("{}: {} are not supported, and are left out", container_.path().filename(), what);
    }
  }

private:
  struct Mesh {
    dna::Parts parts;
    std::vector<std::string> materials;
    /// For the nodes that add nothing of their own.
    std::shared_ptr<const dna::Geometry> plain;
  };

  std::vector<int> root_nodes() const
  {
    std::set<int> roots;
    if (!json_["scenes"].array().empty()) {
      for (const Json &root : container_.item("scenes", json_["scene"].integer_or(0))["nodes"].array()) {
        roots.insert(root.integer());
      }
    }
    else {
      roots.insert_range(std::views::iota(0, int(node_of_.size())));
      for (const Json &node : json_["nodes"].array()) {
        for (const Json &child : node["children"].array()) {
          roots.erase(child.integer());
        }
      }
    }
    return {roots.begin(), roots.end()};
  }

  /// Lists the nodes of the scene, parents first.
  void find_nodes()
  {
    const auto visit = [&](int index, int parent) {
      sources_.push_back(&container_.item("nodes", index));
      if (node_of_[index] >= 0) {
        throw Error("node {} has two parents, or is its own ancestor", index);
      }
      node_of_[index] = int(nodes_.size());
      nodes_.push_back({.parent = parent});
    };
    for (const int root : root_nodes()) {
      visit(root, -1);
    }
    for (size_t parent = 0; parent < sources_.size(); parent++) {
      for (const Json &child : (*sources_[parent])["children"].array()) {
        visit(child.integer(), int(parent));
      }
    }
  }

  void read_meshes_and_materials(const Progress &progress)
  {
    std::vector<std::function<void()>> jobs;
    std::vector<PendingMaterial> materials;
    std::map<int, std::shared_ptr<const tracer::Texture>> textures;
    for (const Json &material : json_["materials"].array()) {
      for (const auto &[slot, image] : materials.emplace_back(read_material(container_, material)).images) {
        if (const auto [entry, is_new] = textures.try_emplace(image); is_new) {
          jobs.emplace_back([this, entry] { entry->second = read_image(container_, entry->first); });
        }
      }
    }
    for (const Json *node : sources_) {
      const Json &index = (*node)["mesh"];
      if (!index || meshes_.contains(index.integer())) {
        continue;
      }
      const Json::Array &primitives = container_.item("meshes", index)["primitives"].array();
      dna::Parts &parts = meshes_[index.integer()].parts;
      parts.resize(primitives.size());
      for (size_t i = 0; i < parts.size(); i++) {
        jobs.emplace_back([this, part = &parts[i], primitive = &primitives[i]] {
          *part = read_primitive(container_, *primitive);
        });
      }
    }
    run_jobs(jobs, progress);

    std::vector<std::string> names;
    for (auto &[material, images] : materials) {
      for (const auto &[slot, image] : images) {
        (material.*slot).texture = textures[image];
        // Its factor is usually white, and alone would light up the whole object.
        if (slot == &tracer::Material::emission_texture && !if_sound(textures[image])) {
          material.emission = float3(0.0f);
        }
      }
      const std::string name = json_["materials"].at(int(names.size()))["name"].text_or("");
      names.push_back(file_.materials.add(name.empty() ? "Material" : name, material));
    }
    for (auto &[index, mesh] : meshes_) {
      finish_mesh(mesh, container_.item("meshes", index), names);
    }
  }

  void finish_mesh(Mesh &mesh, const Json &json, const std::vector<std::string> &material_names)
  {
    const dna::Parts all = std::exchange(mesh.parts, {});
    for (size_t i = 0; i < all.size(); i++) {
      if (!all[i]) {
        left_out_.insert("points and lines");
      }
      else if (!all[i]->mesh->triangles.empty()) {
        const Json &material = json["primitives"].at(int(i))["material"];
        mesh.parts.push_back(all[i]);
        mesh.materials.push_back(
            material && container_.item("materials", material) ? material_names[material.integer()] : "");
      }
    }
    mesh.plain = std::make_shared<const dna::Geometry>(
        dna::Geometry{.parts = mesh.parts, .morph_weights = weights_of(json)});
  }

  static std::vector<float> weights_of(const Json &json)
  {
    std::vector<float> weights;
    for (const Json &weight : json["weights"].array()) {
      weights.push_back(float(weight.number()));
    }
    return weights;
  }

  void give_mesh(Node &node, const Json &json)
  {
    const Mesh &mesh = meshes_.at(json["mesh"].integer());
    node.object.type = dna::ObjectType::Mesh;
    node.object.part_materials = mesh.materials;
    node.object.geometry = mesh.plain;
    const Json &copies = json["extensions"]["EXT_mesh_gpu_instancing"];
    if (!copies && !json["skin"] && !json["weights"]) {
      return;
    }
    dna::Geometry geometry = *mesh.plain;
    geometry.copies = read_copies(container_, copies["attributes"]);
    if (json["weights"]) {
      geometry.morph_weights = weights_of(json);
    }
    if (json["skin"]) {
      const Json &skin = container_.item("skins", json["skin"]);
      for (const Json &joint : skin["joints"].array()) {
        node.joints.push_back(node_index(joint));
      }
      geometry.inverse_binds = container_.floats(skin["inverseBindMatrices"]).as<float4x4>();
      geometry.inverse_binds.resize(node.joints.size());
      for (float4x4 &matrix : geometry.inverse_binds) {
        matrix = z_up(matrix);
      }
    }
    node.object.geometry = std::make_shared<const dna::Geometry>(std::move(geometry));
  }

  /// The node's own object if that is still empty, and otherwise a new child.
  dna::Object &object_for(int index, dna::ObjectType type, const std::string &name)
  {
    if (nodes_[index].object.type != dna::ObjectType::Empty) {
      nodes_.push_back({.parent = index});
      index = int(nodes_.size()) - 1;
    }
    Node &node = nodes_[index];
    node.name = node.name.empty() ? name : node.name;
    node.object.type = type;
    return node.object;
  }

  void fill_node(int index)
  {
    const Json &json = *sources_[index];
    Node &node = nodes_[index];
    node.name = json["name"].text_or("");
    node.object.visible = json["extensions"]["KHR_node_visibility"]["visible"].bool_or(true);
    const float4 q = vector_or(json["rotation"], float4(0.0f, 0.0f, 0.0f, 1.0f));
    node.location = vector_or(json["translation"], node.location);
    node.rotation = {q.w, q.x, q.y, q.z};
    node.scale = vector_or(json["scale"], node.scale);
    if (const Json &numbers = json["matrix"]) {
      float4x4 matrix;
      for (int i = 0; i < 16; i++) {
        matrix[i / 4][i % 4] = float(numbers.at(i).number());
      }
      node.set_matrix(matrix);
    }
    if (json["mesh"]) {
      object_for(index, dna::ObjectType::Mesh,
                 container_.item("meshes", json["mesh"])["name"].text_or("Mesh"));
      give_mesh(node, json);
    }
    if (json["camera"]) {
      const Json &camera = container_.item("cameras", json["camera"]);
      if (camera["perspective"]) {
        object_for(index, dna::ObjectType::Camera, camera["name"].text_or("Camera")).camera =
            read_camera(camera["perspective"]);
      }
      else {
        left_out_.insert("orthographic cameras");
      }
    }
    if (const Json &which = json["extensions"]["KHR_lights_punctual"]["light"]) {
      const Json &light = json_["extensions"]["KHR_lights_punctual"]["lights"].at(which.integer());
      object_for(index, dna::ObjectType::Light, light["name"].text_or("Light")).light = read_light(light);
    }
  }

  int node_index(const Json &index) const
  {
    container_.item("nodes", index);
    return node_of_[index.integer()];
  }

  void read_animation()
  {
    const Json::Array &animations = json_["animations"].array();
    std::vector<std::set<std::string>> moved_by;
    for (const Json &animation : animations) {
      file_.source.clips.push_back(animation["name"].text_or(fmt::to_string(file_.source.clips.size() + 1)));
      moved_by.emplace_back();
      for (const Json &channel : animation["channels"].array()) {
        if (const Json &target = channel["target"]; target["node"]) {
          const bool morphs = target["path"].text_or("") == "weights";
          moved_by.back().insert(fmt::format("{} {}", target["node"].integer(), morphs));
        }
      }
    }
    for (const int clip : clips_to_play(file_.source, moved_by)) {
      read_clip(animations[clip]);
    }
  }

  void read_clip(const Json &animation)
  {
    static const std::map<std::string, std::pair<dna::Track dna::Motion::*, size_t>> tracks{
        {"translation", {&dna::Motion::location, 3}},
        {"rotation", {&dna::Motion::rotation, 4}},
        {"scale", {&dna::Motion::scale, 3}},
        {"weights", {&dna::Motion::morph_weights, 0}}};
    for (const Json &channel : animation["channels"].array()) {
      const Json &target = channel["target"];
      const auto track = tracks.find(target["path"].text_or(""));
      if (track != tracks.end() && target["node"] && node_index(target["node"]) >= 0) {
        const auto [member, width] = track->second;
        nodes_[node_index(target["node"])].motion.*member =
            read_track(container_, animation["samplers"].at(channel["sampler"].integer()), width);
      }
    }
  }

  SceneFile &file_;
  const Container &container_;
  const Json &json_;
  /// From the file's index of a node to its place in `nodes_`, or -1 if it is not in the scene.
  std::vector<int> node_of_;
  std::vector<Node> nodes_;
  std::vector<const Json *> sources_;
  std::map<int, Mesh> meshes_;
  std::set<std::string> left_out_;
};

} // namespace

} // namespace horopter::io::gltf

namespace horopter::io {

void read_gltf_from(const Path &path, SceneFile &file, const Progress &progress)
{
  const gltf::Container container(path, file.source.path);
  gltf::check_extensions(container);
  gltf::SceneReader(file, container).read(progress);
  file.source.files = container.files();
  if (const rna::Json &extras = container.json()["extras"]; extras.is_object() && extras["horopter"]) {
    gltf::read_extras(file, extras["horopter"]);
  }
}

void read_gltf(SceneFile &file, const Progress &progress)
{
  read_gltf_from(file.source.path, file, progress);
}

} // namespace horopter::io
