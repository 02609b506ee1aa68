#include "stored.hh"

#include "base/log.hh"
#include "image/clip.hh"
#include "image/color.hh"

#include <bit>

namespace horopter::image {
namespace {

bool is_transposed(int orientation)
{
  return orientation >= 5;
}

template<typename T> Buffer<T> turn(const Buffer<T> &in, int orientation)
{
  if (orientation == 1) {
    return in;
  }
  // Which of the stored axes run backwards.
  const bool flip_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
  const bool flip_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const auto transpose = [&](int2 p) { return is_transposed(orientation) ? int2(p.y, p.x) : p; };
  Buffer<T> out(transpose(in.size()), in.channels());
  for_bands(out.window(), [&](int begin, int end) {
    for (int y = begin; y < end; y++) {
      for (int x = 0; x < out.size().x; x++) {
        const int2 p = transpose({x, y});
        std::copy_n(in.at(flip_x ? in.size().x - 1 - p.x : p.x, flip_y ? in.size().y - 1 - p.y : p.y),
                    in.channels(), out.at(x, y));
      }
    }
  });
  return out;
}

template<typename T> Buffer<T> without_gutter(const Buffer<T> &in, int gutter)
{
  if (gutter == 0) {
    return in;
  }
  const int2 eye((in.size().x - gutter) / 2, in.size().y);
  Buffer<T> out(int2(2 * eye.x, eye.y), in.channels());
  out.paste(in.moved_by({-gutter, 0}));
  out.paste(in.over({int2(0), eye}));
  return out;
}

HOROPTER_WIDE_VECTORS bool are_finite(const float *values, size_t count)
{
  constexpr uint32_t exponent = 0x7f800000;
  uint32_t largest = 0;
  for (size_t index = 0; index < count; index++) {
    largest = std::max(largest, std::bit_cast<uint32_t>(values[index]) & exponent);
  }
  return largest != exponent;
}

template<typename V> Views<V> gather(const Stored &stored, const std::string &name, const auto &convert)
{
  const Format format = upright(stored.header).format;
  const auto view = [&](const Samples &samples) {
    return std::visit([&](const auto &buffer) { return V(convert(buffer)); }, samples);
  };
  Views<V> result = stored.views.size() == 2
                        ? Views<V>(format, PerEye<V>{view(stored.views[0]), view(stored.views[1])})
                        : Views<V>(format, view(stored.views[0]));
  result.source = name;
  return result;
}

} // namespace

void require_sane_size(int2 size, const std::string &name)
{
  if (size.x < 1 || size.y < 1 || size.x > longest_side || size.y > longest_side ||
      int64_t(size.x) * size.y > most_pixels) {
    throw Error("{}: {}x{} pixels is outside the limits of 1 to {} on a side and {} million in all", name,
                size.x, size.y, longest_side, most_pixels / 1000000);
  }
}

void require_sane_samples(double count, const std::string &name)
{
  constexpr double most_samples = 8e9;
  if (count > most_samples) {
    throw Error("{}: its channels have {:.0f} million samples, and the limit is {:.0f} million", name,
                count / 1e6, most_samples / 1e6);
  }
}

bool make_finite(std::span<float> color)
{
  if (are_finite(color.data(), color.size())) {
    return false;
  }
  for (float &value : color) {
    value = std::isfinite(value) ? value : value == infinity ? 65504.0f : 0.0f;
  }
  return true;
}

void warn_of_bad_pixels(const std::string &name)
{
  warn("{}: has colours that are NaN or infinite, which are read as 0 and 65504", name);
}

void fail_as_damaged(const std::string &name, std::string_view detail)
{
  throw Error("{}: the file is cut off or damaged ({})", name, detail);
}

Header upright(Header header)
{
  header.format.size.x -= std::exchange(header.gutter, 0);
  if (is_transposed(std::exchange(header.orientation, 1))) {
    std::swap(header.format.size.x, header.format.size.y);
    header.format.pixel_aspect = 1.0f / header.format.pixel_aspect;
  }
  return header;
}

Frame to_frame(const Stored &stored, const std::string &color_space, const std::string &name)
{
  const auto tidy = [&](const auto &buffer) {
    return turn(without_gutter(buffer, stored.header.gutter), stored.header.orientation);
  };
  const auto is_bytes = [](const Samples &samples) { return std::holds_alternative<Bytes>(samples); };
  if (color_space.empty() && std::ranges::all_of(stored.views, is_bytes)) {
    return gather<Bytes>(stored, name,
                         [&](const Samples &samples) { return tidy(std::get<Bytes>(samples)); });
  }
  return gather<View>(stored, name, [&](const auto &buffer) {
    const bool is_float = std::is_same_v<decltype(buffer), const Pixels &>;
    const Pixels color =
        decode(tidy(buffer), is_float || color_space.empty() ? Values::Linear : Values::Encoded);
    return View{convert_color_space(color, color_space, "")};
  });
}

} // namespace horopter::image
