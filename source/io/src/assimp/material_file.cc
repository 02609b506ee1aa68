#include "base/log.hh"
#include "base/text.hh"

#include <charconv>

#include "parts.hh"

namespace horopter::io::assimp {

namespace {

const std::map<std::string, std::string> blenders_keywords{
    {"map_ns", "map_Pr"}, {"map_refl", "map_Pm"}, {"refl", "map_Pm"}, {"map_bump", "norm"}};

const std::map<std::string, aiTextureType> texture_types{
    {"map_kd", aiTextureType_DIFFUSE},  {"map_ke", aiTextureType_EMISSIVE},
    {"map_d", aiTextureType_OPACITY},   {"norm", aiTextureType_NORMALS},
    {"map_kn", aiTextureType_NORMALS},  {"map_pr", aiTextureType_DIFFUSE_ROUGHNESS},
    {"map_pm", aiTextureType_METALNESS}};

/// Takes the option and its one to three numbers out of `arguments`.
void take_option(std::string &arguments, std::string_view option, aiVector2D &value)
{
  const size_t start = arguments.find(option);
  if (start == std::string::npos) {
    return;
  }
  size_t end = start + option.size() - 1;
  for (int axis = 0; axis < 3; axis++) {
    // The file's name is the last word, so a number has a space after it.
    const char *word = arguments.data() + std::min(arguments.find_first_not_of(' ', end), arguments.size());
    float number = 0.0f;
    const auto [after, error] = std::from_chars(word, arguments.data() + arguments.size(), number);
    if (error != std::errc() || *after != ' ' || !std::isfinite(number)) {
      break;
    }
    if (axis < 2) {
      (axis == 0 ? value.x : value.y) = number;
    }
    end = size_t(after - arguments.data());
  }
  if (end > start + option.size()) {
    arguments.erase(start, end - start);
  }
}

} // namespace

MaterialFile::MaterialFile(const Path &path)
{
  const std::string bytes = read_file(path);
  const std::string_view whole = without_byte_order_mark(bytes);
  const bool is_blenders = whole.starts_with("# Blender");
  std::string material;
  for (const auto piece : std::views::split(whole, '\n')) {
    const std::string_view line = trim(std::string_view(piece));
    std::string keyword(line.substr(0, line.find_first_of(" \t")));
    std::string arguments(line.substr(keyword.size()));
    if (const auto known = blenders_keywords.find(lowercase(keyword));
        known != blenders_keywords.end() && is_blenders) {
      keyword = known->second;
    }
    if (keyword == "newmtl") {
      material = trim(arguments);
    }
    else if (keyword == "map_refl" || keyword == "refl") {
      warn("{}: reflection textures are not supported, and are left out", path.filename());
    }
    else if (const auto type = texture_types.find(lowercase(keyword)); type != texture_types.end()) {
      std::ranges::replace(arguments, '\t', ' ');
      Tiling &tiling = tilings_.emplace(material, Tiling{type->second})->second;
      take_option(arguments, " -s ", tiling.transform.mScaling);
      take_option(arguments, " -o ", tiling.transform.mTranslation);
    }
    text_ += keyword + arguments + "\n";
  }
}

void MaterialFile::give_tilings(aiMaterial &material) const
{
  const auto [first, last] = tilings_.equal_range(material.GetName().C_Str());
  for (const auto &[name, tiling] : std::ranges::subrange(first, last)) {
    material.AddProperty(&tiling.transform, 1, AI_MATKEY_UVTRANSFORM(tiling.type, 0));
  }
}

} // namespace horopter::io::assimp
