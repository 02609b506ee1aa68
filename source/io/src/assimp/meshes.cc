#include "base/srgb.hh"

#include "parts.hh"
#include "y_up.hh"

namespace horopter::io::assimp {

namespace {

std::vector<float3> vectors_of(const aiVector3D *first, size_t count, bool has_z_up = false)
{
  const auto turned = [&](const aiVector3D &v) {
    return has_z_up ? float3(v.x, v.z, -v.y) : float3(v.x, v.y, v.z);
  };
  return {std::from_range, std::span(first, first != nullptr ? count : 0) | std::views::transform(turned)};
}

std::vector<dna::MorphTarget> targets_of(const aiMesh &source, const tracer::Mesh &mesh)
{
  const auto offsets = [&](const aiVector3D *moved, size_t count, const std::vector<float3> &rest) {
    std::vector<float3> all = vectors_of(moved, std::min(count, rest.size()));
    std::ranges::transform(all, rest, all.begin(), std::minus());
    return all;
  };
  std::vector<dna::MorphTarget> targets;
  for (const aiAnimMesh *target : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
    targets.push_back({offsets(target->mVertices, target->mNumVertices, mesh.positions),
                       offsets(target->mNormals, target->mNumVertices, mesh.normals)});
  }
  return targets;
}

std::vector<std::vector<dna::Influence>> influences_of(const aiMesh &source)
{
  std::vector<std::vector<dna::Influence>> sets;
  std::vector<size_t> used(source.mNumBones > 0 ? source.mNumVertices : 0);
  for (unsigned bone = 0; bone < source.mNumBones; bone++) {
    for (const aiVertexWeight &weight :
         std::span(source.mBones[bone]->mWeights, source.mBones[bone]->mNumWeights)) {
      const size_t place = used.at(weight.mVertexId)++;
      if (place / 4 == sets.size()) {
        sets.emplace_back(source.mNumVertices);
      }
      sets[place / 4][weight.mVertexId].joints[place % 4] = uint16_t(bone);
      sets[place / 4][weight.mVertexId].weights[place % 4] = weight.mWeight;
    }
  }
  return sets;
}

} // namespace

std::shared_ptr<const dna::MeshPart> read_mesh(const aiMesh &source, const Path &file)
{
  const std::string extension = lowercase_extension(file);
  tracer::Mesh mesh{.positions = vectors_of(source.mVertices, source.mNumVertices, is_bare_mesh(file)),
                    .normals = vectors_of(extension == ".stl" ? nullptr : source.mNormals,
                                          source.mNumVertices, is_bare_mesh(file))};
  for (unsigned i = 0; i < source.mNumVertices; i++) {
    if (source.HasTextureCoords(0)) {
      mesh.uvs[0].emplace_back(source.mTextureCoords[0][i].x, 1.0f - source.mTextureCoords[0][i].y);
    }
    // FBX files often carry vertex colours that are masks, which no material shows.
    if (source.HasVertexColors(0) && extension != ".fbx") {
      const aiColor4D &c = source.mColors[0][i];
      mesh.colors.emplace_back(srgb::decode(c.r), srgb::decode(c.g), srgb::decode(c.b), 1.0f);
    }
  }
  mesh.triangles.reserve(source.mNumFaces);
  for (const aiFace &face : std::span(source.mFaces, source.mNumFaces)) {
    if (face.mNumIndices == 3) {
      mesh.triangles.push_back({face.mIndices[0], face.mIndices[1], face.mIndices[2]});
    }
  }
  dna::MeshPart part{.targets = targets_of(source, mesh), .influences = influences_of(source)};
  return finish_part(std::move(mesh), std::move(part));
}

} // namespace horopter::io::assimp
