#include "grey.hh"

#include "base/parallel.hh"
#include "image/vectors.hh"

namespace horopter::vision {

namespace {

/// No matcher needs a level smaller than this.
constexpr int smallest_extent = 400;

Pixels lightness(const Pixels &color)
{
  Pixels grey(color.size(), 1);
  parallel_for(color.size().y, [&](int y) {
    const float *source = color.row(y);
    float *target = grey.row(y);
    for (int x = 0, width = color.size().x; x < width; x++) {
      const float light = 0.3f * source[4 * x] + 0.5f * source[4 * x + 1] + 0.2f * source[4 * x + 2];
      // Lamps are capped so that they do not outweigh all else. NaN becomes black.
      target[x] = std::sqrt(light > 0.0f ? (light < 4.0f ? light : 4.0f) : 0.0f);
    }
  });
  return grey;
}

Pixels halved(const Pixels &grey)
{
  const int2 size = grey.size() / 2;
  Pixels half(size, 1);
  parallel_for(size.y, [&](int y) {
    const float *upper = grey.row(2 * y);
    const float *lower = grey.row(2 * y + 1);
    float *target = half.row(y);
    for (int x = 0; x < size.x; x++) {
      target[x] = 0.25f * (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]);
    }
  });
  return half;
}

using image::load_quad;
using image::Quad;
using image::store_quad;

float total(Quad quad)
{
  return (quad[0] + quad[1]) + (quad[2] + quad[3]);
}

/// Clears what lies past the patch in the vector at column `x`. Buffers may be read a little beyond their
/// end.
Quad inside(Quad quad, int x)
{
  return Quad{0.0f, 1.0f, 2.0f, 3.0f} < float(Patch::side - x) ? quad : Quad{};
}

} // namespace

GreyPyramid::GreyPyramid(const Pair &pair) : levels_{{lightness(pair.left), lightness(pair.right)}}
{
  for (int2 size = pair.left.size();
       std::max(size.x, size.y) > smallest_extent && std::min(size.x, size.y) >= 4 * Patch::side; size /= 2) {
    levels_.push_back({halved(levels_.back().left), halved(levels_.back().right)});
  }
}

int GreyPyramid::level_within(int extent) const
{
  int level = 0;
  while (level + 1 < int(levels_.size()) &&
         std::max(levels_[level].left.size().x, levels_[level].left.size().y) > extent) {
    level++;
  }
  return level;
}

bool GreyPyramid::can_search(int level) const
{
  constexpr int widest = 2048;
  const int2 size = levels_[level].left.size();
  return Patch::fits(size / 2, size) && size.x <= widest;
}

Patch::Patch(const Pixels &grey, int2 center) : center_(center)
{
  const int width = grey.size().x;
  const float *corner = grey.at(center.x - radius, center.y - radius);
  Quad sum{}, sum_x{}, sum_y{};
  for (int y = 0; y < side; y++) {
    for (int x = 0; x < stride; x += 4) {
      const float *pixel = corner + y * width + x;
      sum += inside(load_quad(pixel), x);
      sum_x += inside(load_quad(pixel + 1) - load_quad(pixel - 1), x);
      sum_y += inside(load_quad(pixel + width) - load_quad(pixel - width), x);
    }
  }
  // An even slope looks the same wherever it is, once offsets are ignored, so it is no detail.
  const float3 mean = float3(total(sum), total(sum_x), total(sum_y)) / float(count);
  Quad squares{}, xx{}, xy{}, yy{};
  for (int y = 0; y < side; y++) {
    for (int x = 0; x < stride; x += 4) {
      const float *pixel = corner + y * width + x;
      const Quad value = inside(load_quad(pixel) - mean.x, x);
      const Quad along_x = inside(0.5f * (load_quad(pixel + 1) - load_quad(pixel - 1) - mean.y), x);
      const Quad along_y = inside(0.5f * (load_quad(pixel + width) - load_quad(pixel - width) - mean.z), x);
      store_quad(&values_[y * stride + x], value);
      store_quad(&along_x_[y * stride + x], along_x);
      store_quad(&along_y_[y * stride + x], along_y);
      squares += value * value;
      xx += along_x * along_x;
      xy += along_x * along_y;
      yy += along_y * along_y;
    }
  }
  xx_ = total(xx);
  xy_ = total(xy);
  yy_ = total(yy);
  length_ = std::sqrt(total(squares));
  const float scale = 1.0f / std::max(length_, 1e-9f);
  for (float &value : values_) {
    value *= scale;
  }
}

float Patch::corner_detail() const
{
  return (0.5f * (xx_ + yy_) - std::hypot(0.5f * (xx_ - yy_), xy_)) / count;
}

float Patch::refine(const Pixels &other, float2 &shift, bool vertically) const
{
  const int width = other.size().x;
  float correlation = 0.0f;
  for (int round = 0; round < 6; round++) {
    const float2 position = float2(center_) + shift;
    const int2 whole(int(std::floor(position.x)), int(std::floor(position.y)));
    if (!fits(whole, other.size())) {
      return 0.0f;
    }
    const float2 t = position - float2(whole);
    const float *corner = other.at(whole.x - radius, whole.y - radius);
    // Any value near the mean keeps the sums of squares exact.
    const float level = *other.at(whole.x, whole.y);
    Quad sum{}, squares{}, product{}, seen_x{}, seen_y{}, own_x{}, own_y{};
    for (int y = 0; y < side; y++) {
      for (int x = 0; x < stride; x += 4) {
        const float *pixel = corner + y * width + x;
        const Quad upper = mix(load_quad(pixel), load_quad(pixel + 1), t.x);
        const Quad lower = mix(load_quad(pixel + width), load_quad(pixel + width + 1), t.x);
        const Quad seen = inside(mix(upper, lower, t.y) - level, x);
        const Quad own = load_quad(&values_[y * stride + x]);
        const Quad along_x = load_quad(&along_x_[y * stride + x]);
        const Quad along_y = load_quad(&along_y_[y * stride + x]);
        sum += seen;
        squares += seen * seen;
        product += seen * own;
        seen_x += seen * along_x;
        seen_y += seen * along_y;
        own_x += own * along_x;
        own_y += own * along_y;
      }
    }
    const float length = std::sqrt(std::max(total(squares) - square(total(sum)) / count, 1e-12f));
    correlation = total(product) / length;
    const float2 pull =
        (float2(total(own_x), total(own_y)) - float2(total(seen_x), total(seen_y)) / length) * length_;
    float2 step(pull.x / std::max(xx_, 1e-9f), 0.0f);
    if (vertically) {
      step = float2(yy_ * pull.x - xy_ * pull.y, xx_ * pull.y - xy_ * pull.x) /
             std::max(xx_ * yy_ - xy_ * xy_, 1e-18f);
    }
    // Central differences understate sharp gradients, so a full step would overshoot.
    step *= 0.75f;
    shift += float2(std::clamp(step.x, -1.0f, 1.0f), std::clamp(step.y, -1.0f, 1.0f));
    if (step.length2() < square(vertically ? 0.01f : 0.08f)) {
      break;
    }
  }
  return correlation;
}

} // namespace horopter::vision
