#include "image/image_saving.hh"

#include "base/log.hh"
#include "widgets/dialogs.hh"

#include <QRegularExpression>
#include <QWidget>

#include <fmt/ranges.h>

namespace horopter::editors {

namespace {

void deliver(QWidget *parent, Context &context, const ShownPicture &shown,
             const image::DisplaySettings &display, const Path &path)
{
  image::OutputSettings settings = context.shot().output;
  settings.display = display;
  settings.color = shown.view.color;
  const image::Clip clip{.format = image::format_of(shown.picture),
                         .eyes = image::eyes_of(shown.picture),
                         .frames = {context.shown_frame()},
                         .inputs = shown.inputs};
  const auto delivery = std::make_shared<image::Delivery>(image::Destination{path}, settings, clip);
  const auto write = [&context, delivery, picture = shown.picture, frame = context.shown_frame()] {
    context.jobs.start_writing("Saving the picture", [=](const Progress &) {
      delivery->write(frame, picture);
      inform("Saved {}", fmt::join(delivery->finish(), " and "));
      return Worker::Finish();
    });
  };
  std::vector<Path> others = delivery->files(context.shown_frame());
  std::erase(others, path);
  after_confirming_replacement(parent, others, write);
}

/// Passes, seats and warps exist only as the drawer shows them, so it draws each eye at the picture's size.
image::DisplayImage draw_eyes(Easel &easel, const ShownPicture &shown)
{
  draw::ImageView view = shown.view;
  view.zoom = 0.0f;
  view.pan = float2(0.0f);
  const image::Format format{image::format_of(shown.picture).size};
  const auto draw_eye = [&](dna::EyeChoice eye) {
    const draw::Screen screen{.size = format.size, .stereo = {eye, {image::DisplayMode::Anaglyph}}};
    easel.image_drawer().draw(shown.picture, view, screen, easel.canvases[0]);
    return draw::Presenter().capture(easel.canvases[0], screen);
  };
  if (image::eyes_of(shown.picture) != image::Eyes::Both) {
    return {format, draw_eye(dna::EyeChoice::Both)};
  }
  return {format, optics::PerEye{draw_eye(dna::EyeChoice::Left), draw_eye(dna::EyeChoice::Right)}};
}

} // namespace

Path name_for_copy(const image::Source &source, int frame, const std::string &word)
{
  const std::vector<int> &frames = source.clip().frames;
  frame = std::clamp(frame, frames.front(), frames.back());
  const Path file = std::filesystem::absolute(source.files(frame).front());
  QString stem = to_qt(file.stem());
  if (source.clip().eyes == image::Eyes::Both) {
    stem.remove(QRegularExpression("^(l|left)([_. -]|$)|[_. -](l|left)(?=[_. -]|$)",
                                   QRegularExpression::CaseInsensitiveOption));
  }
  return file.parent_path() / fmt::format("{}{}{}{}.png", to_path(stem), stem.isEmpty() ? "" : "_",
                                          image::is_movie(file) ? fmt::format("{:04}_", frame) : "", word);
}

void save_pair(QWidget *parent, Context &context, const ShownPicture &shown, const Path &path)
{
  deliver(parent, context, shown, {}, path);
}

void save_as_shown(QWidget *parent, Context &context, const ShownPicture &shown, const Path &path)
{
  using enum image::DisplayMode;
  const std::array by_eye{shown.stereo.quad_buffer ? Auto : shown.stereo.display.mode, Left, Right};
  image::DisplaySettings display;
  if (image::eyes_of(shown.picture) == image::Eyes::Both) {
    display = shown.stereo.eye == dna::EyeChoice::Both ? shown.stereo.display : display;
    display.mode = by_eye.at(size_t(shown.stereo.eye));
  }
  if (shown.view.pass.empty() && !shown.view.seat.enabled && shown.view.warp_mesh.empty()) {
    deliver(parent, context, shown, display, path);
    return;
  }
  context.drawing.post(&context, [=, &context](const Progress &) -> Worker::Finish {
    Easel easel;
    context.drawing.prepare(easel);
    return [=, &context, drawn = ShownPicture{.picture = draw_eyes(easel, shown), .inputs = shown.inputs}] {
      deliver(parent, context, drawn, display, path);
    };
  });
}

} // namespace horopter::editors
