#include "image/image.hh"

namespace horopter::image {
namespace {

std::string called(const std::string &source)
{
  return source.empty() ? "the picture" : source;
}

template<typename T> Views<T> join_views(const Views<T> &left, const Views<T> &right)
{
  const PerEye<const Views<T> *> halves{&left, &right};
  for (const Eye eye : both_eyes) {
    const Views<T> &half = *halves[eye];
    if (half.is_stereo()) {
      throw Error("{}: holds both eyes already, but is given as the {} eye", called(half.source), name(eye));
    }
    if (half.has(other(eye))) {
      throw Error("{}: holds the {} eye, but is given as the {} eye", called(half.source), name(other(eye)),
                  name(eye));
    }
  }
  if (left.size() != right.size()) {
    throw Error("the eyes differ in size: {} is {}x{} and {} is {}x{}",
                left.source.empty() ? "left" : left.source, left.size().x, left.size().y,
                right.source.empty() ? "right" : right.source, right.size().x, right.size().y);
  }
  Views<T> pair(left.format, PerEye<T>{left.views()[0], right.views()[0]});
  pair.source = left.source;
  return pair;
}

} // namespace

Lens lens_of(const optics::Camera &camera, const optics::Raster &raster)
{
  const float half_width = 0.5f * raster.size.x / optics::focal_pixels(camera, raster).x;
  return {.type = camera.type, .field_of_view = degrees(2.0f * std::atan(half_width)), .dome = camera.dome};
}

void fail_for_lack_of(Eye eye, Eyes eyes, const std::string &source)
{
  if (eyes == Eyes::Mono) {
    throw MissingEye("{}: is mono, so it has no {} eye", called(source), name(eye));
  }
  throw MissingEye("{}: holds only the {} eye; the {} eye is missing", called(source), name(other(eye)),
                   name(eye));
}

const Pixels *View::find(std::string_view pass) const
{
  const auto found = passes.find(pass);
  return found == passes.end() ? nullptr : &found->second.pixels;
}

const Format &format_of(const Frame &frame)
{
  return std::visit([](const auto &picture) -> const Format & { return picture.format; }, frame);
}

Eyes eyes_of(const Frame &frame)
{
  return std::visit([](const auto &picture) { return picture.eyes(); }, frame);
}

Image join(const Image &left, const Image &right)
{
  return join_views(left, right);
}

DisplayImage join(const DisplayImage &left, const DisplayImage &right)
{
  return join_views(left, right);
}

} // namespace horopter::image
