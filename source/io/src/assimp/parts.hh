#pragma once

#include "base/files.hh"
#include "io/scene_file.hh"

#include <assimp/scene.h>

// The pieces of an FBX, OBJ, PLY or STL file that its nodes refer to.

namespace horopter::io::assimp {

/// These come from scanners and CAD, which have Z up, and have no materials.
inline bool is_bare_mesh(const Path &file)
{
  return lowercase_extension(file) == ".stl" || lowercase_extension(file) == ".ply";
}

/// An FBX, OBJ, PLY or STL file as Assimp can take it, or nothing if it can take it as it is. Throws if it is
/// cut off, or warns if it only seems to be.
std::optional<std::string> mended_mesh_file(const Path &path);

std::shared_ptr<const dna::MeshPart> read_mesh(const aiMesh &source, const Path &file);

/// The focal length on a sensor of this width.
float fbx_lens(const aiCamera &source, float sensor_width, const Path &file);

/// Whether any blend shape has a weight other than zero before it is animated.
bool fbx_has_blend_weights(const Path &file);

/// Whether the lens of any camera has keyframes that may differ.
bool fbx_has_zoom(const Path &file);

/// The major version of the Blender that wrote an FBX file, if one did.
std::optional<int> blender_version(const aiScene &scene);

/// An MTL file, for what Assimp misses in it.
class MaterialFile {
public:
  explicit MaterialFile(const Path &path);

  /// With Blender's textures under the keywords that Assimp knows them by.
  const std::string &text() const { return text_; }
  /// The scales and offsets of its textures, which Assimp skips.
  void give_tilings(aiMaterial &material) const;

private:
  struct Tiling {
    aiTextureType type;
    aiUVTransform transform = {};
  };

  std::string text_;
  std::multimap<std::string, Tiling> tilings_;
};

class Materials {
public:
  Materials(SceneFile &file, const aiScene &scene) : file_(file), scene_(scene) {}

  /// They may run side by side, and must have run before name_for().
  std::vector<std::function<void()>> texture_jobs();
  /// Adds the mesh's material to the file, unless it is there.
  const std::string &name_for(const aiMesh &mesh);

private:
  using Texture = std::shared_ptr<const tracer::Texture>;

  Texture read_texture(const std::string &name) const;
  void give_textures(dna::Material &material, const aiMaterial &source);
  dna::Material read_material(const aiMaterial &source);

  SceneFile &file_;
  const aiScene &scene_;
  std::map<std::string, Texture> textures_;
  /// What was made of a colour and an opacity, and of a roughness and a metal texture.
  std::map<std::pair<Texture, Texture>, Texture> cut_outs_, finishes_;
  std::map<unsigned, std::string> material_names_;
};

} // namespace horopter::io::assimp
