#pragma once

#include "sampling/lanes.hh"
#include "tracer/scene.hh"

#include <map>

namespace horopter::tracer {

/// A cut-out's hidden texels must not tint those that show.
enum class TexelUse { Data, Color, CutOut };

/// A texture and its halvings, averaged in linear light and kept at eight bits.
class MipMap {
public:
  /// The bitmap must outlive it.
  MipMap(const Bitmap &bitmap, TexelUse use);

  /// Bilinear, or the nearest texel. `detail` is log2 of the footprint's width in texture coordinates.
  float4 read(const TextureSlot &slot, float2 uv, float detail, bool nearest) const;

  bool is_uniform() const { return uniform_; }
  bool is_opaque() const { return opaque_; }

private:
  using Texel = std::array<uint8_t, 4>;
  struct Level {
    int2 size;
    const Texel *texels;
  };

  Floats decode(Texel texel) const;
  void add_halving(TexelUse use);

  const float *to_linear_;
  std::vector<std::vector<Texel>> halvings_;
  std::vector<Level> levels_;
  float log2_side_;
  bool uniform_;
  bool opaque_;
};

/// Keeps each texture's halvings from frame to frame.
class MipMaps {
public:
  /// Builds what these materials need, and drops the rest.
  void update(const std::vector<Material> &materials);
  const MipMap *find(const Material &material, const TextureSlot Material::*slot) const;

private:
  using Key = std::pair<std::shared_ptr<const Texture>, TexelUse>;
  std::map<Key, std::unique_ptr<MipMap>> maps_;
};

} // namespace horopter::tracer
