#pragma once

#include "base/math.hh"
#include "io/scene_file.hh"

#include "container.hh"

// The pieces of a glTF file that its nodes refer to.

namespace horopter::io::gltf {

/// From a JSON list of as many numbers, or null.
template<typename Vector> Vector vector_or(const Json &json, Vector fallback)
{
  for (int i = 0; json && i < int(Vector::dimensions()); i++) {
    fallback[i] = float(json.at(i).number());
  }
  return fallback;
}

/// Never negative.
inline float3 color(const Json &json, float fallback)
{
  const float3 rgb = vector_or(json, float3(fallback));
  return {std::max(rgb.x, 0.0f), std::max(rgb.y, 0.0f), std::max(rgb.z, 0.0f)};
}

/// A primitive's attributes by name, and its indices.
struct Vertices {
  std::map<std::string, Table> attributes;
  std::vector<uint32_t> indices;
};

/// Of a primitive with KHR_draco_mesh_compression.
Vertices decode_draco(const Container &container, const Json &primitive);

/// Null for points and lines.
std::shared_ptr<const dna::MeshPart> read_primitive(const Container &container, const Json &primitive);

/// A material whose slots have yet to get their textures.
struct PendingMaterial {
  dna::Material material;
  /// With the index of each one's image.
  std::vector<std::pair<tracer::TextureSlot tracer::Material::*, int>> images;
};

PendingMaterial read_material(const Container &container, const Json &json);

/// Null, after a warning, if it cannot be read.
std::shared_ptr<const tracer::Texture> read_image(const Container &container, int index);

/// Applies what the Blender bridge keeps in `extras.horopter`.
void read_extras(SceneFile &file, const Json &extras);

} // namespace horopter::io::gltf
