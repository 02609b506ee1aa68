#include "draw/image_drawer.hh"

#include "canvas/developer.hh"
#include "canvas/lookup.hh"
#include "draw/navigation.hh"
#include "gpu/context.hh"
#include "seat.hh"
#include "store.hh"
#include "tools/overlays.hh"

namespace horopter::draw {

namespace {

/// Indices into the image's views. One eye alone is never shown as a pair.
std::vector<size_t> views_shown(const image::Frame &image, const Screen &screen)
{
  if (image::eyes_of(image) != image::Eyes::Both || screen.stereo.eye == dna::EyeChoice::Left) {
    return {0};
  }
  return screen.stereo.eye == dna::EyeChoice::Right ? std::vector<size_t>{1} : std::vector<size_t>{0, 1};
}

std::optional<dna::Seat> seat_of(const ImageView &view, const image::Format &format)
{
  const bool seated = view.seat.enabled && format.lens.type != optics::CameraType::Perspective;
  return seated ? std::optional(view.seat) : std::nullopt;
}

Reading reading_of(const std::string &pass, const image::Pixels &pixels)
{
  if (pass == image::pass::depth) {
    return Reading::Depth;
  }
  if (pass == image::pass::disparity) {
    return Reading::Disparity;
  }
  return pass == image::pass::normal ? Reading::Direction
         : pixels.channels() == 1    ? Reading::Grey
                                     : Reading::Light;
}

/// One range for all views, or the same depth would be a different grey in each eye.
float2 value_range(const image::Image &image, const std::string &pass, Reading reading)
{
  float2 range(infinity, 1e-9f);
  for (const image::View &view : image.views()) {
    const image::Pixels *pixels = view.find(pass);
    const std::span<const float> samples = pixels != nullptr ? pixels->samples() : std::span<const float>();
    for (size_t index = 0; index < samples.size(); index += samples.size() / 50'000 | 1) {
      if (const float size = std::abs(samples[index]); size > 0.0f && size < 1e9f) {
        const float value = reading == Reading::Depth ? 1.0f / size : size;
        range = {std::min(range.x, value), std::max(range.y, value)};
      }
    }
  }
  return {std::min(range.x, 0.99f * range.y), range.y};
}

} // namespace

ImageFraming::ImageFraming(const image::Frame &image, const ImageView &view, const Screen &screen)
    : layout(screen, views_shown(image, screen).size() == 2),
      format_(image::format_of(image)),
      seat_(seat_of(view, format_)),
      is_warped_(!seat_ && !view.warp_mesh.empty())
{
  const float2 canvas(layout.canvas_size());
  const float2 pixel(format_.pixel_aspect, 1.0f);
  const float2 shape = float2(format_.size) * pixel;
  const bool fits = view.zoom <= 0.0f || seat_ || is_warped_;
  zoom = fits ? std::min(canvas.x / shape.x, canvas.y / shape.y) : view.zoom;
  const float2 origin = (canvas - shape * zoom) * 0.5f + (fits ? float2(0.0f) : view.pan * pixel * zoom);
  // On a whole pixel, so that at 100% nothing is resampled.
  picture = {{std::round(origin.x), std::round(origin.y)}, shape * zoom};
}

std::optional<float2> ImageFraming::pixel_at(const Pointer &pointer) const
{
  if (seat_) {
    const optics::Raster raster{format_.size, {format_.pixel_aspect, 1.0f}};
    return SeatMap(*seat_, format_.lens, raster, layout.canvas_size()).to_picture(pointer.position);
  }
  const float2 pixel = picture.to_picture(pointer.position, format_.size);
  const bool inside =
      pixel.x >= 0.0f && pixel.y >= 0.0f && pixel.x < format_.size.x && pixel.y < format_.size.y;
  return inside && !is_warped_ ? std::optional(pixel) : std::nullopt;
}

void ImageFraming::pan(ImageView &view, float2 drag) const
{
  if (seat_) {
    look_around(view.seat, drag, layout.canvas_size());
    return;
  }
  view.pan =
      (view.zoom > 0.0f ? view.pan : float2(0.0f)) + drag / (float2(format_.pixel_aspect, 1.0f) * zoom);
  view.zoom = zoom;
}

void ImageFraming::zoom_about(ImageView &view, float factor, const Pointer &pointer) const
{
  if (seat_) {
    draw::zoom(view.seat, factor);
    return;
  }
  pan(view, float2(0.0f));
  view.zoom = std::clamp(zoom * factor, 1.0f / 64.0f, 256.0f);
  const float2 from_middle =
      (pointer.position - float2(layout.canvas_size()) * 0.5f) / float2(format_.pixel_aspect, 1.0f);
  view.pan += from_middle / view.zoom - from_middle / zoom;
}

struct ImageDrawer::State {
  std::shared_ptr<Resources> resources;
  std::array<UploadedPicture, 2> pictures;
  std::array<UploadedPicture, 2> disparities;
  Lookup lookup;
  Developer developer;

  void upload(Development &job, const image::Image &image, const ImageView &view, size_t index);
};

void ImageDrawer::State::upload(Development &job, const image::Image &image, const ImageView &view,
                                size_t index)
{
  const image::View &source = image.views()[index];
  const image::Pixels *pass = source.find(view.pass);
  job.picture = &pictures[index].update(pass != nullptr ? *pass : source.color, image.size());
  if (pass != nullptr) {
    job.reading = reading_of(view.pass, *pass);
    job.value_range = value_range(image, view.pass, job.reading);
  }
  if (const image::Pixels *disparity = source.find(image::pass::disparity);
      disparity != nullptr && view.depth_warnings) {
    const image::Lens &lens = image.format.lens;
    const float per_unit = optics::pixels_per_unit({.type = lens.type, .dome = lens.dome}, {image.size()});
    job.warnings = {&disparities[index].update(*disparity, image.size()),
                    {0.0f, 0.0f, 1.0f / per_unit},
                    *view.depth_warnings};
    if (lens.type == optics::CameraType::Perspective) {
      job.warnings->window = float4(0.0f);
    }
  }
}

ImageDrawer::ImageDrawer(std::shared_ptr<Resources> resources) : state_(new State{std::move(resources)}) {}

ImageDrawer::~ImageDrawer() = default;

void ImageDrawer::draw(const image::Frame &image, const ImageView &view, const Screen &screen,
                       Canvases &canvases)
{
  State &state = *state_;
  const image::Format &format = image::format_of(image);
  if (format.window().is_empty()) {
    canvases = {};
    return;
  }
  const ImageFraming framing(image, view, screen);
  const int2 canvas_size = framing.layout.canvas_size();
  Development common{.area = framing.picture,
                     .crisp = true,
                     .reading = view.pass == "alpha" ? Reading::Alpha : Reading::Light,
                     .color = view.color,
                     .frame = framing.picture,
                     .brightness_outside_frame = 1.0f,
                     .backdrop = screen.is_output ? float3(0.0f) : editor_backdrop,
                     .scale = screen.scale};
  if (const std::optional<dna::Seat> seat = seat_of(view, format)) {
    common.lookup = &state.lookup.from_seat(*seat, format, canvas_size);
  }
  else if (!view.warp_mesh.empty()) {
    common.lookup = &state.lookup.through_mesh(view.warp_mesh, format, canvas_size);
  }
  else if (view.safe_area) {
    Sketch sketch;
    sketch_safe_area(sketch, format, framing.picture);
    common.ink = sketch.flat_ink(screen.scale);
  }

  const std::vector<size_t> shown = views_shown(image, screen);
  for (size_t slot = 0; slot < shown.size(); slot++) {
    Development job = common;
    if (const auto *bytes = std::get_if<image::DisplayImage>(&image)) {
      job.picture = &state.pictures[shown[slot]].update(bytes->views()[shown[slot]], format.size);
    }
    else {
      state.upload(job, std::get<image::Image>(image), view, shown[slot]);
    }
    state.developer.develop(state.resources->shaders, job, canvas_size, canvases.eyes[Eye(slot)]);
  }
  canvases.pair = shown.size() == 2;
  gpu::check_errors();
}

} // namespace horopter::draw
