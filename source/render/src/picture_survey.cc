#include "image/remap.hh"
#include "optics/projection.hh"
#include "render/depth_survey.hh"
#include "vision/color_match.hh"

namespace horopter::render {

namespace {

using image::Eye;
using image::Pixels;

constexpr float unknown = std::numeric_limits<float>::quiet_NaN();

/// How panoramas are matched: finely enough for something two degrees across, and this far either way.
constexpr float pixels_per_degree = 4.0f;
constexpr float widest_degrees = 12.0f;

/// The share of a row that is black at its left and at its right: a floating window, or just as good as one.
float2 black_ends(const Pixels &color, int y)
{
  const int width = color.size().x;
  const auto is_black = [&](int x) {
    const float *pixel = color.at(x, y);
    return std::max({pixel[0], pixel[1], pixel[2]}) < 0.002f;
  };
  int2 count(0);
  while (count.x < width && is_black(count.x)) {
    count.x++;
  }
  while (count.y < width && is_black(width - 1 - count.y)) {
    count.y++;
  }
  return float2(count) / float(width);
}

/// Of the tones that a display shows.
float contrast(const Pixels &color)
{
  float2 range(infinity, -infinity);
  for (int y = 0; y < color.size().y; y += 1 + color.size().y / 256) {
    for (int x = 0; x < color.size().x; x += 1 + color.size().x / 256) {
      const float *pixel = color.at(x, y);
      const float light = std::clamp((pixel[0] + pixel[1] + pixel[2]) / 3.0f, 0.0f, 1.0f);
      range = float2(std::fmin(range.x, light), std::fmax(range.y, light));
    }
  }
  return std::sqrt(range.y) - std::sqrt(range.x);
}

/// Whether the eyes differ in brightness by more than any encoding would, as at the sides of a plain object.
bool differ_plainly(const Pixels &left, const Pixels &right)
{
  const auto light = [](const float *pixel) {
    return std::clamp(luminance({pixel[0], pixel[1], pixel[2]}), 0.0f, 1.0f);
  };
  int64_t compared = 0;
  int64_t different = 0;
  for (int y = 0; y < left.size().y; y += 1 + left.size().y / 256) {
    for (int x = 0; x < left.size().x; x++) {
      compared++;
      different += std::abs(light(left.at(x, y)) - light(right.at(x, y))) > 0.3f;
    }
  }
  return different > compared / 3000;
}

/// What the fitted misalignment, which has none of the matches' noise, gives at nine in ten of them.
std::optional<float> vertical_parallax(const vision::Correspondence &found)
{
  if (!found.misalignment) {
    return std::nullopt;
  }
  const float3x3 to_right = vision::correction(*found.misalignment, found.size);
  std::vector<float> offsets;
  offsets.reserve(found.points.size());
  for (const vision::Match &match : found.points) {
    offsets.push_back(std::abs((float2(match.right.x, match.left.y) * to_right).y - match.left.y));
  }
  std::ranges::sort(offsets);
  return offsets[offsets.size() * 9 / 10];
}

vision::Pair colors_of(const image::Image &picture)
{
  const image::Rect window = picture.format.window();
  return {picture.eye(Eye::Left).color.over(window), picture.eye(Eye::Right).color.over(window)};
}

vision::Search search_for(const image::Lens &lens)
{
  const float span = lens.dome.longitude.y - lens.dome.longitude.x;
  if (lens.type != optics::CameraType::Equirectangular || span <= 90.0f) {
    return {};
  }
  return {.extent = int(pixels_per_degree * span), .reach = widest_degrees / span, .is_flat = false};
}

PictureSurvey survey_rows(const image::Image &picture)
{
  const vision::Pair pair = colors_of(picture);
  const image::Lens &lens = picture.format.lens;
  const vision::Correspondence found = vision::correspond(pair, search_for(lens));
  const int2 size = picture.size();

  PictureSurvey survey;
  survey.panoramic = lens.type == optics::CameraType::Equirectangular;
  survey.pixels_per_unit =
      size.x / (survey.panoramic ? radians(lens.dome.longitude.y - lens.dome.longitude.x) : 1.0f);
  survey.error = found.error() / survey.pixels_per_unit;
  survey.strays = survey.panoramic ? 0.001f : 0.003f;
  survey.edge_reach = std::max(0.02f, 4.0f * found.cell / size.x);
  survey.vertical = vertical_parallax(found);
  survey.color_difference = vision::color_difference(vision::color_samples(pair, found));
  survey.looks_swapped = found.looks_swapped;

  const int2 cells = found.parallax.left.size();
  const auto matched =
      std::ranges::count_if(found.parallax.left.samples(), [](float value) { return !std::isnan(value); });
  const bool is_enough = matched >= std::max(cells.x * cells.y / 200, 20);
  for (const Eye eye : image::both_eyes) {
    optics::ParallaxGrid &grid = survey.eyes[eye];
    grid.size = cells;
    for (int y = 0; y < cells.y; y++) {
      const int row = std::min(int((y + 0.5f) * found.cell), size.y - 1);
      const float latitude = radians(mix(lens.dome.latitude.y, lens.dome.latitude.x, (row + 0.5f) / size.y));
      const float unit = (survey.panoramic ? std::cos(latitude) : 1.0f) / survey.pixels_per_unit;
      grid.masked.push_back(black_ends(pair[eye], row));
      for (int x = 0; x < cells.x; x++) {
        grid.values.push_back(is_enough ? *found.parallax[eye].at(x, y) * unit : unknown);
      }
    }
  }

  const image::PerEye<float> contrasts{contrast(pair.left), contrast(pair.right)};
  for (const Eye eye : image::both_eyes) {
    if (contrasts[eye] < 0.02f && contrasts[other(eye)] > 0.1f) {
      survey.blank = eye;
    }
  }
  // Two encodings of one picture differ a little, but show no parallax.
  const auto moved = std::ranges::count_if(found.parallax.left.samples(),
                                           [&](float value) { return std::abs(value) > found.error(); });
  survey.is_identical =
      (is_enough && moved < 0.01f * matched && survey.vertical.value_or(0.0f) < 0.5f &&
       !differ_plainly(pair.left, pair.right)) ||
      (contrasts.left >= 0.02f && std::ranges::equal(pair.left.samples(), pair.right.samples()));
  return survey;
}

/// The axis that is up in a panorama of this tilt.
float3 axis_at(float tilt)
{
  return {0.0f, std::cos(radians(tilt)), std::sin(radians(tilt))};
}

/// Of the axis that the eyes circle, which no file records. A point has one latitude about it in both eyes.
float tilt_of_eyes(const vision::Pair &pair, const optics::Projection &projection)
{
  std::vector<float3> steps;
  for (const vision::Match &match : vision::match_points(pair)) {
    const std::optional<float3> left = projection.direction(match.left);
    const std::optional<float3> right = projection.direction(match.right);
    if (left && right) {
      steps.push_back(*right - *left);
    }
  }
  const auto misfit = [&](int tilt) {
    // A wrong match counts for no more than this, and where none tells, the picture's own up wins.
    constexpr float most = radians(0.2f);
    float sum = 1e-7f * float(std::abs(tilt));
    for (const float3 &step : steps) {
      sum += std::min(std::abs(dot(step, axis_at(float(tilt)))), most);
    }
    return sum;
  };
  return float(std::ranges::min(std::views::iota(-90, 90), {}, misfit));
}

/// The band of a panorama that holds a fisheye or a cube map with its parallax level.
image::Lens unrolled_lens(const image::Image &picture)
{
  const image::Format &format = picture.format;
  const optics::Projection projection({.type = format.lens.type, .dome = format.lens.dome},
                                      {format.size, {format.pixel_aspect, 1.0f}});
  const float tilt = tilt_of_eyes(colors_of(picture), projection);
  constexpr int steps = 64;
  float2 latitude(0.0f);
  for (int index = 0; index < steps * steps; index++) {
    const float2 place = (float2(int2(index % steps, index / steps)) + float2(0.5f)) / float(steps);
    if (const std::optional<float3> direction = projection.direction(place * float2(format.size))) {
      const float own = degrees(std::asin(std::clamp(dot(*direction, axis_at(tilt)), -1.0f, 1.0f)));
      latitude = {std::min(latitude.x, own - 3.0f), std::max(latitude.y, own + 3.0f)};
    }
  }
  // Nearer the poles a row is too short to match.
  constexpr float highest = 80.0f;
  return {
      .type = optics::CameraType::Equirectangular,
      .dome = {.tilt = tilt, .latitude = {std::max(latitude.x, -highest), std::min(latitude.y, highest)}}};
}

PictureSurvey survey_unrolled(image::Image picture)
{
  picture.format.lens.dome.tilt = 0.0f;
  for (image::View &view : picture.views()) {
    view.passes.clear();
  }
  image::Format unrolled{.lens = unrolled_lens(picture)};
  const int2 full = image::reprojected_size(picture.format, unrolled.lens);
  unrolled.size = survey_raster({full}, int(pixels_per_degree * 360.0f)).size;
  PictureSurvey survey = survey_rows(
      std::get<image::Image>(image::Remap(picture.format, unrolled).apply(image::Frame(picture))));
  const float scale = float(full.x) / unrolled.size.x;
  survey.pixels_per_unit *= scale;
  survey.vertical = survey.vertical.transform([&](float pixels) { return pixels * scale; });
  return survey;
}

} // namespace

PictureSurvey survey_picture(const image::Image &picture)
{
  if (picture.format.lens.is_warped) {
    PictureSurvey survey = survey_rows(picture);
    survey.is_warped = true;
    survey.looks_swapped = false;
    survey.eyes = {};
    survey.vertical.reset();
    return survey;
  }
  const optics::CameraType type = picture.format.lens.type;
  const bool has_level_rows =
      type == optics::CameraType::Perspective || type == optics::CameraType::Equirectangular;
  return has_level_rows ? survey_rows(picture) : survey_unrolled(picture);
}

image::Image with_disparity(image::Image picture)
{
  if (picture.is_stereo() && picture.eye(Eye::Left).find(image::pass::disparity) == nullptr) {
    const image::PerEye<Pixels> maps = vision::estimate_disparity(colors_of(picture));
    picture.views()[0].passes[image::pass::disparity] = {maps.left};
    picture.views()[1].passes[image::pass::disparity] = {maps.right};
  }
  return picture;
}

} // namespace horopter::render
