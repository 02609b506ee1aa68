#include "shading/mipmap.hh"

#include "base/parallel.hh"
#include "base/srgb.hh"
#include "tracer/wrap.hh"

namespace horopter::tracer {

namespace {

/// Coarser levels would mix the separate islands of an atlas.
constexpr int smallest_side = 32;
constexpr int encoding_steps = 4096;

struct Curve {
  std::array<float, 256> to_linear;
  std::array<uint8_t, encoding_steps + 1> from_linear;

  explicit Curve(bool is_srgb)
  {
    for (int code = 0; code < 256; code++) {
      const float value = code / 255.0f;
      to_linear[code] = is_srgb ? srgb::decode(value) : value;
    }
    int code = 0;
    for (int step = 0; step <= encoding_steps; step++) {
      while (code < 255 && 2.0f * step > (to_linear[code] + to_linear[code + 1]) * encoding_steps) {
        code++;
      }
      from_linear[step] = uint8_t(code);
    }
  }
};

const Curve &curve_for(TexelUse use)
{
  static const Curve straight(false);
  static const Curve encoded(true);
  return use == TexelUse::Data ? straight : encoded;
}

TexelUse use_of(const Material &material, const TextureSlot Material::*slot)
{
  if (slot == &Material::base_color_texture) {
    return material.alpha_mode == AlphaMode::Opaque ? TexelUse::Color : TexelUse::CutOut;
  }
  const bool is_color = slot == &Material::emission_texture || slot == &Material::specular_color_texture ||
                        slot == &Material::sheen_color_texture;
  return is_color ? TexelUse::Color : TexelUse::Data;
}

struct Neighbours {
  int first;
  int second;
  float past_first;
};

Neighbours neighbours(float coordinate, int size, Wrap wrap)
{
  const float place = coordinate * size + 0.5f;
  const int second = int(place);
  const int before_start = wrap == Wrap::Repeat ? size - 1 : 0;
  return {second > 0 ? second - 1 : before_start, second < size ? second : size - 1 - before_start,
          place - second};
}

} // namespace

MipMap::MipMap(const Bitmap &bitmap, TexelUse use)
    : to_linear_(curve_for(use).to_linear.data()),
      levels_{{bitmap.size, bitmap.pixels.data()}},
      log2_side_(0.5f * std::log2(float(bitmap.pixels.size()))),
      uniform_(std::ranges::all_of(bitmap.pixels, [&](Texel texel) { return texel == bitmap.pixels[0]; })),
      opaque_(use != TexelUse::CutOut ||
              std::ranges::all_of(bitmap.pixels, [](Texel texel) { return texel[3] == 255; }))
{
  while (!uniform_ && std::min(levels_.back().size.x, levels_.back().size.y) >= 2 * smallest_side) {
    add_halving(use);
  }
}

void MipMap::add_halving(TexelUse use)
{
  const Level source = levels_.back();
  const int2 size = source.size / 2;
  const auto &from_linear = curve_for(use).from_linear;
  std::vector<Texel> &texels = halvings_.emplace_back(size_t(size.x) * size.y);
  for (int y = 0; y < size.y; y++) {
    const Texel *upper = source.texels + (int64_t(y) * source.size.y / size.y) * source.size.x;
    for (int x = 0; x < size.x; x++) {
      const Texel *corner = upper + 2 * x + (source.size.x & 1 && 2 * x >= size.x);
      float3 color(0.0f);
      float weights = 0.0f;
      int alpha = 0;
      for (const Texel texel : {corner[0], corner[1], corner[source.size.x], corner[source.size.x + 1]}) {
        const float weight = use == TexelUse::CutOut ? texel[3] + 0.01f : 1.0f;
        color += xyz(to_float4(decode(texel))) * weight;
        weights += weight;
        alpha += texel[3];
      }
      color = color * (encoding_steps / weights) + float3(0.5f);
      texels[size_t(y) * size.x + x] = {from_linear[int(color.x)], from_linear[int(color.y)],
                                        from_linear[int(color.z)], uint8_t((alpha + 2) / 4)};
    }
  }
  levels_.push_back({size, texels.data()});
}

inline Floats MipMap::decode(Texel texel) const
{
  return Floats{to_linear_[texel[0]], to_linear_[texel[1]], to_linear_[texel[2]], texel[3] * (1.0f / 255.0f)};
}

float4 MipMap::read(const TextureSlot &slot, float2 uv, float detail, bool nearest) const
{
  const Level &level = levels_[int(std::min(float(levels_.size() - 1), std::max(0.0f, detail + log2_side_)))];
  uv = slot.u_axis * uv.x + slot.v_axis * uv.y + slot.offset;
  uv = {wrapped(uv.x, slot.wrap_u), wrapped(uv.y, slot.wrap_v)};
  const auto texel = [&](int x, int y) { return decode(level.texels[size_t(y) * level.size.x + x]); };
  if (nearest) {
    return to_float4(texel(std::min(int(uv.x * level.size.x), level.size.x - 1),
                           std::min(int(uv.y * level.size.y), level.size.y - 1)));
  }
  const Neighbours x = neighbours(uv.x, level.size.x, slot.wrap_u);
  const Neighbours y = neighbours(uv.y, level.size.y, slot.wrap_v);
  return to_float4(mix(mix(texel(x.first, y.first), texel(x.second, y.first), x.past_first),
                       mix(texel(x.first, y.second), texel(x.second, y.second), x.past_first), y.past_first));
}

void MipMaps::update(const std::vector<Material> &materials)
{
  decltype(maps_) needed;
  std::vector<decltype(maps_)::iterator> missing;
  for (const Material &material : materials) {
    for (const auto slot : texture_slots) {
      const Key key{(material.*slot).texture, use_of(material, slot)};
      if (!key.first || needed.contains(key)) {
        continue;
      }
      const auto entry = needed.emplace(key, std::move(maps_[key])).first;
      if (!entry->second) {
        missing.push_back(entry);
      }
    }
  }
  maps_.swap(needed);
  parallel_for(int(missing.size()), [&](int index) {
    auto &[key, map] = *missing[index];
    if (const Bitmap &bitmap = key.first->bitmap(); !bitmap.pixels.empty()) {
      map = std::make_unique<MipMap>(bitmap, key.second);
    }
  });
}

const MipMap *MipMaps::find(const Material &material, const TextureSlot Material::*slot) const
{
  const auto found = maps_.find({(material.*slot).texture, use_of(material, slot)});
  return found == maps_.end() ? nullptr : found->second.get();
}

} // namespace horopter::tracer
