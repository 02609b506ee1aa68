#include "scene/depth_pyramid.hh"

#include "image/buffer.hh"

namespace horopter::draw {

DepthPyramid::DepthPyramid(const gpu::Texture &depth) : size_(depth.size())
{
  image::Pixels pixels(size_, 1);
  depth.download(pixels.samples().data(), 1);
  const float *finer = pixels.samples().data();
  for (int2 size = size_; levels_.empty() || size.x > 4 || size.y > 4; size = levels_.back().size) {
    const int2 half = (size + int2(1)) / 2;
    Level &level = levels_.emplace_back(half, std::vector<float>(size_t(half.x) * half.y));
    for (int y = 0; y < half.y; y++) {
      const float *above = finer + size_t(2 * y) * size.x;
      const float *below = finer + size_t(std::min(2 * y + 1, size.y - 1)) * size.x;
      float *out = &level.depths[size_t(y) * half.x];
      out[half.x - 1] = std::max(above[size.x - 1], below[size.x - 1]);
      for (int x = 0; x < size.x / 2; x++) {
        out[x] = std::max(std::max(above[2 * x], above[2 * x + 1]), std::max(below[2 * x], below[2 * x + 1]));
      }
    }
    finer = level.depths.data();
  }
}

bool DepthPyramid::hides(const Bounds &box, const Viewpoint &viewpoint) const
{
  const float4x4 &m = viewpoint.to_clip;
  const auto edge = [&](int axis) {
    return float4(m[axis][0], m[axis][1], m[axis][2], m[axis][3]) * box.size()[axis];
  };
  std::array<float4, 8> corners{float4(box.min - viewpoint.eye) * m};
  for (int axis = 0; axis < 3; axis++) {
    for (int corner = 0; corner < 1 << axis; corner++) {
      corners[corner + (1 << axis)] = corners[corner] + edge(axis);
    }
  }
  Bounds seen;
  for (const float4 &corner : corners) {
    if (corner.z < -corner.w) {
      return false;
    }
    seen.extendBy(xyz(corner) * (0.5f / corner.w) + float3(0.5f));
  }

  const auto pixel_of = [&](const float3 &place, float margin) {
    return int2(int(std::clamp(place.x * size_.x + margin, 0.0f, size_.x - 1.0f)),
                int(std::clamp(place.y * size_.y + margin, 0.0f, size_.y - 1.0f)));
  };
  const int2 first = pixel_of(seen.min, -0.1f);
  const int2 last = pixel_of(seen.max, 0.1f);
  // Blocks of which about a hundred cover the box.
  const int shift =
      std::clamp((int(std::bit_width(unsigned((last.x - first.x + 1) * (last.y - first.y + 1)))) - 6) / 2, 1,
                 int(levels_.size()));
  const Level &level = levels_[shift - 1];
  const float nearest = seen.min.z - 1e-6f;
  for (int y = first.y >> shift; y <= last.y >> shift; y++) {
    for (int x = first.x >> shift; x <= last.x >> shift; x++) {
      if (level.depths[size_t(y) * level.size.x + x] >= nearest) {
        return false;
      }
    }
  }
  return true;
}

} // namespace horopter::draw
