#include "scene/materials.hh"

#include "base/parallel.hh"
#include "base/srgb.hh"
#include "gpu/context.hh"
#include "image/vectors.hh"

#include <cstring>
#include <set>

namespace horopter::draw {

namespace {

using image::Quad;
using tracer::Bitmap;
using tracer::Material;
using tracer::TextureSlot;

/// Four texels, or one channel of each.
using Texels = uint32_t __attribute__((vector_size(16)));
using Channels = int __attribute__((vector_size(16)));

/// The even and the odd ones of eight texels in a row. Past its end, the last one stands in.
std::array<Texels, 2> pairs_at(const Bitmap &texture, int x, int y)
{
  const auto *row = &texture.pixels[size_t(std::min(y, texture.size.y - 1)) * texture.size.x];
  std::array<Texels, 2> run{};
  if (x + 8 <= texture.size.x) {
    std::memcpy(run.data(), row + x, sizeof(run));
  }
  else {
    for (int lane = 0; lane < 8; lane++) {
      run[lane / 4][lane % 4] = std::bit_cast<uint32_t>(row[std::min(x + lane, texture.size.x - 1)]);
    }
  }
  return {__builtin_shufflevector(run[0], run[1], 0, 2, 4, 6),
          __builtin_shufflevector(run[0], run[1], 1, 3, 5, 7)};
}

/// Colours are averaged as squares, which is close to linear light and far quicker than the sRGB curve.
Texels mean_of(const std::array<Texels, 2> &above, const std::array<Texels, 2> &below, bool is_color)
{
  Texels result{};
#pragma GCC unroll 4
  for (int shift = 0; shift < 32; shift += 8) {
    const auto channel = [&](Texels texels) {
      return __builtin_convertvector(Channels(texels >> shift & 255), Quad);
    };
    const Quad a = channel(above[0]), b = channel(above[1]), c = channel(below[0]), d = channel(below[1]);
    Quad mean = 0.25f * (a + b + c + d);
    if (is_color && shift < 24) {
      const Quad squares = 0.25f * (a * a + b * b + c * c + d * d);
      mean = Quad{std::sqrt(squares[0]), std::sqrt(squares[1]), std::sqrt(squares[2]), std::sqrt(squares[3])};
    }
    // Adding 2^23 rounds to even, and leaves the whole number in the lowest bits.
    result |= (Texels(mean + 0x1p23f) & 255) << shift;
  }
  return result;
}

Bitmap halved(const Bitmap &source, bool is_color)
{
  Bitmap half{{std::max(source.size.x / 2, 1), std::max(source.size.y / 2, 1)}};
  const size_t count = size_t(half.size.x) * half.size.y;
  // Each row's last four may run over its end.
  half.pixels.resize(count + 3);
  for (int y = 0; y < half.size.y; y++) {
    for (int x = 0; x < half.size.x; x += 4) {
      const Texels mean =
          mean_of(pairs_at(source, 2 * x, 2 * y), pairs_at(source, 2 * x, 2 * y + 1), is_color);
      std::memcpy(&half.pixels[size_t(y) * half.size.x + x], &mean, sizeof(mean));
    }
  }
  half.pixels.resize(count);
  return half;
}

std::vector<Bitmap> smaller_levels(const Bitmap &source, bool is_color)
{
  std::vector<Bitmap> levels;
  for (int level = 1; level < gpu::all_levels(source.size); level++) {
    levels.push_back(halved(levels.empty() ? source : levels.back(), is_color));
  }
  return levels;
}

gpu::Texture upload(const Bitmap &source, const std::vector<Bitmap> &smaller)
{
  const auto level_of = [&](int level) -> const Bitmap & { return level == 0 ? source : smaller[level - 1]; };
  int first = 0;
  while (std::max(level_of(first).size.x, level_of(first).size.y) > gpu::largest_side()) {
    first++;
  }
  gpu::Texture texture({.size = level_of(first).size, .levels = int(smaller.size()) + 1 - first});
  for (int level = 0; level < texture.shape().levels; level++) {
    texture.upload(level_of(first + level).pixels.data(), 4, level);
  }
  return texture;
}

/// The mean and the standard deviation, from a few thousand texels.
std::pair<float4, float4> spread_of(const Bitmap &texture)
{
  const size_t stride = texture.pixels.size() / 4096 | 1;
  float4 sum(0.0f);
  float4 squares(0.0f);
  float count = 0.0f;
  for (size_t index = 0; index < texture.pixels.size(); index += stride, count++) {
    const auto &texel = texture.pixels[index];
    const float4 value = float4(texel[0], texel[1], texel[2], texel[3]) / 255.0f;
    sum += value;
    squares += value * value;
  }
  const float4 mean = sum / count;
  float4 deviation = squares / count - mean * mean;
  for (int channel = 0; channel < 4; channel++) {
    deviation[channel] = std::sqrt(std::max(deviation[channel], 0.0f));
  }
  return {mean, deviation};
}

std::array<const TextureSlot *, 5> slots_of(const Material &material)
{
  return {&material.base_color_texture, &material.metallic_roughness_texture, &material.normal_texture,
          &material.emission_texture, &material.transmission_texture};
}

bool reads(const Material &material, const TextureSlot &slot, Style style)
{
  if (&slot == &material.base_color_texture) {
    return is_shaded(style) || material.alpha_mode != tracer::AlphaMode::Opaque;
  }
  return style == Style::Lit || (style == Style::Studio && &slot == &material.transmission_texture);
}

float4x4 place_of(const TextureSlot &slot)
{
  float4x4 place(0.0f);
  for (int axis = 0; axis < 2; axis++) {
    place[axis][2 * slot.uv_set] = slot.u_axis[axis];
    place[axis][2 * slot.uv_set + 1] = slot.v_axis[axis];
    place[2][axis] = slot.offset[axis];
  }
  return place;
}

gpu::Sampling sampling_of(const TextureSlot &slot)
{
  static constexpr std::array wraps{gpu::Wrap::Repeat, gpu::Wrap::Clamp, gpu::Wrap::Mirror};
  return {slot.nearest ? gpu::Filter::Nearest : gpu::Filter::Mipmapped, wraps[int(slot.wrap_u)],
          wraps[int(slot.wrap_v)]};
}

float3 decoded(const float4 &color)
{
  return {srgb::decode(color.x), srgb::decode(color.y), srgb::decode(color.z)};
}

bool is_lit(const Material &material, Style style)
{
  return style == Style::Lit && material.surface == tracer::SurfaceType::Principled;
}

/// A shadow map has no half-shadow, so what is blended counts where it is more there than not.
bool is_cut_out(const Material &material, Style style)
{
  return material.alpha_mode == tracer::AlphaMode::Mask ||
         (material.alpha_mode == tracer::AlphaMode::Blend && style == Style::Depth);
}

} // namespace

Opacity opacity_of(const Material &material)
{
  if (material.surface == tracer::SurfaceType::None) {
    return Opacity::Invisible;
  }
  if (material.alpha_mode == tracer::AlphaMode::Blend || material.transmission > 0.0f) {
    return Opacity::Blended;
  }
  return material.alpha_mode == tracer::AlphaMode::Mask ? Opacity::Cutout : Opacity::Opaque;
}

bool casts_shadow(const Material &material)
{
  return material.surface != tracer::SurfaceType::None && material.transmission < 0.5f;
}

void Materials::update(const tracer::Scene &scene)
{
  auto previous = std::exchange(textures_, {});
  for (const Material &material : scene.materials) {
    for (const TextureSlot *slot : slots_of(material)) {
      if (auto kept = previous.extract(slot->texture.get())) {
        textures_.insert(std::move(kept));
      }
      else if (*slot) {
        textures_.try_emplace(slot->texture.get(), slot->texture);
      }
    }
  }
}

void Materials::survey(const tracer::Scene &scene, Style style)
{
  std::set<Stored *> wanted;
  for (const Material &material : scene.materials) {
    for (const TextureSlot *slot : slots_of(material)) {
      if (*slot && reads(material, *slot, style) && !textures_.at(slot->texture.get()).bitmap) {
        wanted.insert(&textures_.at(slot->texture.get()));
      }
    }
  }
  const std::vector<Stored *> missing(std::from_range, wanted);
  parallel_for(int(missing.size()), [&](int index) {
    Stored &texture = *missing[index];
    texture.bitmap = &texture.source->bitmap();
    if (texture.has_pixels()) {
      std::tie(texture.mean, texture.deviation) = spread_of(*texture.bitmap);
    }
  });
}

int Materials::prepare(const tracer::Scene &scene, Style style)
{
  if (!white_) {
    // Shaped like other textures, or a software renderer would compile a shader again for it.
    const Bitmap white{int2(2), std::vector(4, std::array<uint8_t, 4>{255, 255, 255, 255})};
    white_ = upload(white, smaller_levels(white, false));
  }
  std::map<Stored *, bool> wanted;
  for (const Material &material : scene.materials) {
    for (const Use &use : textures_of(material, style)) {
      if (use.is_needed && !stored(*use.slot).texture) {
        wanted.emplace(&textures_.at(use.slot->texture.get()), use.is_color);
      }
    }
  }
  const std::vector<std::pair<Stored *, bool>> missing(wanted.begin(), wanted.end());
  // A few at a time, so that their levels use the same memory again.
  for (const auto batch : std::views::chunk(missing, 2 * thread_count())) {
    std::vector<std::vector<Bitmap>> levels(batch.size());
    parallel_for(int(batch.size()), [&](int index) {
      levels[index] = smaller_levels(*batch[index].first->bitmap, batch[index].second);
    });
    for (int index = 0; index < int(batch.size()); index++) {
      batch[index].first->texture = upload(*batch[index].first->bitmap, levels[index]);
    }
  }
  return int(missing.size());
}

const Materials::Stored &Materials::stored(const TextureSlot &slot) const
{
  static const Stored plain;
  return slot ? textures_.at(slot.texture.get()) : plain;
}

/// Many such textures are all but even, and their mean does as well.
bool Materials::has_varied_finish(const Material &material) const
{
  const Stored &finish = stored(material.metallic_roughness_texture);
  const float roughness = material.roughness * finish.mean.y;
  const float roughness_spread = material.roughness * finish.deviation.y;
  // Roughness shows less the rougher a surface is.
  return material.metallic * finish.deviation.z > 0.05f ||
         roughness_spread > 0.02f + 0.3f * square(roughness);
}

bool Materials::mirrors(const Material &material) const
{
  const float4 &finish = stored(material.metallic_roughness_texture).mean;
  return has_varied_finish(material) || material.roughness * finish.y < 0.5f ||
         material.metallic * finish.z > 0.2f;
}

std::array<Materials::Use, 4> Materials::textures_of(const Material &material, Style style) const
{
  const auto use = [this](const char *name, Variant variant, const TextureSlot &slot, bool is_color,
                          bool shows) {
    return Use{name, variant, &slot, is_color, shows && stored(slot).has_pixels()};
  };
  const bool lit = is_lit(material, style);
  return {use("base_map", does::base_map, material.base_color_texture, true,
              style == Style::Lit || material.alpha_mode != tracer::AlphaMode::Opaque),
          use("finish_map", does::finish_map, material.metallic_roughness_texture, false,
              lit && has_varied_finish(material)),
          use("normal_map", does::normal_map, material.normal_texture, false, lit),
          use("emission_map", does::emission_map, material.emission_texture, true,
              lit && max_component(material.emission) > 0.0f)};
}

float3 Materials::mean_color(const Material &material) const
{
  return material.base_color * decoded(stored(material.base_color_texture).mean);
}

float3 Materials::mean_emission(const Material &material) const
{
  if (!is_lit(material, Style::Lit) || max_component(material.emission) <= 0.0f) {
    return float3(0.0f);
  }
  return material.emission * material.emission_strength * decoded(stored(material.emission_texture).mean);
}

Variant Materials::variant(const Material &material, Style style) const
{
  const bool lit = is_lit(material, style);
  const bool blends = material.alpha_mode == tracer::AlphaMode::Blend ||
                      (style == Style::Studio && material.transmission > 0.0f);
  Variant variant = lit                      ? does::lit
                    : style == Style::Studio ? does::studio
                    : style == Style::Depth  ? does::depth
                                             : 0;
  variant |= is_cut_out(material, style) ? does::cutout : 0;
  variant |= is_shaded(style) && blends ? does::blend : 0;
  variant |= lit && mirrors(material) ? does::mirror : 0;
  for (const Use &use : textures_of(material, style)) {
    variant |= use.is_needed ? use.variant : 0;
  }
  return variant;
}

void Materials::bind(gpu::Pass &pass, const gpu::Program &program, const Material &material,
                     Style style) const
{
  for (const Use &use : textures_of(material, style)) {
    pass.bind(use.name, use.is_needed ? stored(*use.slot).texture : white_, sampling_of(*use.slot));
    program.set(std::string(use.name) + "_place", place_of(*use.slot));
  }
  const bool lit = is_lit(material, style);
  const float transmission = material.transmission * stored(material.transmission_texture).mean.x;
  float3 color = material.base_color;
  float alpha = material.alpha;
  if (style == Style::Studio) {
    color = mean_color(material);
    alpha *= 1.0f - 0.6f * transmission;
  }
  program.set("base_color", float4(color.x, color.y, color.z, alpha));
  program.set("alpha_cutoff", !is_cut_out(material, style)                     ? -1.0f
                              : material.alpha_mode == tracer::AlphaMode::Mask ? material.alpha_cutoff
                                                                               : 0.5f);
  program.set("emission", lit ? material.emission * material.emission_strength : float3(0.0f));
  if (!lit) {
    return;
  }
  const float4 finish =
      has_varied_finish(material) ? float4(1.0f) : stored(material.metallic_roughness_texture).mean;
  program.set("finish", float4(material.metallic * finish.z, material.roughness * finish.y, transmission,
                               stored(material.normal_texture).has_pixels() ? material.normal_scale : 0.0f));
  program.set("mirrors", float(mirrors(material)));
  const float3 head_on =
      material.specular_color * (material.specular * square((material.ior - 1.0f) / (material.ior + 1.0f)));
  program.set("reflectance", float4(head_on.x, head_on.y, head_on.z, material.specular));
}

} // namespace horopter::draw
