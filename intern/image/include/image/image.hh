#pragma once

#include "base/error.hh"
#include "image/buffer.hh"
#include "optics/camera.hh"
#include "optics/eye.hh"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>

namespace horopter::image {

using optics::both_eyes;
using optics::Eye;
using optics::PerEye;

/// How a picture maps to directions.
struct Lens {
  optics::CameraType type = optics::CameraType::Perspective;
  /// Degrees across a perspective picture. Files do not record it.
  float field_of_view = 90.0f;
  /// Only the angle, tilt, longitude and latitude count.
  optics::DomeSettings dome;
  /// Drawn through a projector's warp mesh, without which its directions are not known. The type is then
  /// perspective.
  bool is_warped = false;

  bool operator==(const Lens &) const = default;
};

Lens lens_of(const optics::Camera &camera, const optics::Raster &raster);

/// What the eyes and passes of an image have in common.
struct Format {
  /// Of one eye's display window. Data windows count from its top-left corner.
  int2 size{0};
  /// A pixel's width over its height.
  float pixel_aspect = 1.0f;
  Lens lens;
  /// Where OpenEXR puts the display window; kept only to be written back.
  int2 origin{0};

  Rect window() const { return {int2(0), size}; }
  bool operator==(const Format &) const = default;
};

/// Left or Right alone is half of a pair, and knows which half.
enum class Eyes { Mono, Left, Right, Both };

/// An eye is wanted that a picture does not hold.
class MissingEye : public Error {
public:
  using Error::Error;
};

/// Throws a MissingEye that names `source` and says that it lacks `eye`.
[[noreturn]] void fail_for_lack_of(Eye eye, Eyes eyes, const std::string &source);

/// One view, or one for each eye.
template<typename View> class Views {
public:
  Format format;
  /// What errors call it: usually its file.
  std::string source;

  Views() = default;
  /// Mono, or with `eye` half of a pair.
  Views(const Format &shared, View view, std::optional<Eye> eye = std::nullopt)
      : format(shared),
        eyes_(!eye                ? Eyes::Mono
              : *eye == Eye::Left ? Eyes::Left
                                  : Eyes::Right),
        views_{std::move(view), {}}
  {
  }
  Views(const Format &shared, PerEye<View> pair)
      : format(shared), eyes_(Eyes::Both), views_{std::move(pair.left), std::move(pair.right)}
  {
  }

  int2 size() const { return format.size; }
  Eyes eyes() const { return eyes_; }
  bool is_stereo() const { return eyes_ == Eyes::Both; }
  bool has(Eye eye) const { return is_stereo() || eyes_ == (eye == Eye::Left ? Eyes::Left : Eyes::Right); }

  /// Throws if that eye is not here: a mono picture has neither.
  const View &eye(Eye eye) const
  {
    if (!has(eye)) {
      fail_for_lack_of(eye, eyes_, source);
    }
    return views_[is_stereo() && eye == Eye::Right ? 1 : 0];
  }
  /// The one view, or left then right.
  std::span<const View> views() const { return {views_.data(), is_stereo() ? 2U : 1U}; }
  std::span<View> views() { return {views_.data(), is_stereo() ? 2U : 1U}; }
  /// The eye of views()[index]; nothing for mono.
  std::optional<Eye> eye_of(size_t index) const
  {
    if (eyes_ == Eyes::Mono) {
      return std::nullopt;
    }
    return eyes_ == Eyes::Right || index == 1 ? Eye::Right : Eye::Left;
  }

  /// The same eyes and format, with each view replaced by change(view).
  template<typename Change> auto map(const Change &change) const
  {
    using Result = decltype(change(views_[0]));
    auto result = is_stereo() ? Views<Result>(format, PerEye<Result>{change(views_[0]), change(views_[1])})
                              : Views<Result>(format, change(views_[0]), eye_of(0));
    result.source = source;
    return result;
  }

private:
  Eyes eyes_ = Eyes::Mono;
  std::array<View, 2> views_;
};

/// The passes that Horopter makes and recognises in files. Others keep the name of their layer.
namespace pass {
/// One channel; infinite or very large for the sky.
inline constexpr const char *depth = "depth";
/// Three channels.
inline constexpr const char *normal = "normal";
inline constexpr const char *albedo = "albedo";
/// One channel: x_right - x_left in pixels.
inline constexpr const char *disparity = "disparity";
} // namespace pass

struct Pass {
  Pixels pixels;
  /// As in the file that it came from. Empty means the usual ones.
  std::vector<std::string> channel_names = {};
};

/// What one eye sees.
struct View {
  /// Always four channels.
  Pixels color;
  std::map<std::string, Pass, std::less<>> passes = {};

  /// Null if there is none of that name.
  const Pixels *find(std::string_view pass) const;
};

/// The stereo buffer. Cheap to copy.
using Image = Views<View>;

/// Ready for a display, as 8-bit files and the viewport give it. The bytes cover the display window.
using DisplayImage = Views<Bytes>;

/// A picture on its way between files, in whichever form spares it a conversion.
using Frame = std::variant<Image, DisplayImage>;

const Format &format_of(const Frame &frame);
Eyes eyes_of(const Frame &frame);

/// A pair from two single views. Throws if either is stereo, is known to be the other eye, or if their sizes
/// differ.
Image join(const Image &left, const Image &right);
DisplayImage join(const DisplayImage &left, const DisplayImage &right);

} // namespace horopter::image
