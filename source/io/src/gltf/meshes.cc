#include "parts.hh"
#include "y_up.hh"

namespace horopter::io::gltf {

namespace {

enum Mode { Triangles = 4, Strip = 5, Fan = 6 };

Vertices read_vertices(const Container &container, const Json &primitive)
{
  const bool is_packed = bool(primitive["extensions"]["KHR_draco_mesh_compression"]);
  Vertices vertices = is_packed ? decode_draco(container, primitive) : Vertices();
  for (const auto &[name, accessor] : primitive["attributes"].object()) {
    if (!vertices.attributes.contains(name) && !name.starts_with('_')) {
      vertices.attributes[name] = container.floats(accessor);
    }
  }
  if (!is_packed && primitive["indices"]) {
    vertices.indices = container.indices(primitive["indices"]);
  }
  else if (!is_packed) {
    vertices.indices.resize(vertices.attributes["POSITION"].rows());
    std::ranges::iota(vertices.indices, 0U);
  }
  return vertices;
}

std::vector<std::array<uint32_t, 3>> triangles_of(const std::vector<uint32_t> &indices, int mode)
{
  std::vector<std::array<uint32_t, 3>> triangles;
  triangles.reserve(mode == Triangles ? indices.size() / 3 : indices.size());
  for (size_t i = 0; i + 2 < indices.size(); i += mode == Triangles ? 3 : 1) {
    const size_t flip = mode == Strip ? i % 2 : 0;
    triangles.push_back({indices[mode == Fan ? 0 : i], indices[i + 1 + flip], indices[i + 2 - flip]});
  }
  return triangles;
}

std::vector<float4> colors_of(const Table &table)
{
  if (table.width != 3) {
    return table.as<float4>();
  }
  std::vector<float4> colors;
  for (const float3 &color : table.as<float3>()) {
    colors.emplace_back(color.x, color.y, color.z, 1.0f);
  }
  return colors;
}

std::vector<dna::Influence> influences_of(const Table &joint_table, const Table &weight_table)
{
  const std::vector<float4> joints = joint_table.as<float4>();
  const std::vector<float4> weights = weight_table.as<float4>();
  std::vector<dna::Influence> influences(std::min(joints.size(), weights.size()));
  for (size_t vertex = 0; vertex < influences.size(); vertex++) {
    for (int i = 0; i < 4; i++) {
      influences[vertex].joints[i] = uint16_t(std::fmin(std::fmax(joints[vertex][i], 0.0f), 65535.0f));
      influences[vertex].weights[i] = weights[vertex][i];
    }
  }
  return influences;
}

} // namespace

std::shared_ptr<const dna::MeshPart> read_primitive(const Container &container, const Json &primitive)
{
  const int mode = primitive["mode"].integer_or(Triangles);
  if (mode < Triangles || mode > Fan || !primitive["attributes"]["POSITION"]) {
    return nullptr;
  }
  Vertices vertices = read_vertices(container, primitive);
  const auto take = [&](const std::string &name) { return std::exchange(vertices.attributes[name], {}); };
  tracer::Mesh mesh{.positions = take("POSITION").as<float3>(),
                    .normals = take("NORMAL").as<float3>(),
                    .tangents = take("TANGENT").as<float4>(),
                    .uvs = {take("TEXCOORD_0").as<float2>(), take("TEXCOORD_1").as<float2>()},
                    .colors = colors_of(take("COLOR_0")),
                    .triangles = triangles_of(vertices.indices, mode)};
  if (mesh.normals.empty()) {
    mesh.tangents.clear();
  }

  dna::MeshPart part;
  for (const Json &target : primitive["targets"].array()) {
    part.targets.push_back(
        {container.floats(target["POSITION"]).as<float3>(), container.floats(target["NORMAL"]).as<float3>()});
  }
  for (int set = 0; vertices.attributes.contains(fmt::format("JOINTS_{}", set)); set++) {
    part.influences.push_back(
        influences_of(take(fmt::format("JOINTS_{}", set)), take(fmt::format("WEIGHTS_{}", set))));
  }
  std::erase_if(part.influences, [](const auto &set) { return set.empty(); });
  return finish_part(std::move(mesh), std::move(part));
}

} // namespace horopter::io::gltf
