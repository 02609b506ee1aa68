#include "timeline/dope_sheet.hh"

#include "gl/stereo_editor.hh"
#include "kernel/properties.hh"
#include "rna/access.hh"
#include "widgets/theme.hh"

#include <QMouseEvent>
#include <QPainter>

namespace horopter::editors {

namespace {

constexpr double names_width = 210.0;
constexpr double ruler_height = TimeAxis::ruler_height;
constexpr double row_height = 19.0;
constexpr double key_radius = 4.5;

/// As in "Camera: Focal Length".
QString row_name(const dna::Shot &shot, const std::string &path)
{
  if (!rna::has_path(rna::ref(shot), path)) {
    return {};
  }
  const QStringList parts = qt(path).split('.');
  const int owner = path.starts_with("compositor.") ? 2 : parts.size() > 2 && parts[0].endsWith('s') ? 1 : 0;
  const bool is_numbered = owner + 2 < parts.size() && parts[owner + 1].toInt() > 0;
  return parts.mid(owner, is_numbered ? 2 : 1).join('.') + ": " + qt(kernel::property(shot, path).label);
}

} // namespace

DopeSheet::DopeSheet(Context &context) : context_(context), axis_(*this, names_width)
{
  setObjectName("dope_sheet");
  setMinimumSize(int(names_width) + 60, int(ruler_height + row_height));
  context.observe(this, changed::file, [this] { drag_ = Drag::None; });
}

void DopeSheet::refresh()
{
  // Other objects' keyframes would bury the selection's, so they show only when nothing is selected.
  paths_.clear();
  std::set<std::string, std::less<>> owners{std::from_range, context_.selection()};
  const bool shows_all = owners.empty();
  owners.insert(context_.shot().scene.camera);
  for (const auto &[path, curve] : context_.shot().animation.curves()) {
    constexpr std::string_view prefix = "objects.";
    bool is_listed = shows_all || !path.starts_with(prefix);
    for (size_t end = path.find('.', prefix.size()); end != std::string::npos;
         end = path.find('.', end + 1)) {
      is_listed =
          is_listed || owners.contains(std::string_view(path).substr(prefix.size(), end - prefix.size()));
    }
    if (is_listed && rna::has_path(rna::ref(context_.shot()), path)) {
      paths_.push_back(path);
    }
  }
  std::erase_if(selected_, [&](const auto &key) {
    return !std::ranges::binary_search(paths_, key.first) ||
           !std::ranges::contains(*context_.shot().animation.find(key.first), key.second, &rna::Key::frame);
  });
  if (std::exchange(range_, context_.range(Reel::Shot)) != range_) {
    frame_all();
  }
  scroll_by({});
}

void DopeSheet::frame_all()
{
  axis_.show_range(range_.first, range_.last);
  update();
}

void DopeSheet::select_all()
{
  for (const std::string &path : paths_) {
    for (const rna::Key &key : *context_.shot().animation.find(path)) {
      selected_.emplace(path, key.frame);
    }
  }
  update();
}

void DopeSheet::delete_selected()
{
  if (!selected_.empty()) {
    context_.edit("Delete Keyframes", [&](dna::Shot &shot) {
      for (const auto &[path, frame] : selected_) {
        kernel::remove_key(shot, path, frame);
      }
    });
  }
}

void DopeSheet::set_interpolation(rna::Interpolation interpolation)
{
  if (!selected_.empty()) {
    context_.edit("Set Interpolation", [&](dna::Shot &shot) {
      for (const auto &[path, frame] : selected_) {
        rna::Key key = *std::ranges::find(*shot.animation.find(path), frame, &rna::Key::frame);
        key.interpolation = interpolation;
        shot.animation.set_key(path, key);
      }
    });
  }
}

QPointF DopeSheet::position_of(double frame, int row) const
{
  return {axis_.x_of(frame), ruler_height + (row + 0.5) * row_height - scroll_};
}

std::span<const std::string> DopeSheet::paths_in(int row) const
{
  return row == 0 ? std::span(paths_) : std::span(paths_).subspan(row - 1, 1);
}

DopeSheet::Keys DopeSheet::keys_at(QPointF position) const
{
  const int row = int((position.y() - ruler_height + scroll_) / row_height);
  if (position.y() < ruler_height || row > int(paths_.size())) {
    return {};
  }
  Keys keys;
  double nearest = key_radius + 2.0;
  for (const std::string &path : paths_in(row)) {
    for (const rna::Key &key : *context_.shot().animation.find(path)) {
      const double distance = std::abs(position_of(key.frame, row).x() - position.x());
      if (distance < nearest) {
        nearest = distance;
        keys.clear();
      }
      if (distance == nearest) {
        keys.emplace(path, key.frame);
      }
    }
  }
  return keys;
}

void DopeSheet::scroll_by(QPointF pixels)
{
  axis_.pan(pixels.x());
  const double hidden = ruler_height + double(paths_.size() + 1) * row_height - height();
  scroll_ = std::clamp(scroll_ - pixels.y(), 0.0, std::max(hidden, 0.0));
  update();
}

void DopeSheet::move_keys(float by, Gesture gesture)
{
  selected_.clear();
  for (const auto &[path, frame] : keys_at_press_) {
    selected_.emplace(path, frame + by);
  }
  const auto move = [&](dna::Shot &shot) {
    // Not the rows: a job that ends during the drag may add some.
    for (const std::string &path : std::set(std::from_range, std::views::keys(keys_at_press_))) {
      rna::Curve keys = *animation_at_press_.find(path);
      // Moved keys come last, and so replace those that they land on.
      for (rna::Key &key : std::ranges::stable_partition(
               keys, [&](const rna::Key &key) { return !keys_at_press_.contains({path, key.frame}); })) {
        key.frame += by;
      }
      shot.animation.set_curve(path, std::move(keys));
    }
  };
  context_.edit("Move Keyframes", move, gesture);
}

void DopeSheet::mousePressEvent(QMouseEvent *event)
{
  refresh();
  last_position_ = event->position();
  if (event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::AltModifier)) {
    drag_ = Drag::Pan;
  }
  else if (event->button() == Qt::LeftButton && last_position_.x() >= names_width) {
    const Keys keys = keys_at(last_position_);
    const bool keeps_selection = !keys.empty() && std::ranges::includes(selected_, keys);
    if (!keeps_selection && !event->modifiers().testFlag(Qt::ShiftModifier)) {
      selected_.clear();
    }
    selected_.insert_range(keys);
    drag_ = keys.empty() ? Drag::Scrub : Drag::Keyframes;
    press_frame_ = axis_.frame_at(last_position_.x());
    moved_by_ = 0.0f;
    keys_at_press_ = selected_;
    animation_at_press_ = context_.shot().animation;
    mouseMoveEvent(event);
    update();
  }
}

void DopeSheet::mouseMoveEvent(QMouseEvent *event)
{
  const double frame = axis_.frame_at(event->position().x());
  const auto by = float(std::round(frame - press_frame_));
  if (drag_ == Drag::Pan) {
    scroll_by(event->position() - last_position_);
  }
  else if (drag_ == Drag::Scrub) {
    context_.set_frame(int(std::lround(frame)), Reel::Shot);
  }
  else if (drag_ == Drag::Keyframes && std::exchange(moved_by_, by) != by) {
    move_keys(by, Gesture::Moving);
  }
  last_position_ = event->position();
}

void DopeSheet::mouseReleaseEvent(QMouseEvent * /*event*/)
{
  if (std::exchange(drag_, Drag::None) == Drag::Keyframes) {
    move_keys(moved_by_, moved_by_ == 0.0f ? Gesture::Abandoned : Gesture::Finished);
  }
}

void DopeSheet::wheelEvent(QWheelEvent *event)
{
  const Scroll scroll = *scroll_of(*event, 1.0);
  if (event->position().x() < names_width) {
    scroll_by({0.0, event->angleDelta().y() / 3.0});
    return;
  }
  axis_.zoom(scroll.zoom, event->position().x());
  scroll_by({scroll.slide.x, scroll.slide.y});
}

void DopeSheet::paint_row(QPainter &painter, int row) const
{
  const QRectF name(row == 0 ? 10 : 20, position_of(0, row).y() - row_height / 2, names_width - 26,
                    row_height);
  painter.setClipRect(QRectF(0, ruler_height, width(), height()));
  painter.setPen(row == 0 ? color::text : color::muted);
  const QString text = row == 0 ? "Summary" : row_name(context_.shot(), paths_[row - 1]);
  painter.drawText(name, Qt::AlignVCenter,
                   fontMetrics().elidedText(text, Qt::ElideMiddle, int(name.width())));

  // One diamond to a pixel, however many keys there are.
  std::map<int, bool> is_selected_at;
  for (const std::string &path : paths_in(row)) {
    const rna::Curve *curve = context_.shot().animation.find(path);
    for (const rna::Key &key : curve ? std::span(*curve) : std::span<const rna::Key>()) {
      if (axis_.shows(key.frame)) {
        is_selected_at[qRound(position_of(key.frame, row).x())] |= selected_.contains({path, key.frame});
      }
    }
  }
  painter.setPen(color::gap);
  for (const auto &[x, is_selected] : is_selected_at) {
    const QPolygonF diamond{{0, -key_radius}, {key_radius, 0}, {0, key_radius}, {-key_radius, 0}};
    painter.setBrush(is_selected ? color::active : color::text);
    painter.drawPolygon(diamond.translated(x, name.center().y()));
  }
}

void DopeSheet::paintEvent(QPaintEvent * /*event*/)
{
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.fillRect(rect(), color::well);
  painter.fillRect(QRectF(QPointF(position_of(range_.first, 0).x(), 0),
                          QPointF(position_of(range_.last, 0).x(), height())),
                   color::stripe);
  painter.fillRect(QRectF(0, 0, names_width, height()), color::panel);
  axis_.paint_ruler(painter, context_.shown_frame());
  axis_.paint_playhead(painter, context_.shown_frame());
  const int last_row = std::min(int(paths_.size()), int((scroll_ + height()) / row_height));
  for (int row = int(scroll_ / row_height); row <= last_row; row++) {
    paint_row(painter, row);
  }
}

} // namespace horopter::editors
