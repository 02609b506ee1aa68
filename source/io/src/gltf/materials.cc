#include "base/log.hh"

#include "parts.hh"
#include "textures.hh"

namespace horopter::io::gltf {

namespace {

using tracer::Material;

tracer::Wrap wrap_of(const Json &mode)
{
  const int code = mode.integer_or(0);
  return code == 33071 ? tracer::Wrap::Clamp : code == 33648 ? tracer::Wrap::Mirror : tracer::Wrap::Repeat;
}

class MaterialReader {
public:
  explicit MaterialReader(const Container &container) : container_(container) {}

  void slot(tracer::TextureSlot Material::*member, const Json &reference)
  {
    if (!reference) {
      return;
    }
    const Json &texture = container_.item("textures", reference["index"]);
    const Json *image = &texture["source"];
    for (const auto &[name, extension] : texture["extensions"].object()) {
      image = *image ? image : &extension["source"];
    }
    if (!*image) {
      return;
    }
    container_.item("images", *image);
    pending.images.emplace_back(member, image->integer());

    tracer::TextureSlot &slot = pending.material.*member;
    const Json &transform = reference["extensions"]["KHR_texture_transform"];
    const int uv_set = transform["texCoord"].integer_or(reference["texCoord"].integer_or(0));
    uses_other_uvs = uses_other_uvs || uv_set > 1;
    slot.uv_set = uv_set == 1 ? 1 : 0;
    const auto angle = float(transform["rotation"].number_or(0.0));
    const float2 scale = vector_or(transform["scale"], float2(1.0f));
    slot.u_axis = float2(std::cos(angle), -std::sin(angle)) * scale.x;
    slot.v_axis = float2(std::sin(angle), std::cos(angle)) * scale.y;
    slot.offset = vector_or(transform["offset"], float2(0.0f));
    if (texture["sampler"]) {
      const Json &sampler = container_.item("samplers", texture["sampler"]);
      slot.wrap_u = wrap_of(sampler["wrapS"]);
      slot.wrap_v = wrap_of(sampler["wrapT"]);
      slot.nearest = sampler["magFilter"].integer_or(0) == 9728;
    }
  }

  PendingMaterial pending;
  bool uses_other_uvs = false;

private:
  const Container &container_;
};

float factor(const Json &json, float fallback)
{
  return float(std::clamp(json.number_or(fallback), 0.0, 1.0));
}

void read_base(MaterialReader &reader, const Json &json)
{
  Material &material = reader.pending.material;
  // The older specular-glossiness model is taken as a non-metal.
  const Json &glossy = json["extensions"]["KHR_materials_pbrSpecularGlossiness"];
  const Json &base = json["pbrMetallicRoughness"];
  const bool is_glossy = glossy && !base["baseColorTexture"] && !base["baseColorFactor"];
  const Json &rgba = is_glossy ? glossy["diffuseFactor"] : base["baseColorFactor"];
  material.base_color = color(rgba, 1.0f);
  material.alpha = rgba ? factor(rgba.at(3), 1.0f) : 1.0f;
  material.metallic = is_glossy ? 0.0f : factor(base["metallicFactor"], 1.0f);
  material.roughness =
      is_glossy ? 1.0f - factor(glossy["glossinessFactor"], 1.0f) : factor(base["roughnessFactor"], 1.0f);
  reader.slot(&Material::base_color_texture, is_glossy ? glossy["diffuseTexture"] : base["baseColorTexture"]);
  reader.slot(&Material::metallic_roughness_texture, base["metallicRoughnessTexture"]);

  material.normal_scale = float(json["normalTexture"]["scale"].number_or(1.0));
  reader.slot(&Material::normal_texture, json["normalTexture"]);
  material.emission = color(json["emissiveFactor"], 0.0f);
  reader.slot(&Material::emission_texture, json["emissiveTexture"]);

  const std::string mode = json["alphaMode"].text_or("OPAQUE");
  material.alpha_mode = mode == "MASK"    ? tracer::AlphaMode::Mask
                        : mode == "BLEND" ? tracer::AlphaMode::Blend
                                          : tracer::AlphaMode::Opaque;
  material.alpha_cutoff = float(std::max(json["alphaCutoff"].number_or(0.5), 0.0));
}

void read_extensions(MaterialReader &reader, const Json &extensions)
{
  Material &material = reader.pending.material;
  if (extensions["KHR_materials_unlit"]) {
    material.surface = tracer::SurfaceType::Unlit;
  }
  material.emission_strength =
      float(std::max(extensions["KHR_materials_emissive_strength"]["emissiveStrength"].number_or(1.0), 0.0));
  // Zero stands for an infinite index.
  const double ior = extensions["KHR_materials_ior"]["ior"].number_or(1.5);
  material.ior = ior == 0.0 ? 1000.0f : float(std::clamp(ior, 1.0, 1000.0));

  const Json &specular = extensions["KHR_materials_specular"];
  material.specular = factor(specular["specularFactor"], 1.0f);
  material.specular_color = color(specular["specularColorFactor"], 1.0f);
  reader.slot(&Material::specular_texture, specular["specularTexture"]);
  reader.slot(&Material::specular_color_texture, specular["specularColorTexture"]);

  const Json &transmission = extensions["KHR_materials_transmission"];
  material.transmission = factor(transmission["transmissionFactor"], 0.0f);
  reader.slot(&Material::transmission_texture, transmission["transmissionTexture"]);

  const Json &volume = extensions["KHR_materials_volume"];
  material.thin_walled = volume["thicknessFactor"].number_or(0.0) <= 0.0;
  const auto distance = float(volume["attenuationDistance"].number_or(0.0));
  if (!material.thin_walled && distance > 0.0f) {
    const float3 left = color(volume["attenuationColor"], 1.0f);
    for (int i = 0; i < 3; i++) {
      material.volume.absorption[i] = std::log(1.0f / std::clamp(left[i], 1e-6f, 1.0f)) / distance;
    }
  }

  const Json &coat = extensions["KHR_materials_clearcoat"];
  material.clearcoat = factor(coat["clearcoatFactor"], 0.0f);
  material.clearcoat_roughness = factor(coat["clearcoatRoughnessFactor"], 0.0f);
  reader.slot(&Material::clearcoat_texture, coat["clearcoatTexture"]);
  reader.slot(&Material::clearcoat_roughness_texture, coat["clearcoatRoughnessTexture"]);
  reader.slot(&Material::clearcoat_normal_texture, coat["clearcoatNormalTexture"]);

  const Json &sheen = extensions["KHR_materials_sheen"];
  material.sheen_color = color(sheen["sheenColorFactor"], 0.0f);
  material.sheen_roughness = factor(sheen["sheenRoughnessFactor"], 0.0f);
  reader.slot(&Material::sheen_color_texture, sheen["sheenColorTexture"]);
  reader.slot(&Material::sheen_roughness_texture, sheen["sheenRoughnessTexture"]);
}

} // namespace

PendingMaterial read_material(const Container &container, const Json &json)
{
  MaterialReader reader(container);
  read_base(reader, json);
  read_extensions(reader, json["extensions"]);
  if (reader.uses_other_uvs) {
    warn("{}: the material '{}' uses a third set of texture coordinates, and gets the first",
         container.path().filename(), json["name"].text_or(""));
  }
  return reader.pending;
}

std::shared_ptr<const tracer::Texture> read_image(const Container &container, int index)
{
  const Json &image = container.item("images", index);
  const std::string name = image["name"].text_or(fmt::format("image {}", index));
  if (!image["uri"]) {
    return embedded_texture(container.path(), name, container.view(image["bufferView"]));
  }
  const std::string &uri = image["uri"].text();
  if (const std::optional<std::string> data = data_of(uri)) {
    return embedded_texture(container.path(), name, *data);
  }
  return load_texture(container.path(), container.reference_of(uri));
}

} // namespace horopter::io::gltf
