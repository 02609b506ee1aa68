#include "base/srgb.hh"
#include "image/color.hh"
#include "pictures.hh"

namespace horopter::image {
namespace {

TEST(Rows, BytesAreTheNearestCodesOfAnyLight)
{
  constexpr int count = 100'000;
  Pixels light({count, 1}, 4);
  for (int x = 0; x < count; x++) {
    std::fill_n(light.at(x, 0), 4, srgb::decode(float(x) / (count - 1)));
  }
  std::ranges::copy(std::array{std::nanf(""), -infinity, -1.0f}, light.at(0, 0));
  std::ranges::copy(std::array{infinity, 2.0f}, light.at(count - 1, 0));
  const Bytes codes = to_bytes(light, light.size(), {}, 3);
  for (size_t index = 0; index < codes.sample_count(); index++) {
    const size_t x = index / 3;
    ASSERT_NEAR(codes.samples()[index], 255.0 * double(x) / (count - 1), 0.535) << x;
  }
}

} // namespace
} // namespace horopter::image
