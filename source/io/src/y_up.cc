#include "y_up.hh"

#include "kernel/objects.hh"

#include <Imath/ImathMatrixAlgo.h>

namespace horopter::io {

namespace {

const Imath::Quatd quarter_turn(std::numbers::sqrt2 / 2.0, std::numbers::sqrt2 / 2.0, 0.0, 0.0);

bool is_turned(const dna::Object &object)
{
  return object.type != dna::ObjectType::Camera && object.type != dna::ObjectType::Light;
}

bool is_finite(const float3 &v)
{
  return std::isfinite(v.x + v.y + v.z);
}

/// How one node's transform changes, given whether its own axes and its parent's are turned.
struct Turn {
  bool own;
  bool parent;

  float3 location(const float3 &v) const { return parent ? z_up(v) : v; }
  float3 scale(const float3 &v) const { return own ? float3(v.x, v.z, v.y) : v; }
  Imath::Quatd rotation(const Imath::Quatd &q) const
  {
    return (parent ? quarter_turn : Imath::Quatd()) * q * (own ? ~quarter_turn : Imath::Quatd());
  }

  void apply(dna::Motion &motion) const
  {
    for (dna::Track *track : {&motion.location, &motion.scale}) {
      for (size_t i = 0; i < track->values.size(); i += 3) {
        const float3 v(track->values[i], track->values[i + 1], track->values[i + 2]);
        const float3 turned = track == &motion.scale ? scale(v) : location(v);
        std::ranges::copy(std::array{turned.x, turned.y, turned.z}, &track->values[i]);
      }
    }
    for (size_t i = 0; i < motion.rotation.values.size(); i += 4) {
      float *v = &motion.rotation.values[i];
      const Imath::Quatd q = rotation({v[3], v[0], v[1], v[2]});
      std::ranges::copy(std::array{float(q.v.x), float(q.v.y), float(q.v.z), float(q.r)}, v);
    }
  }
};

void check_counts(const tracer::Mesh &mesh, const dna::MeshPart &part)
{
  std::vector<size_t> counts{mesh.normals.size(), mesh.tangents.size(), mesh.uvs[0].size(),
                             mesh.uvs[1].size(), mesh.colors.size()};
  for (const dna::MorphTarget &target : part.targets) {
    counts.insert(counts.end(), {target.positions.size(), target.normals.size()});
  }
  for (const std::vector<dna::Influence> &set : part.influences) {
    counts.push_back(std::max<size_t>(set.size(), 1));
  }
  for (const size_t count : counts) {
    if (count != 0 && count != mesh.positions.size()) {
      throw Error("a mesh has {} positions, but an attribute for {}", mesh.positions.size(), count);
    }
  }
  for (const auto &triangle : mesh.triangles) {
    if (std::ranges::max(triangle) >= mesh.positions.size()) {
      throw Error("a triangle uses vertex {} of a mesh that has {}", std::ranges::max(triangle),
                  mesh.positions.size());
    }
  }
}

} // namespace

float4x4 z_up(const float4x4 &matrix)
{
  const float4x4 turn(1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1);
  return turn.transposed() * matrix * turn;
}

std::shared_ptr<const dna::MeshPart> finish_part(tracer::Mesh mesh, dna::MeshPart part)
{
  check_counts(mesh, part);
  if (!std::ranges::all_of(mesh.positions, is_finite)) {
    std::erase_if(mesh.triangles, [&](const auto &corners) {
      return !is_finite(mesh.positions[corners[0]] + mesh.positions[corners[1]] + mesh.positions[corners[2]]);
    });
  }
  const auto turn_all = [](std::vector<float3> &vectors) {
    for (float3 &v : vectors) {
      v = is_finite(v) ? z_up(v) : float3(0.0f);
    }
  };
  turn_all(mesh.positions);
  turn_all(mesh.normals);
  for (dna::MorphTarget &target : part.targets) {
    turn_all(target.positions);
    turn_all(target.normals);
  }
  for (float3 &normal : mesh.normals) {
    normal = normalize(normal);
  }
  for (float4 &tangent : mesh.tangents) {
    tangent = is_finite(xyz(tangent)) ? float4(tangent.x, -tangent.z, tangent.y, tangent.w)
                                      : float4(1.0f, 0.0f, 0.0f, 1.0f);
  }
  for (std::vector<float2> &set : mesh.uvs) {
    std::ranges::replace_if(set, [](const float2 &uv) { return !std::isfinite(uv.x + uv.y); }, float2(0.0f));
  }
  // Parts may share one list of vertices, so only those in use count.
  for (const auto &triangle : mesh.triangles) {
    for (const uint32_t corner : triangle) {
      part.bounds.extendBy(mesh.positions[corner]);
    }
  }
  part.mesh = std::make_shared<const tracer::Mesh>(std::move(mesh));
  return std::make_shared<const dna::MeshPart>(std::move(part));
}

void Node::set_matrix(const float4x4 &matrix)
{
  const kernel::Transform parts = kernel::to_transform(matrix);
  location = parts.location;
  rotation = Imath::extractQuat(Imath::M44d(kernel::to_matrix({.rotation = parts.rotation})));
  scale = parts.scale;
}

void add_nodes(SceneFile &file, std::vector<Node> nodes)
{
  std::vector<std::string> names;
  names.reserve(nodes.size());
  for (const Node &node : nodes) {
    names.push_back(file.objects.add(node.name.empty() ? "Node" : node.name, node.object));
  }
  for (size_t i = 0; i < nodes.size(); i++) {
    Node &node = nodes[i];
    dna::Object &object = file.objects.edit(names[i]);
    const Turn turn{is_turned(object), node.parent < 0 || is_turned(nodes[node.parent].object)};
    object.parent = node.parent < 0 ? std::string() : names[node.parent];
    object.location = turn.location(node.location);
    object.rotation =
        kernel::to_transform(float4x4(turn.rotation(node.rotation).normalized().toMatrix44())).rotation;
    object.scale = turn.scale(node.scale);
    if (!is_finite(object.location + object.rotation + object.scale)) {
      throw Error("the transform of '{}' is not a number", names[i]);
    }
    for (const int joint : node.joints) {
      object.joints.push_back(joint < 0 ? std::string() : names[joint]);
    }
    dna::Motion &motion = node.motion;
    for (const dna::Track *track :
         {&motion.location, &motion.rotation, &motion.scale, &motion.morph_weights}) {
      file.duration = std::max<double>(file.duration, *track ? track->times.back() : 0.0f);
    }
    if (motion.location || motion.rotation || motion.scale || motion.morph_weights) {
      turn.apply(motion);
      object.motion = std::make_shared<const dna::Motion>(std::move(motion));
    }
  }
}

} // namespace horopter::io
