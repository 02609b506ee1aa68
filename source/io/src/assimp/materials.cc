#include "base/log.hh"

#include "parts.hh"
#include "textures.hh"

namespace horopter::io::assimp {

namespace {

using Texel = std::array<uint8_t, 4>;

enum class Use { Color, Normal, Emission, Opacity, Roughness, Metal };

std::map<aiTextureType, Use> uses_in(const aiScene &scene)
{
  std::map<aiTextureType, Use> uses{
      {aiTextureType_DIFFUSE, Use::Color},   {aiTextureType_BASE_COLOR, Use::Color},
      {aiTextureType_NORMALS, Use::Normal},  {aiTextureType_EMISSIVE, Use::Emission},
      {aiTextureType_OPACITY, Use::Opacity}, {aiTextureType_DIFFUSE_ROUGHNESS, Use::Roughness},
      {aiTextureType_METALNESS, Use::Metal}};
  if (blender_version(scene)) {
    uses[aiTextureType_SHININESS] = Use::Roughness;
  }
  return uses;
}

/// As large as the larger of the two. One that is null counts as white.
template<typename Mix>
std::shared_ptr<const tracer::Texture> combined(const tracer::Texture *a, const tracer::Texture *b, Mix mix)
{
  static const tracer::Bitmap white{int2(1), {{255, 255, 255, 255}}};
  const tracer::Bitmap &first = a != nullptr ? a->bitmap() : white;
  const tracer::Bitmap &second = b != nullptr ? b->bitmap() : white;
  tracer::Bitmap both{{std::max(first.size.x, second.size.x), std::max(first.size.y, second.size.y)}};
  const auto at = [&](const tracer::Bitmap &part, int64_t x, int64_t y) {
    return part.pixels[y * part.size.y / both.size.y * part.size.x + x * part.size.x / both.size.x];
  };
  both.pixels.reserve(size_t(both.size.x) * both.size.y);
  for (int y = 0; y < both.size.y; y++) {
    for (int x = 0; x < both.size.x; x++) {
      both.pixels.push_back(mix(at(first, x, y), at(second, x, y)));
    }
  }
  return std::make_shared<const tracer::Texture>(std::move(both));
}

/// The mask is its alpha if it has any, and otherwise its grey.
std::shared_ptr<const tracer::Texture> cut_out(const tracer::Texture *color, const tracer::Texture &mask)
{
  const size_t channel =
      std::ranges::any_of(mask.bitmap().pixels, [](Texel texel) { return texel[3] < 255; }) ? 3 : 1;
  return combined(color, &mask,
                  [channel](Texel rgb, Texel cut) { return Texel{rgb[0], rgb[1], rgb[2], cut[channel]}; });
}

std::string texture_name(const aiMaterial &material, aiTextureType type)
{
  aiString name;
  material.GetTexture(type, 0, &name);
  return name.C_Str();
}

void tile(tracer::TextureSlot &slot, const aiUVTransform &transform)
{
  // These files count v from the bottom.
  const aiVector2D &scale = transform.mScaling;
  slot.u_axis = {scale.x, 0.0f};
  slot.v_axis = {0.0f, scale.y};
  slot.offset = {transform.mTranslation.x, 1.0f - scale.y - transform.mTranslation.y};
}

} // namespace

std::vector<std::function<void()>> Materials::texture_jobs()
{
  std::vector<std::function<void()>> jobs;
  const std::map<aiTextureType, Use> uses = uses_in(scene_);
  for (const aiMaterial *material : std::span(scene_.mMaterials, scene_.mNumMaterials)) {
    for (const aiTextureType type : std::views::keys(uses)) {
      if (const std::string name = texture_name(*material, type);
          !name.empty() && !textures_.contains(name)) {
        jobs.emplace_back(
            [this, name, texture = &textures_[name]] { *texture = if_sound(read_texture(name)); });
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
    return embedded_texture(file_.source.path, name,
                            {reinterpret_cast<const char *>(embedded->pcData), embedded->mWidth});
  }
  return load_texture(file_.source.path, name);
}

void Materials::give_textures(dna::Material &material, const aiMaterial &source)
{
  const std::map<aiTextureType, Use> uses = uses_in(scene_);
  std::map<Use, Texture> found;
  std::map<Use, aiUVTransform> transforms;
  for (int number = aiTextureType_DIFFUSE; number <= AI_TEXTURE_TYPE_MAX; number++) {
    const auto type = aiTextureType(number);
    const std::string name = texture_name(source, type);
    // Many programs repeat the colour as the ambient colour.
    if (name.empty() || (type == aiTextureType_AMBIENT && textures_.contains(name))) {
      continue;
    }
    if (!uses.contains(type)) {
      warn("{}: the {} texture of '{}' is not supported, and is left out", file_.source.path.filename(),
           aiTextureTypeToString(type), source.GetName().C_Str());
    }
    else if (textures_.at(name)) {
      found[uses.at(type)] = textures_.at(name);
      aiUVTransform &transform = transforms[uses.at(type)];
      source.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform);
      // Blender writes the size of a tile, and not how many there are.
      if (aiVector2D &scale = transform.mScaling; blender_version(scene_) && scale.x * scale.y != 0.0f) {
        scale = {1.0f / scale.x, 1.0f / scale.y};
      }
      if (transform.mRotation != 0.0f) {
        warn("{}: the rotation of a texture of '{}' is left out", file_.source.path.filename(),
             source.GetName().C_Str());
      }
    }
  }
  // Here a texture replaces its value.
  material.base_color = found[Use::Color] ? float3(1.0f) : material.base_color;
  material.emission = found[Use::Emission] ? float3(1.0f) : material.emission;
  material.roughness = found[Use::Roughness] ? 1.0f : material.roughness;
  material.metallic = found[Use::Metal] ? 1.0f : material.metallic;
  material.base_color_texture.texture = found[Use::Color];
  material.normal_texture.texture = found[Use::Normal];
  material.emission_texture.texture = found[Use::Emission];
  tile(material.normal_texture, transforms[Use::Normal]);
  tile(material.emission_texture, transforms[Use::Emission]);
  for (const auto &[slot, first, second] :
       {std::tuple(&material.base_color_texture, Use::Color, Use::Opacity),
        {&material.metallic_roughness_texture, Use::Roughness, Use::Metal}}) {
    const aiUVTransform &a = transforms[first], &b = transforms[second];
    tile(*slot, found[first] ? a : b);
    if (found[first] && found[second] && (a.mScaling != b.mScaling || a.mTranslation != b.mTranslation)) {
      warn("{}: two textures of '{}' that become one are tiled differently, and both get the first's tiling",
           file_.source.path.filename(), source.GetName().C_Str());
    }
  }

  if (const Texture &mask = found[Use::Opacity]; mask && mask != found[Use::Color]) {
    Texture &made = cut_outs_[{found[Use::Color], mask}];
    made = made ? made : cut_out(found[Use::Color].get(), *mask);
    material.base_color_texture.texture = made;
  }
  if (found[Use::Roughness] || found[Use::Metal]) {
    Texture &made = finishes_[{found[Use::Roughness], found[Use::Metal]}];
    made = made ? made
                : combined(found[Use::Roughness].get(), found[Use::Metal].get(),
                           [](Texel rough, Texel metal) { return Texel{255, rough[1], metal[2], 255}; });
    material.metallic_roughness_texture.texture = made;
  }
}

dna::Material Materials::read_material(const aiMaterial &source)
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
  material.metallic = share(blender_version(scene_) ? number(AI_MATKEY_REFLECTIVITY, 0.0f)
                                                    : number(AI_MATKEY_METALLIC_FACTOR, 0.0f));
  // The GGX lobe as wide as a Blinn-Phong highlight of this exponent.
  const float from_exponent = std::pow(2.0f / (number(AI_MATKEY_SHININESS, 30.0f) + 2.0f), 0.25f);
  material.roughness = is_bare_mesh(file_.source.path)
                           ? material.roughness
                           : share(number(AI_MATKEY_ROUGHNESS_FACTOR, from_exponent));
  // Some exporters write 0 for opaque, or for glass. Nobody means a surface that cannot be seen.
  const float opacity = share(number(AI_MATKEY_OPACITY, 1.0f));
  material.alpha = opacity > 0.0f ? opacity : 1.0f;
  give_textures(material, source);

  const bool has_cutouts = !texture_name(source, aiTextureType_OPACITY).empty();
  material.alpha_mode =
      material.alpha < 1.0f || has_cutouts ? tracer::AlphaMode::Blend : tracer::AlphaMode::Opaque;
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
