#pragma once

#include "gpu/pass.hh"
#include "scene/variants.hh"
#include "tracer/scene.hh"

#include <unordered_map>

namespace horopter::draw {

/// How surfaces are drawn. Silhouette is plain white, and Depth writes no colour.
enum class Style { Lit, Studio, Silhouette, Depth };

inline bool is_shaded(Style style)
{
  return style == Style::Lit || style == Style::Studio;
}

/// In the order that they are drawn.
enum class Opacity { Opaque, Cutout, Blended, Invisible };

Opacity opacity_of(const tracer::Material &material);
bool casts_shadow(const tracer::Material &material);

/// The textures of a scene's materials. Each is decoded and uploaded when a style first needs it.
class Materials {
public:
  /// Drops the textures that the scene no longer has.
  void update(const tracer::Scene &scene);
  /// Decodes and averages those that a style reads. Until then they count as absent.
  void survey(const tracer::Scene &scene, Style style);
  /// Uploads what is missing for a style, and returns the number of textures that that was.
  int prepare(const tracer::Scene &scene, Style style);

  /// Averaged over their textures.
  float3 mean_color(const tracer::Material &material) const;
  float3 mean_emission(const tracer::Material &material) const;
  /// The least that draws it, on a mesh with no colours of its own.
  Variant variant(const tracer::Material &material, Style style) const;
  /// For that variant, or one that does more.
  void bind(gpu::Pass &pass, const gpu::Program &program, const tracer::Material &material,
            Style style) const;

private:
  struct Stored {
    std::shared_ptr<const tracer::Texture> source;
    const tracer::Bitmap *bitmap = nullptr;
    /// Of the texels, from 0 to 1 as they are stored.
    float4 mean{1.0f};
    float4 deviation{0.0f};
    gpu::Texture texture;

    bool has_pixels() const { return bitmap != nullptr && !bitmap->pixels.empty(); }
  };
  struct Use {
    const char *name;
    Variant variant;
    const tracer::TextureSlot *slot;
    bool is_color;
    bool is_needed;
  };

  const Stored &stored(const tracer::TextureSlot &slot) const;
  std::array<Use, 4> textures_of(const tracer::Material &material, Style style) const;
  bool mirrors(const tracer::Material &material) const;
  bool has_varied_finish(const tracer::Material &material) const;

  std::unordered_map<const tracer::Texture *, Stored> textures_;
  /// Stands in where a variant reads a texture that the material lacks.
  gpu::Texture white_;
};

} // namespace horopter::draw
