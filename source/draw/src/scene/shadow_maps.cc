#include "scene/shadow_maps.hh"

namespace horopter::draw {

int64_t ShadowMaps::update(const StoredScene &scene, Shaders &shaders,
                           const std::vector<std::optional<Viewpoint>> &views,
                           std::span<const Bounds> changes)
{
  if (views.size() != views_.size()) {
    texture_ = {};
    views_.assign(views.size(), std::nullopt);
  }
  int64_t drawn = 0;
  for (size_t layer = 0; layer < views.size(); layer++) {
    const std::optional<Viewpoint> old = std::exchange(views_[layer], views[layer]);
    if (!views[layer]) {
      continue;
    }
    texture_.reshape({.format = gpu::Format::Depth,
                      .size = int2(side_),
                      .dimensions = gpu::Dimensions::Layers,
                      .depth = int(views.size())});
    const bool same_view = old && old->eye == views[layer]->eye && old->to_clip == views[layer]->to_clip;
    const Imath::Box2i texels = same_view ? texels_under(*old, changes) : Imath::Box2i(int2(0), int2(side_));
    if (texels.hasVolume()) {
      draw(scene, shaders, int(layer), texels);
      drawn += int64_t(texels.size().x) * texels.size().y;
    }
  }
  return drawn;
}

Imath::Box2i ShadowMaps::texels_under(const Viewpoint &view, std::span<const Bounds> boxes) const
{
  const Frustum frustum(view);
  Imath::Box2i texels;
  for (const Bounds &box : boxes) {
    for (int corner = 0; corner < 8 && frustum.overlap(box) != Frustum::Overlap::None; corner++) {
      const float3 point((corner & 1) != 0 ? box.max.x : box.min.x, (corner & 2) != 0 ? box.max.y : box.min.y,
                         (corner & 4) != 0 ? box.max.z : box.min.z);
      const float4 clip = float4(point - view.eye) * view.to_clip;
      if (clip.w <= 0.0f) {
        return {int2(0), int2(side_)};
      }
      for (const float margin : {-1.0f, 2.0f}) {
        const auto texel = [&](float value) {
          return int(std::clamp((value / clip.w + 1.0f) * 0.5f * side_ + margin, 0.0f, float(side_)));
        };
        texels.extendBy(int2(texel(clip.x), texel(clip.y)));
      }
    }
  }
  return texels;
}

void ShadowMaps::draw(const StoredScene &scene, Shaders &shaders, int layer, const Imath::Box2i &texels) const
{
  const Viewpoints whole{*views_[layer]};
  Viewpoints cropped = whole;
  const float2 middle = float2(texels.min + texels.max) / float(side_) - float2(1.0f);
  const float2 zoom = float2(side_) / float2(texels.size());
  cropped[0].to_clip *= float4x4().setTranslation(float3(-middle.x, -middle.y, 0.0f)) *
                        float4x4().setScale(float3(zoom.x, zoom.y, 1.0f));
  const DrawList list(scene, {&cropped, 1}, {[&](const tracer::Instance &instance) {
                        return casts_shadow(scene.scene().materials[instance.material]);
                      }});

  gpu::Pass pass(gpu::Target{.depth = &texture_, .layer = layer});
  pass.set_scissor(texels.min, texels.size());
  pass.clear_depth();
  const Look look{.style = Style::Depth,
                  .state = {.depth = gpu::DepthTest::ReadAndWrite, .slope_offset = 1.0f}};
  list.draw(pass, shaders, whole, look, Opacity::Opaque, Opacity::Blended);
}

} // namespace horopter::draw
