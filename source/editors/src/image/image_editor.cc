#include "image/image_editor.hh"

#include "operators/check.hh"
#include "stereography/depth_bar.hh"

#include <QBoxLayout>
#include <QMouseEvent>

namespace horopter::editors {

namespace {

template<typename T> std::string samples_at(const image::Buffer<T> &buffer, int2 pixel)
{
  std::string text;
  for (int channel = 0; channel < buffer.channels(); channel++) {
    const T value = buffer.window().contains(pixel) ? buffer.at(pixel.x, pixel.y)[channel] : T(0);
    text += std::is_integral_v<T> ? fmt::format(" {}", value) : fmt::format(" {:.3f}", double(value));
  }
  return text;
}

std::string samples_at(const image::Bytes &bytes, const std::string & /*pass*/, int2 pixel)
{
  return samples_at(bytes, pixel);
}

std::string samples_at(const image::View &view, const std::string &pass, int2 pixel)
{
  return samples_at(view.find(pass) ? *view.find(pass) : view.color, pixel);
}

} // namespace

ImageEditor::ImageEditor(Context &context) : StereoEditor(context), depth_bar_(new DepthBar)
{
  add_menus();
  add_controls();
  layout_->addWidget(surface_, 1);
  layout_->addWidget(depth_bar_);

  context.observe(this, changed::shot, [this] {
    if (std::exchange(shot_color_, context_.shot().output.color) != shot_color_ && slot_ != Slot::File) {
      view_.color = shot_color_;
      refresh();
    }
  });
  follow(changed::render_result | changed::viewer | changed::frame | changed::jobs | changed::shot |
         changed::playback);
}

void ImageEditor::open(const std::vector<Path> &files, const FileReading &reading)
{
  const std::set patterns(std::from_range, files | std::views::transform(as_sequence));
  if (files.size() > 2 && patterns.size() <= 2) {
    open({std::from_range, patterns}, reading);
    return;
  }
  context_.jobs.start("Opening pictures", [this, files, reading](const Progress &) -> Worker::Finish {
    return [this, files, reading, source = std::make_shared<const image::Source>(files, reading)] {
      const bool is_new = std::exchange(files_, files) != files;
      source_ = source;
      reading_ = reading;
      requested_frame_.reset();
      if (is_new) {
        file_picture_.reset();
        view_ = {};
      }
      show_slot(Slot::File);
    };
  });
}

void ImageEditor::show_slot(Slot slot)
{
  if (std::exchange(slot_, slot) != slot) {
    view_ = {.color = slot == Slot::File ? image::ColorSettings() : shot_color_};
  }
  probed_.reset();
  tell_needs();
  refresh();
}

void ImageEditor::shown_changed()
{
  StereoEditor::shown_changed();
  tell_needs();
}

void ImageEditor::tell_needs()
{
  const bool shows_viewer = is_watched() && slot_ == Slot::Viewer;
  if (std::exchange(context_.viewer_needs_both_eyes, shows_viewer) != shows_viewer) {
    context_.notify(changed::viewer_demand);
  }
  std::optional<FrameRange> range;
  if (is_watched() && slot_ == Slot::File && !source_->is_still()) {
    const image::Clip &clip = source_->clip();
    range = {clip.frames.front(), clip.frames.back(), reading_.fps > 0.0f ? reading_.fps : clip.frame_rate};
  }
  context_.set_clip_range(range);
}

// Both eyes come in one Frame, so they cannot show different instants.
void ImageEditor::read_frame()
{
  const std::vector<int> &frames = source_->clip().frames;
  const int frame = std::clamp(context_.shown_frame(), frames.front(), frames.back());
  if (std::exchange(requested_frame_, frame) == frame) {
    return;
  }
  reader_.post(this, [this, source = source_, frame, lens = reading_.lens](const Progress &) {
    std::optional<image::Frame> picture;
    attempt([&] { picture = source->frame(frame); });
    if (picture && lens.type != optics::CameraType::Perspective) {
      std::visit(
          [&](auto &views) { views.format.lens = views.format.lens.is_warped ? views.format.lens : lens; },
          *picture);
    }
    return [this, source, picture] {
      if (source == source_) {
        file_picture_ = picture;
        refresh();
      }
    };
  });
}

// A Viewer that is waiting for the render shows how far that has come.
bool ImageEditor::follows_render() const
{
  return context_.jobs.is_running("Rendering") &&
         (slot_ == Slot::RenderResult || (slot_ == Slot::Viewer && !context_.viewer));
}

std::optional<image::Frame> ImageEditor::picture() const
{
  if (slot_ == Slot::File) {
    return file_picture_;
  }
  return follows_render() || slot_ == Slot::RenderResult ? context_.render_result : context_.viewer;
}

void ImageEditor::refresh()
{
  if (slot_ == Slot::File) {
    read_frame();
  }
  apply_stereo(stereo_);
  if (output_) {
    output_->show_eye(stereo_.eye);
  }
  refresh_controls();
  refresh_depth();
  depth_bar_->set_caption(readout());
  redraw();
}

void ImageEditor::refresh_depth()
{
  // Matching the eyes would take time from a render or from playback.
  const bool is_changing = context_.is_playing() || follows_render();
  const std::optional<image::Frame> shown = picture();
  const bool is_warped = shown && image::format_of(*shown).lens.is_warped;
  const bool warns = warnings_->isChecked() && !is_warped;
  depth_.measure(is_warped || (is_changing && !warns) ? std::nullopt : shown, warns);

  const optics::Screen &screen = context_.shot().scene.screen;
  depth_bar_->set_report(depth_.report(screen), shown ? image::format_of(*shown).size.y : 0,
                         is_warped ? fmt::format("Not judged: {}", operators::warped_note) : "");
  view_.depth_warnings.reset();
  if (shown && warns) {
    view_.depth_warnings =
        screen.budget(image::format_of(*shown).lens.type != optics::CameraType::Perspective);
  }
}

std::string ImageEditor::readout() const
{
  const std::optional<image::Frame> shown = picture();
  if (!shown && follows_render()) {
    return "Rendering…";
  }
  if (!shown) {
    return slot_ == Slot::RenderResult ? nothing_rendered : slot_ == Slot::Viewer ? context_.viewer_lack : "";
  }
  if (!probed_) {
    constexpr std::array kinds{"mono", "left eye only", "right eye only", "stereo"};
    const int2 size = image::format_of(*shown).size;
    return fmt::format("{} × {}, {}", size.x, size.y, kinds.at(size_t(image::eyes_of(*shown))));
  }
  std::string text = fmt::format("{}, {}", probed_->x, probed_->y);
  const auto add_eyes = [&](const auto &views) {
    for (const auto &[index, view] : std::views::enumerate(views.views())) {
      const std::optional<optics::Eye> eye = views.eye_of(index);
      text += !eye ? "    " : *eye == optics::Eye::Left ? "     L" : "     R";
      text += samples_at(view, view_.pass, *probed_);
    }
  };
  std::visit(add_eyes, *shown);
  return text;
}

DrawCall ImageEditor::draw_call(Surface &surface)
{
  const std::optional<image::Frame> shown = picture();
  if (!shown) {
    return {};
  }
  return [shown = depth_.mapped(*shown), view = view_,
          screen = surface.stereo_screen()](Easel &easel, draw::Canvases &canvases) {
    easel.image_drawer().draw(shown, view, screen, canvases);
    return Worker::Finish();
  };
}

bool ImageEditor::handle(Surface &surface, QEvent &event)
{
  const std::optional<image::Frame> shown = picture();
  if (!shown || (!event.isSinglePointEvent() && event.type() != QEvent::Leave)) {
    return false;
  }
  const draw::ImageFraming framing(*shown, view_, surface.stereo_screen());
  const draw::Pointer pointer =
      framing.layout.locate(surface.pointer(), dragged_from_ ? dragged_from_->eye : std::nullopt);
  if (const std::optional<Scroll> scroll = scroll_of(event, surface.devicePixelRatio())) {
    framing.zoom_about(view_, scroll->zoom, pointer);
    framing.pan(view_, scroll->slide);
    redraw();
  }
  else if (event.type() == QEvent::MouseButtonPress) {
    dragged_from_ = pointer;
  }
  else if (event.type() == QEvent::MouseButtonRelease) {
    dragged_from_.reset();
  }
  else if (event.type() == QEvent::MouseMove && dragged_from_) {
    framing.pan(view_, pointer.position - std::exchange(*dragged_from_, pointer).position);
    redraw();
  }
  const std::optional<float2> pixel =
      event.type() == QEvent::Leave ? std::nullopt : framing.pixel_at(pointer);
  probed_ = pixel.transform([](float2 position) { return int2(position); });
  depth_bar_->set_caption(readout());
  return true;
}

void ImageEditor::zoom_by(float factor)
{
  if (const std::optional<image::Frame> shown = picture()) {
    const draw::ImageFraming framing(*shown, view_, surface_->stereo_screen());
    framing.zoom_about(view_, factor, {float2(framing.layout.canvas_size()) / 2.0f});
  }
}

void ImageEditor::choose_eye(dna::EyeChoice eye)
{
  stereo_.eye = eye;
  mono_eye_ = eye == dna::EyeChoice::Both ? mono_eye_ : eye;
}

} // namespace horopter::editors
