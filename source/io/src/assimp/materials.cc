#include "base/log.hh"

#include "parts.hh"
#include "textures.hh"

namespace horopter::io::assimp {

namespace {

using Slot = tracer::TextureSlot tracer::Material::*;
constexpr std::array<std::pair<aiTextureType, Slot>, 4> slots{
    {{aiTextureType_DIFFUSE, &tracer::Material::base_color_texture},
     {aiTextureType_BASE_COLOR, &tracer::Material::base_color_texture},
     {aiTextureType_NORMALS, &tracer::Material::normal_texture},
     {aiTextureType_EMISSIVE, &tracer::Material::emission_texture}}};

std::string texture_name(const aiMaterial &material, aiTextureType type)
{
  aiString name;
  material.GetTexture(type, 0, &name);
  return name.C_Str();
}

} // namespace

std::vector<std::function<void()>> Materials::texture_jobs()
{
  std::vector<std::function<void()>> jobs;
  for (const aiMaterial *material : std::span(scene_.mMaterials, scene_.mNumMaterials)) {
    for (const auto &[type, slot] : slots) {
      if (const std::string name = texture_name(*material, type);
          !name.empty() && !textures_.contains(name)) {
        jobs.emplace_back([this, name, texture = &textures_[name]] { *texture = read_texture(name); });
        file_.source.files.push_back(expected_file(file_.source.path.parent_path(), name));
      }
    }
  }
  return jobs;
}

std::shared_ptr<const tracer::Texture> Materials::read_texture(const std::string &name) const
{
  const aiTexture *embedded = scene_.GetEmbeddedTexture(name.c_str());
  if (embedded != nullptr && embedded->mHeight == 0) {
    return decode_texture(file_.source.path, name,
                          {reinterpret_cast<const char *>(embedded->pcData), embedded->mWidth});
  }
  return load_texture(file_.source.path, name);
}

dna::Material Materials::read_material(const aiMaterial &source) const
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
  material.base_color =
      is_bare_mesh(file_.source.path) ? material.base_color : color(AI_MATKEY_COLOR_DIFFUSE, 0.8f);
  material.emission = color(AI_MATKEY_COLOR_EMISSIVE, 0.0f);
  material.metallic = share(number(AI_MATKEY_METALLIC_FACTOR, 0.0f));
  // The GGX lobe as wide as a Blinn-Phong highlight of this exponent.
  const float from_exponent = std::pow(2.0f / (number(AI_MATKEY_SHININESS, 30.0f) + 2.0f), 0.25f);
  material.roughness = is_bare_mesh(file_.source.path)
                           ? material.roughness
                           : share(number(AI_MATKEY_ROUGHNESS_FACTOR, from_exponent));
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

const std::string &Materials::name_for(const aiMesh &mesh)
{
  std::string &name = material_names_[mesh.mMaterialIndex];
  if (name.empty()) {
    const aiMaterial &source = *scene_.mMaterials[mesh.mMaterialIndex];
    dna::Material material = read_material(source);
    material.base_color =
        is_bare_mesh(file_.source.path) && mesh.HasVertexColors(0) ? float3(1.0f) : material.base_color;
    name = file_.materials.add(source.GetName().length > 0 ? source.GetName().C_Str() : "Material", material);
  }
  return name;
}

} // namespace horopter::io::assimp
