// What Assimp does not pass on from an FBX file, found in its bytes.

#include "base/log.hh"

#include <charconv>
#include <cstring>

#include "parts.hh"

namespace horopter::io::assimp {

namespace {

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

/// Whether the curve of a binary file with this id has one value throughout. A packed one is taken not to.
bool is_flat_curve(std::string_view bytes, std::string_view id)
{
  constexpr std::string_view key = "KeyValueFloatf";
  const size_t at = bytes.find(key, bytes.find(std::string("AnimationCurve").append(id)));
  // The count, the packing and the size come before the numbers.
  std::array<uint32_t, 3> head{};
  if (at == std::string_view::npos || bytes.size() - at < key.size() + sizeof(head)) {
    return false;
  }
  std::memcpy(head.data(), &bytes[at + key.size()], sizeof(head));
  const std::string_view values = bytes.substr(at + key.size() + sizeof(head), head[2]);
  return head[1] == 0 && values.starts_with(values.substr(std::min(values.size(), sizeof(float))));
}

} // namespace

bool fbx_has_zoom(const Path &file)
{
  // A binary connection is the curve's id, its node's id and the property, each after a tag. Blender gives
  // every lens a curve.
  constexpr size_t id_size = 9;
  constexpr size_t before_property = 2 * id_size + 5;
  const std::string bytes = read_file(file);
  for (const std::string_view property : {"d|FocalLength", "d|FieldOfView"}) {
    for (size_t at = bytes.find(property, 32); at != std::string::npos; at = bytes.find(property, at + 1)) {
      const std::string_view record = std::string_view(bytes).substr(at - before_property, before_property);
      const bool is_connection = record[0] == 'L' && record[id_size] == 'L';
      if (record.ends_with('"') || (is_connection && !is_flat_curve(bytes, record.substr(0, id_size)))) {
        return true;
      }
    }
  }
  return false;
}

std::optional<int> blender_version(const aiScene &scene)
{
  constexpr std::string_view start = "Blender (stable FBX IO) - ";
  aiString generator;
  if (scene.mMetaData == nullptr || !scene.mMetaData->Get("SourceAsset_Generator", generator) ||
      !std::string_view(generator.C_Str()).starts_with(start)) {
    return std::nullopt;
  }
  int version = 0;
  std::from_chars(generator.C_Str() + start.size(), generator.C_Str() + generator.length, version);
  return version;
}

bool fbx_has_blend_weights(const Path &file)
{
  constexpr std::string_view property = "DeformPercent";
  const std::string bytes = read_file(file);
  for (size_t at = bytes.find(property); at != std::string::npos; at = bytes.find(property, at + 1)) {
    const std::string_view record = std::string_view(bytes).substr(at + property.size(), 32);
    double weight = 0.0;
    if (record.starts_with(": ")) {
      std::from_chars(record.data() + 2, record.data() + record.size(), weight);
    }
    else if (record.starts_with('D') && record.size() > sizeof(weight)) {
      std::memcpy(&weight, &record[1], sizeof(weight));
    }
    if (weight != 0.0) {
      return true;
    }
  }
  return false;
}

float fbx_lens(const aiCamera &source, float sensor_width, const Path &file)
{
  // Maya gives only a focal length, and Assimp then takes the field of view from the file's template.
  constexpr float template_field = 25.115f;
  float lens = 0.5f * sensor_width / std::tan(source.mHorizontalFOV);
  if (std::abs(2.0f * degrees(source.mHorizontalFOV) - template_field) < 1e-3f) {
    const std::string bytes = read_file(file);
    const std::optional<double> focal_length = common_fbx_value(bytes, "FocalLength", 34.893);
    const std::optional<double> inches = common_fbx_value(bytes, "FilmWidth", 0.816);
    lens = float(focal_length.value_or(35.0) * (inches ? sensor_width / (*inches * 25.4) : 1.0));
    if (!focal_length) {
      warn("{}: the lens of '{}' cannot be read, and is taken as 35 mm", file.filename(),
           source.mName.C_Str());
    }
  }
  return std::fmin(std::fmax(lens, 0.01f), 1e5f);
}

} // namespace horopter::io::assimp
