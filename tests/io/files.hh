#pragma once

#include "base/files.hh"
#include "io/shot_file.hh"
#include "kernel/snapshot.hh"
#include "rna/json.hh"
#include "support/support.hh"

namespace horopter::io {

/// Writes a glTF file and its buffer. Accessor 0 is a triangle of (0, 0, 0), (1, 0, 0) and (0, 1, 0), and
/// `accessors` follow it, each as a type and its floats. `json` holds the other top-level keys.
inline Path write_gltf(const Path &path, const std::string &json,
                       std::vector<std::pair<std::string, std::vector<float>>> accessors = {})
{
  using rna::Json;
  accessors.insert(accessors.begin(), {"VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}});
  Json file = Json::parse(R"({"asset": {"version": "2.0"},)" + json + "}");
  std::string bytes;
  for (const auto &[type, values] : accessors) {
    const int width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    file.edit("accessors")
        .push(Json::Object{{"bufferView", 0},
                           {"byteOffset", int(bytes.size())},
                           {"componentType", 5126},
                           {"type", type},
                           {"count", int(values.size()) / width}});
    bytes.append(reinterpret_cast<const char *>(values.data()), values.size() * sizeof(float));
  }
  const Path buffer = Path(path).replace_extension(".bin");
  file.edit("bufferViews").push(Json::Object{{"buffer", 0}, {"byteLength", int(bytes.size())}});
  file.edit("buffers").push(
      Json::Object{{"uri", buffer.filename().string()}, {"byteLength", int(bytes.size())}});
  write_file(buffer, bytes);
  write_file(path, file.dump());
  return path;
}

inline const std::string triangle = R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],)";

inline dna::Shot imported(const Path &path, const std::string &clip = {})
{
  dna::Shot shot;
  add_source(shot, read_scene(path, clip));
  return shot;
}

/// Of every triangle, in world space.
inline std::vector<float3> corners(const dna::Shot &shot, double frame = 1.0)
{
  std::vector<float3> all;
  const kernel::Snapshot snapshot = kernel::Evaluator().evaluate(shot, frame);
  for (const tracer::Instance &instance : snapshot.scene->instances) {
    for (const uint32_t corner : std::views::join(instance.mesh->triangles)) {
      all.push_back(transform_point(instance.poses.front(), instance.mesh->positions[corner]));
    }
  }
  return all;
}

inline testing::AssertionResult near(const float3 &a, const float3 &b, float tolerance = 1e-5f)
{
  return length(a - b) <= tolerance ? testing::AssertionSuccess()
                                    : testing::AssertionFailure() << a << " is not " << b;
}

} // namespace horopter::io
