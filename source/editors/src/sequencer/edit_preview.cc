#include "sequencer/edit_preview.hh"

#include "render/edit_player.hh"
#include "stereography/depth_bar.hh"

#include <QActionGroup>
#include <QBoxLayout>
#include <QMouseEvent>
#include <QToolBar>

namespace horopter::editors {

namespace {

constexpr size_t most_bytes_kept = size_t(1) << 30;

} // namespace

/// Frames that have been made, so that an edit which is too heavy to draw in time plays in full after a few
/// rounds. Only the drawing thread touches it.
struct EditPreview::Projector {
  struct Entry {
    image::DisplayImage picture;
    bool is_from_render;
  };

  /// Stands for all that the frames depend on.
  std::string state;
  std::map<int, Entry> frames;

  Entry frame(render::EditPlayer &player, const dna::Edit &edit, const std::string &now, int number)
  {
    if (std::exchange(state, now) != now) {
      frames.clear();
    }
    if (const auto found = frames.find(number); found != frames.end()) {
      return found->second;
    }
    const image::Frame made = player.picture(edit, number);
    const auto *bytes = std::get_if<image::DisplayImage>(&made);
    const Entry entry{bytes ? *bytes : image::to_display(std::get<image::Image>(made), edit.output.color),
                      player.used_render()};
    if (frames.size() * 2 * entry.picture.views().front().sample_count() > most_bytes_kept) {
      frames.erase(number - frames.begin()->first > frames.rbegin()->first - number
                       ? frames.begin()
                       : std::prev(frames.end()));
    }
    return frames[number] = entry;
  }
};

EditPreview::EditPreview(Context &context, Sequence &sequence)
    : StereoEditor(context),
      sequence_(sequence),
      depth_bar_(new DepthBar),
      projector_(std::make_shared<Projector>())
{
  add_spacer();
  add_display_modes(stereo_);
  auto *eyes = new QActionGroup(this);
  using enum dna::EyeChoice;
  for (const auto &[command, eye] :
       {std::pair(Command{"Both Eyes", "B", "stereo"}, Both), std::pair(Command{"Left Eye", "L"}, Left),
        std::pair(Command{"Right Eye", "R"}, Right)}) {
    QAction *action = eyes->addAction(add_command(this, header_, command, [this, eye] {
      stereo_.eye = eye;
      refresh();
    }));
    action->setIconText(command.keys);
    action->setCheckable(true);
  }
  add_play_key(Reel::Edit);
  layout_->addWidget(surface_, 1);
  layout_->addWidget(depth_bar_);
  follow(changed::sequence | changed::footage | changed::frame);
  context.observe(this, changed::script | changed::playback, [this] { show_caption(); });
}

void EditPreview::shown_changed()
{
  StereoEditor::shown_changed();
  if (std::exchange(is_counted_, is_watched()) != is_counted_) {
    sequence_.count_shown(is_counted_);
  }
}

void EditPreview::refresh()
{
  apply_stereo(stereo_);
  findChild<QActionGroup *>()->actions().at(int(stereo_.eye))->setChecked(true);
  if (output_) {
    output_->show_eye(stereo_.eye);
  }
  show_caption();
  redraw();
}

void EditPreview::show_caption()
{
  const LiveScript &live = sequence_.live();
  const kernel::Showing showing = kernel::showing_at(sequence_.edit(), context_.frame());
  std::string caption = showing.strip.empty() ? "Black" : showing.strip;
  if (const dna::Strip *strip = sequence_.edit().strips.find(showing.strip); strip && !strip->path.empty()) {
    caption += fmt::format(", frame {}{}", strip->source_frame(context_.frame()),
                           is_from_render_ ? ", rendered" : "");
  }
  if (const auto found = live.script().frames.find(context_.frame());
      found != live.script().frames.end() && found->second) {
    caption += fmt::format("     Subject {:+.2f}%", found->second->subject);
  }
  depth_bar_->set_caption(live.error().empty() ? caption : live.error());
  depth_bar_->set_report(live.report(), context_.sequence.state().render.resolution.y);
}

DrawCall EditPreview::draw_call(Surface &surface)
{
  dna::Edit edit = sequence_.edit();
  if (edit.strips.empty()) {
    return {};
  }
  // No larger than it is shown.
  const draw::Screen screen = surface.stereo_screen();
  const Surface &largest = output_ ? *output_ : surface;
  const int2 room = draw::Layout(largest.stereo_screen(), true).canvas_size();
  const int2 fitted = render::fitted_size({.size = edit.render.resolution}, room);
  edit.render.resolution = fitted.x < edit.render.resolution.x ? fitted : edit.render.resolution;
  // Tracing would hold up every viewport.
  edit.preview.shading = std::min(edit.preview.shading, dna::Shading::Textured);
  const std::string state =
      fmt::format("{} {} {} {}", context_.sequence.loads(), context_.sequence.revision(),
                  context_.media()->generation(), edit.render.resolution.x);
  return [self = QPointer(this), edit, screen, state, projector = projector_, media = context_.media(),
          frame = context_.frame()](Easel &easel, draw::Canvases &canvases) -> Worker::Finish {
    const Projector::Entry entry = projector->frame(easel.edit_player(media), edit, state, frame);
    easel.image_drawer().draw(entry.picture, {}, screen, canvases);
    return [self, entry] {
      if (self) {
        self->picture_ = entry.picture;
        self->is_from_render_ = entry.is_from_render;
        self->show_caption();
      }
    };
  };
}

bool EditPreview::handle(Surface &surface, QEvent &event)
{
  const std::string strip = kernel::showing_at(sequence_.edit(), context_.frame()).strip;
  if (event.type() != QEvent::MouseButtonDblClick || !picture_ || strip.empty() ||
      !sequence_.footage(strip)) {
    return false;
  }
  const draw::ImageFraming framing(*picture_, {}, surface.stereo_screen());
  if (const std::optional<float2> pixel = framing.pixel_at(framing.layout.locate(surface.pointer()))) {
    const int2 whole = image::format_of(*picture_).size;
    const float2 point =
        float2(0.5f) + (*pixel - 0.5f * float2(whole)) /
                           float2(render::fitted_size(sequence_.footage(strip)->format, whole));
    context_.sequence.change("Choose Subject", [&](dna::Edit &edit) {
      const std::string path = kernel::strip_path(strip, "subject_point");
      kernel::set_at(edit, path, kernel::property(edit, path).clamped(point), float(context_.frame()));
      edit.strips.edit(strip).subject.clear();
    });
  }
  return true;
}

} // namespace horopter::editors
