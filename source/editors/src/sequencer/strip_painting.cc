#include "sequencer/strip_canvas.hh"

#include "io/shot_file.hh"
#include "widgets/theme.hh"

#include <QPainter>
#include <QPainterPath>

namespace horopter::editors {

namespace {

constexpr QColor shot_color{0x3f, 0x7d, 0x78};
constexpr QColor picture_color{0x70, 0x5f, 0xa3};
constexpr QColor near_color{0xf0, 0x9a, 0x6b};
constexpr QColor far_color{0x6f, 0xaa, 0xf2};

QColor faded(QColor color, int alpha)
{
  color.setAlpha(alpha);
  return color;
}

/// Parallax, in percent, up a part of the canvas. Far is up.
struct DepthAxis {
  QRectF area;
  float lowest;
  float highest;

  double y_of(float parallax) const
  {
    return area.bottom() - area.height() * (parallax - lowest) / (highest - lowest);
  }
};

DepthAxis depth_axis(const QRectF &area, const Script &script, float in_front, float behind)
{
  float lowest = in_front;
  float highest = behind;
  for (const auto &[frame, depth] : script.frames) {
    lowest = depth ? std::min(lowest, depth->near) : lowest;
    highest = depth ? std::max(highest, depth->far) : highest;
  }
  // In steps, so that it keeps still under a small change.
  return {area.adjusted(0, 18, 0, -4), std::floor(2.0f * lowest - 0.2f) / 2.0f,
          std::ceil(2.0f * highest + 0.2f) / 2.0f};
}

/// Of frames in a row that have one strip.
struct Lines {
  QPolygonF near, far, subject;

  void paint(QPainter &painter, const QRectF &budget) const
  {
    QPolygonF band = near;
    std::ranges::reverse(band);
    band += far;
    painter.setPen(Qt::NoPen);
    painter.setBrush(faded(color::text, 26));
    painter.drawPolygon(band);
    painter.save();
    painter.setClipRegion(painter.clipRegion().subtracted(budget.adjusted(0, -1, 0, 1).toRect()));
    painter.setBrush(faded(color::fault, 150));
    painter.drawPolygon(band);
    painter.restore();
    for (const auto &[line, pen] : {std::pair(&far, QPen(far_color, 1.3)),
                                    {&near, QPen(near_color, 1.3)},
                                    {&subject, QPen(color::keyframe, 2.2)}}) {
      painter.setPen(pen);
      painter.drawPolyline(*line);
    }
  }
};

void paint_cut(QPainter &painter, const render::ScriptCut &cut, double x, const QRectF &area,
               double &free_from)
{
  const QColor tone = cut.is_fault ? color::fault : color::disabled;
  painter.fillRect(QRectF(x - (cut.is_fault ? 1 : 0.5), area.top(), cut.is_fault ? 2 : 1, area.height()),
                   tone);
  if (!cut.jump || cut.is_bridged) {
    return;
  }
  const QString text = qt(fmt::format("{}{:+.2f}%", cut.is_fault ? "Jump " : "",
                                      std::abs(*cut.jump) < 0.005f ? 0.0f : *cut.jump));
  const double width = painter.fontMetrics().horizontalAdvance(text) + 12.0;
  const QRectF label(x - width / 2, area.top() + 2, width, 17);
  if (label.left() < free_from && !cut.is_fault) {
    return;
  }
  free_from = label.right();
  painter.setPen(Qt::NoPen);
  painter.setBrush(cut.is_fault ? color::fault : color::header);
  painter.drawRoundedRect(label, 4, 4);
  painter.setPen(cut.is_fault ? color::gap : color::muted);
  painter.drawText(label, Qt::AlignCenter, text);
}

} // namespace

void StripCanvas::paint_strip(QPainter &painter, const std::string &name, const dna::Strip &strip) const
{
  const dna::Edit &edit = sequence_.edit();
  const QRectF whole = box_of(strip).adjusted(0.5, 0.5, -0.5, -0.5);
  const QRectF box = whole.intersected(QRectF(margin - 20, 0, width(), height()));
  const render::Media::Known known = context_.media()->known(strip);
  const bool overruns = known.footage && !known.footage->is_endless &&
                        (strip.source_start < known.footage->first ||
                         strip.source_frame(strip.end() - 1) > known.footage->last);
  const QColor fill = !known.error.empty() || overruns ? color::fault.darker(190)
                      : strip.path.empty()             ? color::gap
                      : io::is_shot(strip.path)        ? shot_color
                                                       : picture_color;
  painter.setOpacity(strip.muted ? 0.35 : 1.0);
  painter.setPen(Qt::NoPen);
  painter.setBrush(fill);
  painter.drawRoundedRect(box, 4, 4);

  double text_left = box.left();
  if (strip.transition_length() > 0) {
    const QRectF span(whole.topLeft(),
                      QPointF(x_of(strip.start + strip.transition_length()), whole.bottom()));
    painter.setBrush(faded(Qt::black, 90));
    painter.drawPolygon(QPolygonF{span.topLeft(), span.topRight(), span.bottomLeft()});
    painter.setPen(faded(Qt::white, 130));
    painter.drawLine(span.bottomLeft(), span.topRight());
    painter.drawLine(strip.transition.type == dna::TransitionType::Dissolve ? span.topLeft()
                                                                            : span.topRight(),
                     span.bottomRight());
    text_left = span.right() < box.right() - 70 ? span.right() : text_left;
  }

  const QString file = !known.error.empty() ? "cannot be read"
                       : overruns           ? "longer than its footage"
                                            : qt(strip.path.filename().string());
  const QString details = file + (strip.tweak.is_empty() ? "" : ", tweaked") +
                          (strip.shift == 0.0f || kernel::is_animated(edit, kernel::strip_path(name, "shift"))
                               ? ""
                               : qt(fmt::format(", shift {:+.2f}%", strip.shift)));
  const QRectF text(QPointF(std::max(text_left, margin) + 9, box.top()), box.bottomRight() - QPointF(5, 0));
  const auto write = [&](const QString &words, const QColor &tone, const QRectF &line) {
    painter.setPen(tone);
    painter.drawText(line, Qt::AlignVCenter,
                     fontMetrics().elidedText(words, Qt::ElideRight, int(line.width())));
  };
  if (text.width() > 14 && text.height() > 32) {
    write(qt(name), Qt::white, text.adjusted(0, 2, 0, -text.height() / 2));
    write(details, faded(Qt::white, 150), text.adjusted(0, text.height() / 2 - 3, 0, -4));
  }
  else if (text.width() > 14 && text.height() > 10) {
    write(qt(name), Qt::white, text);
  }
  painter.setOpacity(1.0);

  const bool is_selected = std::ranges::contains(sequence_.selection(), name);
  painter.setBrush(Qt::NoBrush);
  painter.setPen(!is_selected ? QPen(strip.path.empty() ? color::outline : color::gap, 1)
                 : name == sequence_.selection().back() ? QPen(color::active, 2)
                                                        : QPen(color::active.darker(135), 2));
  painter.drawRoundedRect(is_selected ? box.adjusted(0.5, 0.5, -0.5, -0.5) : box, 4, 4);

  const rna::Curve *curve = kernel::keys(edit, kernel::strip_path(name, "shift"));
  painter.setPen(color::gap);
  painter.setBrush(color::keyframe);
  for (const rna::Key &key : curve ? std::span(*curve) : std::span<const rna::Key>()) {
    if (strip.covers(int(key.frame)) && axis_.shows(key.frame)) {
      painter.drawPolygon(
          QPolygonF{{0, -4}, {4, 0}, {0, 4}, {-4, 0}}.translated(x_of(key.frame + 0.5), box.bottom() - 4));
    }
  }
}

void StripCanvas::paint_channels(QPainter &painter) const
{
  const QRectF area = channels_area();
  painter.setClipRect(area);
  for (int channel = 1; channel <= channels_; channel++) {
    const QRectF row(0, area.bottom() - channel * channel_height(), width(), channel_height());
    painter.fillRect(QRectF(0, row.top(), width(), 1), QColor(0, 0, 0, 50));
    painter.setPen(color::disabled);
    painter.drawText(QRectF(0, row.top(), margin - 10, row.height()), Qt::AlignRight | Qt::AlignVCenter,
                     row.height() > 11 ? QString::number(channel) : QString());
  }
  painter.setClipRect(area.adjusted(margin, 0, 0, 0));
  for (const auto &[name, strip] : sequence_.edit().strips) {
    if (box_of(strip).right() > margin && box_of(strip).left() < width()) {
      paint_strip(painter, name, strip);
    }
  }
  if (sequence_.edit().strips.empty()) {
    painter.setPen(color::muted);
    painter.drawText(area, Qt::AlignCenter,
                     "Add shots, stereo pictures and movies with Shift+A, or drop them here");
  }
  if (snapped_to_) {
    painter.fillRect(QRectF(x_of(*snapped_to_) - 0.5, 0, 1, height()), Qt::white);
  }
  if (drag_ == Drag::Box) {
    painter.setPen(QPen(color::text, 1, Qt::DashLine));
    painter.setBrush(faded(color::text, 20));
    painter.drawRect(QRectF(press_position_, last_position_).normalized());
  }
}

void StripCanvas::paint_script(QPainter &painter) const
{
  const dna::Edit &edit = sequence_.edit();
  const Script &script = sequence_.live().script();
  const QRectF area = script_area();
  const optics::DepthBudget limits = edit.scene.screen.budget();
  const float in_front = 100.0f * limits.in_front;
  const float behind = 100.0f * limits.behind;
  const DepthAxis depths = depth_axis(area, script, in_front, behind);
  const QRectF budget(QPointF(margin, depths.y_of(behind)), QPointF(width(), depths.y_of(in_front)));

  painter.setClipping(false);
  painter.fillRect(QRectF(0, area.top() - 3, width(), 3), color::gap);
  painter.fillRect(budget, faded(color::good, 20));
  for (const float level : {in_front, behind, 0.0f}) {
    const double y = std::round(depths.y_of(level));
    painter.fillRect(QRectF(margin, y, width(), 1),
                     level == 0.0f ? faded(color::text, 110) : faded(color::good, 110));
    if (level == 0.0f || std::abs(y - depths.y_of(0.0f)) > 12) {
      painter.setPen(level == 0.0f ? color::muted : color::good.darker(120));
      painter.drawText(QRectF(0, y - 10, margin - 7, 20), Qt::AlignRight | Qt::AlignVCenter,
                       level == 0.0f ? "Screen" : qt(fmt::format("{:+.2g}%", level)));
    }
  }

  painter.setClipRect(area.adjusted(margin, 0, 0, 0));
  for (const kernel::Run &run : kernel::runs_of(edit)) {
    if (x_of(run.last + 1) < margin || x_of(run.first) > width()) {
      continue;
    }
    Lines lines;
    const auto add = [&](double frame, const render::Depth &depth) {
      lines.near << QPointF(x_of(frame), depths.y_of(depth.near));
      lines.far << QPointF(x_of(frame), depths.y_of(depth.far));
      lines.subject << QPointF(x_of(frame), depths.y_of(depth.subject));
    };
    for (const auto &[frame, depth] :
         std::ranges::subrange(script.frames.lower_bound(run.first), script.frames.upper_bound(run.last))) {
      if (!depth) {
        std::exchange(lines, {}).paint(painter, budget);
        continue;
      }
      add(frame + (frame == run.first ? 0.0 : 0.5), *depth);
      if (frame == run.last) {
        add(frame + 1.0, *depth);
      }
    }
    lines.paint(painter, budget);
  }
  double free_from = 0.0;
  for (const render::ScriptCut &cut : script.cuts) {
    if (axis_.shows(cut.frame())) {
      paint_cut(painter, cut, x_of(cut.frame()), area, free_from);
    }
  }

  QRectF legend(0, area.top() + 2, width() - 10, 17);
  const char *state = script.is_complete || edit.strips.empty() ? "" : "measuring…";
  for (const auto &[word, tone] : {std::pair("Far", far_color),
                                   {"Subject", color::keyframe},
                                   {"Near", near_color},
                                   {state, color::disabled}}) {
    painter.setPen(tone);
    painter.drawText(legend, Qt::AlignRight | Qt::AlignVCenter, word);
    legend.setRight(legend.right() - fontMetrics().horizontalAdvance(word) - 12);
  }
}

void StripCanvas::paintEvent(QPaintEvent * /*event*/)
{
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.fillRect(rect(), color::well);
  painter.fillRect(
      QRectF(QPointF(x_of(1), 0), QPointF(x_of(kernel::last_frame(sequence_.edit()) + 1), height())),
      color::stripe);
  painter.fillRect(QRectF(0, 0, margin, height()), color::panel);
  axis_.paint_ruler(painter, context_.frame());
  paint_channels(painter);
  paint_script(painter);
  axis_.paint_playhead(painter, context_.frame());
}

} // namespace horopter::editors
