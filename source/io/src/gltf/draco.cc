#include <draco/compression/decode.h>

#include "parts.hh"

namespace horopter::io::gltf {

Vertices decode_draco(const Container &container, const Json &primitive)
{
  const Json &packing = primitive["extensions"]["KHR_draco_mesh_compression"];
  const std::string_view bytes = container.view(packing["bufferView"]);
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) {
    throw Error("a Draco mesh is damaged: {}", decoded.status().error_msg_string());
  }
  const draco::Mesh &mesh = *decoded.value();

  Vertices vertices;
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex corner : mesh.face(face)) {
      vertices.indices.push_back(corner.value());
    }
  }
  for (const auto &[name, id] : packing["attributes"].object()) {
    const draco::PointAttribute *attribute = mesh.GetAttributeByUniqueId(id.integer());
    if (attribute == nullptr || attribute->num_components() == 0) {
      throw Error("a Draco mesh lacks its attribute {}", name);
    }
    Table &table = vertices.attributes[name];
    table.width = attribute->num_components();
    table.values.resize(size_t(mesh.num_points()) * table.width);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
      attribute->ConvertValue(attribute->mapped_index(point),
                              &table.values[size_t(point.value()) * table.width]);
    }
    // The accessor says whether integers are fractions; Draco's own flag is often unset.
    const Json &accessor = primitive["attributes"][name];
    if (accessor && container.item("accessors", accessor)["normalized"].bool_or(false) &&
        !attribute->normalized()) {
      const std::map<draco::DataType, float> largest{
          {draco::DT_INT8, 127}, {draco::DT_UINT8, 255}, {draco::DT_INT16, 32767}, {draco::DT_UINT16, 65535}};
      const float divisor =
          largest.contains(attribute->data_type()) ? largest.at(attribute->data_type()) : 1.0f;
      std::ranges::transform(table.values, table.values.begin(),
                             [&](float value) { return value / divisor; });
    }
  }
  return vertices;
}

} // namespace horopter::io::gltf
