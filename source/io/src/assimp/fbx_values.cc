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

} // namespace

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
