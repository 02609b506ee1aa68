#include "pairs.hh"

#include "base/files.hh"
#include "image/source.hh"
#include "support/support.hh"

#include <cstring>
#include <zlib.h>

namespace horopter::test {

namespace {

float lattice(int x, int y, int seed)
{
  uint32_t bits = uint32_t(x) * 0x9e3779b1U ^ uint32_t(y) * 0x85ebca6bU ^ uint32_t(seed) * 0xc2b2ae35U;
  bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU;
  return float((bits ^ (bits >> 13)) & 1023) / 1023.0f;
}

float blotches(float x, float y, int seed)
{
  const int i = int(std::floor(x));
  const int j = int(std::floor(y));
  const auto ease = [](float t) { return t * t * (3.0f - 2.0f * t); };
  return mix(mix(lattice(i, j, seed), lattice(i + 1, j, seed), ease(x - i)),
             mix(lattice(i, j + 1, seed), lattice(i + 1, j + 1, seed), ease(x - i)), ease(y - j));
}

} // namespace

image::Pixels BoxScene::parallax(float position) const
{
  image::Pixels result(size, 1);
  for (int y = 0; y < size.y; y++) {
    for (int x = 0; x < size.x; x++) {
      *result.at(x, y) = place.contains({int(std::floor(x + 0.5f - position * box)), y}) ? box : wall;
    }
  }
  return result;
}

image::Pixels BoxScene::color(float position) const
{
  const image::Pixels shifts = parallax(position);
  image::Pixels result(size, 4);
  for (int y = 0; y < size.y; y++) {
    for (int x = 0; x < size.x; x++) {
      const bool on_box = *shifts.at(x, y) != wall;
      const float along = x + 0.5f - position * *shifts.at(x, y);
      const float light = (on_box ? 0.5f : 0.1f) + 0.25f * blotches(along / 4.0f, y / 4.0f, on_box);
      float *pixel = result.at(x, y);
      for (int channel = 0; channel < 3; channel++) {
        pixel[channel] = light * (0.6f + 0.6f * blotches(along / 23.0f, y / 23.0f, 2 + channel));
      }
      pixel[3] = 1.0f;
    }
  }
  return result;
}

vision::Pair motorcycle()
{
  const image::Image pair = image::Source({shared_file("data/plates/motorcycle/motorcycle_%V.png")}).image(1);
  return {pair.eye(image::Eye::Left).color, pair.eye(image::Eye::Right).color};
}

image::Pixels motorcycle_parallax()
{
  // A zip archive whose one member ends with the rows of floats.
  std::string archive = read_file(shared_file("data/plates/motorcycle/motorcycle_disp.npz"));
  const auto field = [&](int offset) { return uint8_t(archive[offset]) | uint8_t(archive[offset + 1]) << 8; };
  const size_t start = 30 + field(26) + field(28);
  image::Pixels parallax(int2(741, 500), 1);
  std::vector<Bytef> member(parallax.samples().size_bytes() + 1024);
  z_stream stream{.next_in = reinterpret_cast<Bytef *>(&archive[start]),
                  .avail_in = uInt(archive.size() - start),
                  .next_out = member.data(),
                  .avail_out = uInt(member.size())};
  inflateInit2(&stream, -MAX_WBITS);
  EXPECT_EQ(inflate(&stream, Z_FINISH), Z_STREAM_END);
  inflateEnd(&stream);
  std::memcpy(parallax.samples().data(), stream.next_out - parallax.samples().size_bytes(),
              parallax.samples().size_bytes());
  for (float &disparity : parallax.samples()) {
    disparity = -disparity;
  }
  return parallax;
}

float mean_difference(const image::Pixels &a, const image::Pixels &b, int margin)
{
  double sum = 0.0;
  const int2 inner = a.size() - int2(2 * margin);
  for (int y = margin; y < margin + inner.y; y++) {
    for (int x = margin; x < margin + inner.x; x++) {
      for (int channel = 0; channel < 3; channel++) {
        sum += std::abs(a.at(x, y)[channel] - b.at(x, y)[channel]);
      }
    }
  }
  return float(sum / (3.0 * inner.x * inner.y));
}

float quantile(const image::Pixels &pixels, float share)
{
  std::vector<float> values(pixels.samples().begin(), pixels.samples().end());
  std::erase_if(values, [](float value) { return !std::isfinite(value); });
  std::ranges::sort(values);
  return values.at(size_t(share * float(values.size() - 1)));
}

} // namespace horopter::test
