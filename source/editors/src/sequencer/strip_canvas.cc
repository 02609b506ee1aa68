#include "sequencer/strip_canvas.hh"

#include "gl/stereo_editor.hh"
#include "io/shot_file.hh"
#include "widgets/dialogs.hh"
#include "widgets/theme.hh"

#include <QMouseEvent>
#include <QTextDocument>
#include <QToolTip>

namespace horopter::editors {

namespace {

constexpr double handle_width = 8.0;
constexpr double snap_reach = 9.0;

} // namespace

StripCanvas::StripCanvas(Context &context, Sequence &sequence) : context_(context), sequence_(sequence)
{
  setObjectName("strips");
  setMinimumSize(200, 140);
  setMouseTracking(true);
  setFocusPolicy(Qt::ClickFocus);
  context.observe(this, changed::sequence_file, [this] {
    finish(true);
    frame_all();
  });
}

void StripCanvas::refresh()
{
  if (!changes_strips()) {
    channels_ = 2;
    for (const auto &[name, strip] : sequence_.edit().strips) {
      channels_ = std::clamp(strip.channel + 1, channels_, dna::most_channels);
    }
    // Shrinking would move what the user is working on.
    if (is_framed_ && !axis_.shows(kernel::last_frame(sequence_.edit()) + 1)) {
      frame_all();
    }
  }
  update();
}

void StripCanvas::frame_all()
{
  is_framed_ = true;
  axis_.show_range(1, kernel::last_frame(sequence_.edit()) + 1);
  update();
}

QRectF StripCanvas::channels_area() const
{
  const double below = height() - TimeAxis::ruler_height;
  return {0.0, TimeAxis::ruler_height, double(width()), std::round(std::min(channels_ * 44.0, 0.6 * below))};
}

QRectF StripCanvas::script_area() const
{
  return {channels_area().bottomLeft() + QPointF(0, 3), QPointF(width(), height())};
}

double StripCanvas::channel_height() const
{
  return channels_area().height() / channels_;
}

QRectF StripCanvas::box_of(const dna::Strip &strip) const
{
  const double top = channels_area().bottom() - strip.channel * channel_height();
  return {QPointF(x_of(strip.start), top + 1), QPointF(x_of(strip.end()), top + channel_height() - 2)};
}

StripCanvas::Hit StripCanvas::hit_at(QPointF position) const
{
  Hit hit;
  for (const auto &[name, strip] : sequence_.edit().strips) {
    const QRectF box = box_of(strip);
    if (box.contains(position) && position.x() >= margin) {
      const double handle = std::min(handle_width, box.width() / 4);
      hit = {name, position.x() < box.left() + handle    ? Drag::TrimStart
                   : position.x() > box.right() - handle ? Drag::TrimEnd
                                                         : Drag::Move};
    }
  }
  return hit;
}

QString StripCanvas::tip_at(QPointF position) const
{
  if (const std::string name = hit_at(position).strip; !name.empty()) {
    const dna::Strip &strip = sequence_.edit().strips.at(name);
    const std::string error = context_.media()->known(strip).error;
    return qt(fmt::format("{}\nFrames {} to {}, from the source's {}\n{}", name, strip.start, strip.end() - 1,
                          strip.source_start, error.empty() ? strip.path.string() : error));
  }
  const auto &frames = sequence_.live().script().frames;
  const auto nearest = frames.lower_bound(int(std::floor(axis_.frame_at(position.x()))));
  if (!script_area().contains(position) || nearest == frames.end() || !nearest->second) {
    return {};
  }
  return qt(fmt::format("Frame {}\nFar {:+.2f}%\nSubject {:+.2f}%\nNear {:+.2f}%", nearest->first,
                        nearest->second->far, nearest->second->subject, nearest->second->near));
}

void StripCanvas::begin(Drag drag, QPointF position)
{
  drag_ = drag;
  press_position_ = last_position_ = position;
  has_moved_ = false;
  edit_at_press_ = sequence_.edit();
  if (changes_strips()) {
    grabKeyboard();
  }
}

void StripCanvas::grab()
{
  if (sequence_.selection().empty() || drag_ != Drag::None) {
    return;
  }
  begin(Drag::Move, mapFromGlobal(QCursor::pos()));
  is_grabbing_ = true;
  grabMouse(Qt::SizeAllCursor);
}

int StripCanvas::snapped(double frames, bool is_on)
{
  snapped_to_.reset();
  std::set<int> targets{1, context_.frame()};
  std::set<int> ends;
  for (const auto &[name, strip] : edit_at_press_.strips) {
    if (!std::ranges::contains(sequence_.selection(), name)) {
      targets.insert({strip.start, strip.end()});
      continue;
    }
    ends.insert({drag_ == Drag::TrimEnd ? strip.end() : strip.start,
                 drag_ == Drag::TrimStart ? strip.start : strip.end()});
  }
  auto best = int(std::lround(frames));
  double reach = is_on ? snap_reach / axis_.pixels_per_frame() : 0.0;
  for (const int end : ends) {
    for (auto target = targets.lower_bound(int(end + frames - reach));
         target != targets.end() && *target < end + frames + reach; ++target) {
      if (const double miss = std::abs(*target - end - frames); miss < reach) {
        reach = miss;
        best = *target - end;
        snapped_to_ = *target;
      }
    }
  }
  return best;
}

void StripCanvas::drag_strips(QPointF position, Qt::KeyboardModifiers modifiers)
{
  const QPointF moved = position - press_position_;
  has_moved_ = has_moved_ || moved.manhattanLength() > 3.0;
  if (!has_moved_) {
    return;
  }
  const int frames =
      snapped(moved.x() / axis_.pixels_per_frame(), snaps != modifiers.testFlag(Qt::ControlModifier));
  const auto apply = [&](dna::Edit &edit) {
    edit = edit_at_press_;
    if (drag_ == Drag::Move) {
      kernel::move_strips(edit, sequence_.selection(), frames,
                          int(std::lround(-moved.y() / channel_height())));
      return;
    }
    const std::string &name = sequence_.selection().back();
    const dna::Strip &strip = edit_at_press_.strips.at(name);
    const bool is_start = drag_ == Drag::TrimStart;
    operators::trim_strip(edit, sequence_.footage(name).get(), name,
                          is_start ? kernel::StripEnd::Start : kernel::StripEnd::End,
                          is_start ? strip.start + std::min(frames, strip.length - 1)
                                   : strip.start + std::max(strip.length - 1 + frames, 0));
  };
  context_.sequence.change(drag_ == Drag::Move ? "Move Strips" : "Trim Strip", apply, Gesture::Moving);
}

void StripCanvas::finish(bool keeps)
{
  if (changes_strips()) {
    releaseKeyboard();
    if (has_moved_ && (!keeps || sequence_.edit() == edit_at_press_)) {
      context_.sequence.change(drag_ == Drag::Move ? "Move Strips" : "Trim Strip", {}, Gesture::Abandoned);
    }
    context_.sequence.end_gesture();
  }
  if (std::exchange(is_grabbing_, false)) {
    releaseMouse();
  }
  drag_ = Drag::None;
  snapped_to_.reset();
  refresh();
}

void StripCanvas::mousePressEvent(QMouseEvent *event)
{
  const QPointF position = event->position();
  if (drag_ != Drag::None) {
    finish(event->button() == Qt::LeftButton);
    return;
  }
  if (event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::AltModifier)) {
    begin(Drag::Pan, position);
    return;
  }
  const auto [strip, drag] = hit_at(position);
  std::vector<std::string> selection = sequence_.selection();
  const bool extends = event->modifiers().testFlag(Qt::ShiftModifier);
  if (!strip.empty()) {
    const bool was_selected = std::erase(selection, strip) > 0;
    if (!extends && (!was_selected || drag != Drag::Move)) {
      selection.clear();
    }
    if (!extends || !was_selected) {
      selection.push_back(strip);
    }
    sequence_.select(selection);
  }
  if (event->button() == Qt::RightButton) {
    emit customContextMenuRequested(position.toPoint());
  }
  else if (!strip.empty() && !extends) {
    begin(drag, position);
  }
  else if (strip.empty()) {
    begin(channels_area().contains(position) ? Drag::Box : Drag::Scrub, position);
    mouseMoveEvent(event);
  }
}

void StripCanvas::mouseMoveEvent(QMouseEvent *event)
{
  const QPointF position = event->position();
  if (drag_ == Drag::None) {
    setCursor(hit_at(position).drag > Drag::Move ? Qt::SplitHCursor : Qt::ArrowCursor);
  }
  else if (drag_ == Drag::Pan) {
    is_framed_ = false;
    axis_.pan(position.x() - last_position_.x());
  }
  else if (drag_ == Drag::Scrub) {
    context_.set_frame(std::max(int(std::lround(axis_.frame_at(position.x()))), 1));
  }
  else if (changes_strips()) {
    drag_strips(position, event->modifiers());
  }
  last_position_ = position;
  if (drag_ != Drag::None) {
    update();
  }
}

void StripCanvas::mouseReleaseEvent(QMouseEvent *event)
{
  const bool extends = event->modifiers().testFlag(Qt::ShiftModifier);
  if (drag_ == Drag::Box) {
    const QRectF area = QRectF(press_position_, event->position()).normalized().adjusted(0, 0, 0.01, 0.01);
    std::vector<std::string> selection = extends ? sequence_.selection() : std::vector<std::string>();
    for (const auto &[name, strip] : sequence_.edit().strips) {
      if (box_of(strip).intersects(area) && !std::ranges::contains(selection, name)) {
        selection.push_back(name);
      }
    }
    sequence_.select(selection);
  }
  else if (drag_ == Drag::Move && !has_moved_ && !is_grabbing_) {
    sequence_.select({sequence_.selection().back()});
  }
  if (!is_grabbing_) {
    finish(true);
  }
}

void StripCanvas::mouseDoubleClickEvent(QMouseEvent *event)
{
  const dna::Strip *strip = sequence_.edit().strips.find(hit_at(event->position()).strip);
  if (strip != nullptr && io::is_shot(strip->path) && event->button() == Qt::LeftButton &&
      drag_ == Drag::None) {
    attempt([&] { sequence_.open_shot(strip->path); });
  }
  else {
    mousePressEvent(event);
  }
}

void StripCanvas::wheelEvent(QWheelEvent *event)
{
  if (!changes_strips()) {
    const Scroll scroll = *scroll_of(*event, 1.0);
    is_framed_ = false;
    axis_.zoom(scroll.zoom, event->position().x());
    axis_.pan(scroll.slide.x);
    update();
  }
}

bool StripCanvas::event(QEvent *event)
{
  // No command may change the edit in the middle of a drag.
  if (changes_strips() && (event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress)) {
    const int key = static_cast<QKeyEvent *>(event)->key();
    if (event->type() == QEvent::KeyPress &&
        (key == Qt::Key_Escape || key == Qt::Key_Return || key == Qt::Key_Enter)) {
      finish(key != Qt::Key_Escape);
    }
    event->accept();
    return true;
  }
  if (event->type() == QEvent::ToolTip) {
    const auto *help = static_cast<QHelpEvent *>(event);
    const QString tip = tip_at(help->pos());
    QToolTip::showText(help->globalPos(), tip.isEmpty() ? tip : Qt::convertFromPlainText(tip), this);
    return true;
  }
  return QWidget::event(event);
}

} // namespace horopter::editors
