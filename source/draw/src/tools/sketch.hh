#pragma once

#include "draw/framing.hh"

namespace horopter::draw {

struct Pen {
  /// Encoded for the display, with straight alpha.
  float4 color{1.0f};
  /// Before the screen's scale.
  float width = 1.0f;
  /// The share of its opacity that is left behind a surface.
  float hidden = 0.0f;

  Pen faded(float share) const { return {{color.x, color.y, color.z, color.w * share}, width, hidden}; }
};

/// A corner of a triangle on the canvas, as overlay.glsl takes it.
struct InkVertex {
  float2 position;
  float4 color;
  float4 shape;
};

/// Lines and patches in the scene's space. They are projected on the processor, by the same optics as
/// everything else, so they suit any projection, and what can be grabbed is exactly what is drawn.
class Sketch {
public:
  void line(const float3 &from, const float3 &to, const Pen &pen)
  {
    strokes_.push_back({from, to, pen, pen});
  }
  /// Its colour changes along it.
  void line(const float3 &from, const float3 &to, const Pen &pen, const Pen &end_pen);
  void loop(std::span<const float3> corners, const Pen &pen);
  /// Convex.
  void patch(std::span<const float3> corners, const Pen &pen);
  /// In the plane of the canvas, at the depth of the screen.
  void flat_line(float2 from, float2 to, const Pen &pen);
  void flat_box(const Area &area, const Pen &pen);

  std::vector<InkVertex> ink(const Framing &framing, std::optional<Eye> eye) const;
  /// Of the flat lines alone.
  std::vector<InkVertex> flat_ink(float scale) const;

  bool empty() const { return strokes_.empty() && triangles_.empty() && flat_strokes_.empty(); }
  /// In pixels before the screen's scale; zero inside a patch.
  float distance_to(const Framing &framing, const Pointer &pointer) const;

private:
  struct Stroke {
    float3 from, to;
    Pen pen, end_pen;
  };
  struct Triangle {
    std::array<float3, 3> corners;
    Pen pen;
  };

  std::vector<Stroke> strokes_;
  std::vector<Triangle> triangles_;
  std::vector<Stroke> flat_strokes_;
};

/// Points at center + across * cos + down * sin.
std::vector<float3> ellipse(const float3 &center, const float3 &across, const float3 &down, int count = 48);

/// The corners center ± across ± down, in order round it.
std::array<float3, 4> rectangle(const float3 &center, const float3 &across, const float3 &down);

/// How near the pointer must be to grab a line, in pixels before the screen's scale.
inline constexpr float grab_distance = 7.0f;

} // namespace horopter::draw
