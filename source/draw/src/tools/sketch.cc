#include "tools/sketch.hh"

namespace horopter::draw {

namespace {

/// A point on the canvas.
struct Spot {
  float2 position;
  float inverse_depth;
  /// How far along its line it is.
  float along = 0.0f;
};

class Projector {
public:
  Projector(const Framing &framing, std::optional<Eye> eye)
      : framing_(framing), eye_(eye), view_(framing.view(framing.eye_of({.eye = eye})))
  {
  }

  /// Calls emit(from, to) for each straight piece that is in front of the eye.
  template<typename Emit> void line(const float3 &from, const float3 &to, const Emit &emit) const
  {
    float2 span(0.0f, 1.0f);
    const float2 ahead(ahead_of_clip(from), ahead_of_clip(to));
    if (ahead.x < 0.0f && ahead.y < 0.0f) {
      return;
    }
    if (ahead.x < 0.0f || ahead.y < 0.0f) {
      span[ahead.x < 0.0f ? 0 : 1] = ahead.x / (ahead.x - ahead.y);
    }
    const int pieces = is_curved() ? pieces_for(from, to) : 1;
    std::optional<Spot> last;
    for (int index = 0; index <= pieces; index++) {
      const float along = mix(span.x, span.y, float(index) / pieces);
      const std::optional<Spot> next = spot(mix(from, to, along), along);
      if (last && next && !crosses_seam(*last, *next)) {
        emit(*last, *next);
      }
      last = next;
    }
  }

  /// The part of a triangle that is in front of the eye. Nothing if it cannot be drawn flat.
  std::vector<Spot> polygon(const std::array<float3, 3> &corners) const
  {
    std::vector<Spot> spots;
    bool whole = true;
    const auto add = [&](const float3 &point) {
      const std::optional<Spot> next = spot(point);
      whole = whole && next && (spots.empty() || !crosses_seam(spots[0], *next));
      spots.push_back(next.value_or(Spot{float2(0.0f), 0.0f}));
    };
    for (int index = 0; index < 3; index++) {
      const float3 &from = corners[index];
      const float3 &to = corners[(index + 1) % 3];
      const float2 ahead(ahead_of_clip(from), ahead_of_clip(to));
      if (ahead.x >= 0.0f) {
        add(from);
      }
      if ((ahead.x < 0.0f) != (ahead.y < 0.0f)) {
        add(mix(from, to, ahead.x / (ahead.x - ahead.y)));
      }
    }
    return whole ? spots : std::vector<Spot>();
  }

private:
  bool is_curved() const { return framing_.camera.optics.is_panoramic(); }

  float ahead_of_clip(const float3 &point) const
  {
    return is_curved() ? 1.0f : view_.depth(point) - framing_.camera.optics.clip_start;
  }

  int pieces_for(const float3 &from, const float3 &to) const
  {
    const float nearest = std::max(std::min(view_.depth(from), view_.depth(to)), 1e-9f);
    return int(std::min(24.0f * length(to - from) / nearest, 63.0f)) + 1;
  }

  bool crosses_seam(const Spot &a, const Spot &b) const
  {
    return is_curved() && (a.position - b.position).length() > 0.15f * framing_.picture.size.y;
  }

  std::optional<Spot> spot(const float3 &point, float along = 0.0f) const
  {
    const std::optional<float2> position = framing_.project(point, eye_);
    return position ? std::optional(Spot{*position, 1.0f / view_.depth(point), along}) : std::nullopt;
  }

  const Framing &framing_;
  std::optional<Eye> eye_;
  optics::View view_;
};

void add_line(std::vector<InkVertex> &ink, const Spot &from, const Spot &to, const Pen &pen,
              const Pen &end_pen, float scale)
{
  const float half_width = 0.5f * pen.width * scale;
  const float reach = half_width + 1.0f;
  const float2 along = (to.position - from.position).normalized();
  const auto corner = [&](const Spot &spot, float side) {
    return InkVertex{spot.position + float2(-along.y, along.x) * (side * reach),
                     mix(pen.color, end_pen.color, spot.along),
                     {spot.inverse_depth, side * reach, half_width, pen.hidden}};
  };
  ink.insert(ink.end(), {corner(from, -1.0f), corner(from, 1.0f), corner(to, 1.0f), corner(from, -1.0f),
                         corner(to, 1.0f), corner(to, -1.0f)});
}

} // namespace

void Sketch::line(const float3 &from, const float3 &to, const Pen &pen, const Pen &end_pen)
{
  if (pen.color.w > 0.0f || end_pen.color.w > 0.0f) {
    strokes_.push_back({from, to, pen, end_pen});
  }
}

void Sketch::loop(std::span<const float3> corners, const Pen &pen)
{
  for (size_t index = 0; index < corners.size(); index++) {
    line(corners[index], corners[(index + 1) % corners.size()], pen);
  }
}

void Sketch::patch(std::span<const float3> corners, const Pen &pen)
{
  for (size_t index = 2; index < corners.size(); index++) {
    triangles_.push_back({{corners[0], corners[index - 1], corners[index]}, pen});
  }
}

void Sketch::flat_line(float2 from, float2 to, const Pen &pen)
{
  const Pen on_top{pen.color, pen.width, 1.0f};
  flat_strokes_.push_back({{from.x, from.y, 0.0f}, {to.x, to.y, 0.0f}, on_top, on_top});
}

void Sketch::flat_box(const Area &area, const Pen &pen)
{
  const std::array corners{area.origin, float2(area.end().x, area.origin.y), area.end(),
                           float2(area.origin.x, area.end().y)};
  for (int side = 0; side < 4; side++) {
    flat_line(corners[side], corners[(side + 1) % 4], pen);
  }
}

std::vector<InkVertex> Sketch::flat_ink(float scale) const
{
  std::vector<InkVertex> ink;
  for (const auto &[from, to, pen, end_pen] : flat_strokes_) {
    add_line(ink, {{from.x, from.y}, 0.0f}, {{to.x, to.y}, 0.0f}, pen, end_pen, scale);
  }
  return ink;
}

std::vector<InkVertex> Sketch::ink(const Framing &framing, std::optional<Eye> eye) const
{
  const Projector projector(framing, eye);
  std::vector<InkVertex> ink = flat_ink(framing.scale);
  for (const Stroke &stroke : strokes_) {
    projector.line(stroke.from, stroke.to, [&](const Spot &from, const Spot &to) {
      add_line(ink, from, to, stroke.pen, stroke.end_pen, framing.scale);
    });
  }
  for (const auto &[corners, pen] : triangles_) {
    const std::vector<Spot> spots = projector.polygon(corners);
    for (size_t index = 2; index < spots.size(); index++) {
      for (const Spot &spot : {spots[0], spots[index - 1], spots[index]}) {
        ink.push_back({spot.position, pen.color, {spot.inverse_depth, 0.0f, 1.0f, pen.hidden}});
      }
    }
  }
  return ink;
}

float Sketch::distance_to(const Framing &framing, const Pointer &pointer) const
{
  const Projector projector(framing, framing.eye_of(pointer));
  float nearest = infinity;
  for (const Stroke &stroke : strokes_) {
    projector.line(stroke.from, stroke.to, [&](const Spot &from, const Spot &to) {
      const float2 run = to.position - from.position;
      const float2 offset = pointer.position - from.position;
      const float along = std::clamp(offset.dot(run) / std::max(run.length2(), 1e-12f), 0.0f, 1.0f);
      nearest = std::min(nearest, (offset - run * along).length() / framing.scale);
    });
  }
  for (const Triangle &triangle : triangles_) {
    const std::vector<Spot> spots = projector.polygon(triangle.corners);
    size_t to_the_left = 0;
    for (size_t index = 0; index < spots.size(); index++) {
      const float2 edge = spots[(index + 1) % spots.size()].position - spots[index].position;
      to_the_left += edge.cross(pointer.position - spots[index].position) > 0.0f ? 1 : 0;
    }
    if (!spots.empty() && to_the_left % spots.size() == 0) {
      return 0.0f;
    }
  }
  return nearest;
}

std::vector<float3> ellipse(const float3 &center, const float3 &across, const float3 &down, int count)
{
  std::vector<float3> points(count);
  for (int index = 0; index < count; index++) {
    const float angle = 2.0f * pi * index / count;
    points[index] = center + across * std::cos(angle) + down * std::sin(angle);
  }
  return points;
}

std::array<float3, 4> rectangle(const float3 &center, const float3 &across, const float3 &down)
{
  return {center - across - down, center + across - down, center + across + down, center - across + down};
}

} // namespace horopter::draw
