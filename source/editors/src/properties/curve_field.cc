#include "properties/fields.hh"

#include "compositor/spline.hh"
#include "widgets/theme.hh"

#include <QMouseEvent>
#include <QPainter>
#include <QWidget>

namespace horopter::editors {

namespace {

class CurveField : public QWidget {
public:
  explicit CurveField(Row row) : row_(std::move(row))
  {
    setFixedHeight(130);
    setContextMenuPolicy(Qt::PreventContextMenu);
  }

  void show_points(rna::Points points)
  {
    points_ = std::move(points);
    update();
  }

protected:
  void paintEvent(QPaintEvent * /*event*/) override
  {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color::well);
    painter.drawRoundedRect(rect(), 4, 4);
    painter.setPen(color::outline);
    for (const float at : {0.25f, 0.5f, 0.75f}) {
      painter.drawLine(to_widget({at, 0.0f}), to_widget({at, 1.0f}));
      painter.drawLine(to_widget({0.0f, at}), to_widget({1.0f, at}));
    }
    const compositor::Spline spline(points_);
    QPolygonF line;
    for (int step = 0; step <= 64; step++) {
      const float x = float(step) / 64.0f;
      line << to_widget({x, spline(x)});
    }
    painter.setPen(QPen(color::text, 1.3));
    painter.drawPolyline(line);
    painter.setBrush(color::text);
    for (const float2 &point : points_) {
      painter.drawEllipse(to_widget(point), 2.5, 2.5);
    }
  }

  void mousePressEvent(QMouseEvent *event) override
  {
    auto point = std::ranges::find_if(points_, [&](const float2 &other) {
      return QLineF(to_widget(other), event->position()).length() < 8;
    });
    if (event->button() == Qt::LeftButton) {
      if (point == points_.end()) {
        const float2 added = to_curve(event->position());
        point = points_.insert(std::ranges::upper_bound(points_, added.x, {}, &float2::x), added);
      }
      held_ = point - points_.begin();
    }
    else if (point != points_.end() && points_.size() > 2 && !held_) {
      points_.erase(point);
      row_.binding->set(row_.path, points_, Gesture::Finished);
    }
  }

  void mouseMoveEvent(QMouseEvent *event) override { move_held(event->position(), Gesture::Moving); }

  void mouseReleaseEvent(QMouseEvent *event) override
  {
    move_held(event->position(), Gesture::Finished);
    held_.reset();
  }

private:
  QRectF plot() const { return QRectF(rect()).adjusted(6, 6, -6, -6); }

  QPointF to_widget(float2 point) const
  {
    return plot().bottomLeft() + QPointF(point.x * plot().width(), -point.y * plot().height());
  }

  float2 to_curve(QPointF position) const
  {
    const QPointF offset = position - plot().bottomLeft();
    return {std::clamp(float(offset.x() / plot().width()), 0.0f, 1.0f),
            std::clamp(float(-offset.y() / plot().height()), 0.0f, 1.0f)};
  }

  void move_held(QPointF position, Gesture gesture)
  {
    if (!held_ || *held_ >= points_.size()) {
      return;
    }
    constexpr float least_gap = 0.002f;
    float2 point = to_curve(position);
    point.x = *held_ > 0 ? std::max(point.x, points_[*held_ - 1].x + least_gap) : point.x;
    point.x = *held_ + 1 < points_.size() ? std::min(point.x, points_[*held_ + 1].x - least_gap) : point.x;
    points_[*held_] = point;
    row_.binding->set(row_.path, points_, gesture);
  }

  Row row_;
  rna::Points points_;
  std::optional<size_t> held_;
};

} // namespace

Field make_curve_field(const Row &row)
{
  auto *field = new CurveField(row);
  return {field, [field](const rna::Value &value, const QColor &) {
            field->show_points(std::get<rna::Points>(value));
          }};
}

} // namespace horopter::editors
