#include "tools/overlays.hh"

namespace horopter::draw {

namespace {

constexpr Pen marker_pen{{0.82f, 0.83f, 0.85f, 0.9f}, 1.25f, 0.2f};
constexpr Pen selected_pen{{1.0f, 0.62f, 0.2f, 1.0f}, 1.5f, 0.4f};

void sketch_light(Sketch &sketch, const tracer::Light &light, const float4x4 &pose, const Framing &framing,
                  const Pen &pen)
{
  const float3 place = row(pose, 3);
  const float pixel = framing.pixel_size_at(place) * framing.scale;
  const float4x4 viewer = optics::rigid_pose(tracer::middle(framing.camera.poses));
  const auto ring = [&](float radius, int count) {
    return ellipse(place, row(viewer, 0) * radius, row(viewer, 1) * radius, count);
  };
  sketch.patch(ring(3.0f * pixel, 10), pen);
  sketch.loop(ring(std::max(8.0f * pixel, light.radius), 24), pen);

  const float4x4 turn = optics::rigid_pose(pose);
  const float3 beam = row(turn, 2) * (-70.0f * pixel);
  if (light.type != tracer::LightType::Point) {
    sketch.line(place, place + beam, pen);
  }
  if (light.type == tracer::LightType::Sun) {
    for (const float3 &inner : ring(11.0f * pixel, 8)) {
      sketch.line(inner, mix(place, inner, 1.5f), pen);
    }
  }
  else if (light.type == tracer::LightType::Spot) {
    const float3 middle = place + beam * std::cos(radians(light.outer_angle));
    const float radius = length(beam) * std::sin(radians(light.outer_angle));
    sketch.loop(ellipse(middle, row(turn, 0) * radius, row(turn, 1) * radius, 32), pen);
    for (const float3 &rim : ellipse(middle, row(turn, 0) * radius, row(turn, 1) * radius, 4)) {
      sketch.line(place, rim, pen.faded(0.6f));
    }
  }
  else if (light.type == tracer::LightType::Area) {
    sketch.loop(rectangle(place, row(pose, 0) * (0.5f * light.size.x), row(pose, 1) * (0.5f * light.size.y)),
                pen);
  }
}

/// An imported scene has many empties that only group its parts. They would bury it in crosses.
bool is_mere_group(const dna::Object &object)
{
  return object.type == dna::ObjectType::Empty && !object.origin.empty();
}

void sketch_dome_guides(Sketch &sketch, const image::Format &format, const Area &frame, const Pen &pen)
{
  optics::Camera camera{.type = format.lens.type, .dome = format.lens.dome};
  camera.dome.tilt = 0.0f;
  const optics::Projection projection(camera, {format.size, {format.pixel_aspect, 1.0f}});
  // As (azimuth from the front, elevation) on a level dome, whose front is at the bottom of the picture.
  const auto curve = [&](float2 from, float2 to, const Pen &curve_pen) {
    constexpr int pieces = 96;
    std::optional<float2> last;
    for (int index = 0; index <= pieces; index++) {
      const float2 angles = mix(from, to, float(index) / pieces) * radians(1.0f);
      const auto pixel = projection.pixel({std::cos(angles.y) * std::sin(angles.x),
                                           -std::cos(angles.y) * std::cos(angles.x), -std::sin(angles.y)});
      const bool inside = pixel && pixel->y >= 0.0f && pixel->y <= format.size.y;
      if (last && inside) {
        sketch.flat_line(frame.to_canvas(*last, format.size), frame.to_canvas(*pixel, format.size),
                         curve_pen);
      }
      last = inside ? pixel : std::nullopt;
    }
  };
  for (const float elevation : {0.01f, 30.0f, 60.0f}) {
    curve({-180.0f, elevation}, {180.0f, elevation}, pen);
  }
  for (int azimuth = 0; azimuth < 360; azimuth += 90) {
    curve({float(azimuth), 0.01f}, {float(azimuth), 90.0f}, pen);
  }
  const std::array<float2, 4> safe{{{-50.0f, 10.0f}, {50.0f, 10.0f}, {50.0f, 60.0f}, {-50.0f, 60.0f}}};
  for (int side = 0; side < 4; side++) {
    curve(safe[side], safe[(side + 1) % 4], {{0.4f, 0.95f, 0.55f, 0.9f}, 1.5f});
  }
}

} // namespace

void sketch_grid(Sketch &sketch, const Framing &framing)
{
  constexpr int pieces = 6;
  const float4x4 pose = optics::rigid_pose(tracer::middle(framing.camera.poses));
  const float focus = framing.camera.optics.stereo.convergence_distance;
  const float3 subject = row(pose, 3) - row(pose, 2) * focus;
  const float radius = 3.0f * std::max(focus, std::abs(pose[3][2]));
  const float level = std::log10(radius / 8.0f);
  const float cell = std::pow(10.0f, std::floor(level));
  const float fine_share = 1.0f - (level - std::floor(level));

  for (int axis = 0; axis < 2; axis++) {
    const int other = 1 - axis;
    const double first = std::ceil((subject[other] - radius) / cell);
    for (int count = 0; count < int(2.0f * radius / cell); count++) {
      const double index = first + count;
      const auto point = [&](int step) {
        float3 position(0.0f);
        position[axis] = subject[axis] + radius * (2.0f * step / pieces - 1.0f);
        position[other] = float(index * cell);
        return position;
      };
      const float weight = std::fmod(index, 100.0) == 0.0  ? 0.6f
                           : std::fmod(index, 10.0) == 0.0 ? mix(0.4f, 0.6f, fine_share)
                                                           : 0.4f * fine_share;
      const Pen pen =
          index == 0.0 ? Pen{axis_colors[axis], 1.25f}.faded(0.7f) : Pen{{0.6f, 0.6f, 0.62f, weight}};
      const auto pen_at = [&](const float3 &position) {
        const float out = float2(position.x - subject.x, position.y - subject.y).length() / radius;
        return pen.faded(std::clamp(1.5f - 1.5f * out, 0.0f, 1.0f));
      };
      for (int step = 0; step < pieces; step++) {
        sketch.line(point(step), point(step + 1), pen_at(point(step)), pen_at(point(step + 1)));
      }
    }
  }
}

std::array<float3, 4> picture_corners(const optics::View &view, float depth)
{
  const float2 size(view.projection().size());
  const auto corner = [&](float x, float y) {
    const optics::Ray ray = *view.ray({x, y});
    return ray.at(depth / -dot(ray.direction, row(view.eye_to_world(), 2)));
  };
  return {corner(0.0f, 0.0f), corner(size.x, 0.0f), corner(size.x, size.y), corner(0.0f, size.y)};
}

void sketch_camera(Sketch &sketch, const optics::View &view, float size, const Pen &pen)
{
  const float4x4 &pose = view.eye_to_world();
  const float3 place = row(pose, 3);
  if (view.projection().type() != optics::CameraType::Perspective) {
    for (int axis = 0; axis < 3; axis++) {
      sketch.loop(
          ellipse(place, row(pose, axis) * (0.3f * size), row(pose, (axis + 1) % 3) * (0.3f * size), 32),
          pen);
    }
    sketch.line(place, place - row(pose, 2) * size, pen);
    return;
  }
  const std::array<float3, 4> unit = picture_corners(view, 1.0f);
  const std::array<float3, 4> corners = picture_corners(view, size / length(unit[0] - place));
  sketch.loop(corners, pen);
  for (const float3 &corner : corners) {
    sketch.line(place, corner, pen);
  }
  const float3 up = row(pose, 1) * length(corners[1] - corners[0]);
  sketch.loop(std::array{mix(corners[0], corners[1], 0.25f) + up * 0.04f,
                         mix(corners[0], corners[1], 0.75f) + up * 0.04f,
                         mix(corners[0], corners[1], 0.5f) + up * 0.3f},
              pen);
}

void sketch_marker(Sketch &sketch, const kernel::Snapshot &snapshot, const dna::View3D &view,
                   const Framing &framing, int object, bool selected)
{
  const dna::Object &item = snapshot.shot.objects[object];
  const auto &[pose, bounds, visible] = (*snapshot.placements)[object];
  const bool is_viewer = framing.frame && snapshot.shot.objects.name(object) == snapshot.shot.scene.camera;
  if (!view.overlays.enabled || !view.overlays.extras || !visible || is_viewer ||
      (is_mere_group(item) && !selected)) {
    return;
  }
  const Pen &pen = selected ? selected_pen : marker_pen;
  const float3 place = row(pose, 3);
  const float pixel = framing.pixel_size_at(place) * framing.scale;
  if (item.type == dna::ObjectType::Camera) {
    sketch_camera(sketch, {item.camera, snapshot.shot.render.raster, pose, std::nullopt}, 70.0f * pixel, pen);
  }
  else if (item.type == dna::ObjectType::Light) {
    sketch_light(sketch, item.light, pose, framing, pen);
  }
  else if (item.type == dna::ObjectType::Empty) {
    for (int axis = 0; axis < 3; axis++) {
      const float3 arm = normalize(row(pose, axis)) * (16.0f * pixel);
      sketch.line(place - arm, place + arm, pen);
    }
  }
}

void sketch_volume_boxes(Sketch &sketch, const kernel::Snapshot &snapshot, std::span<const int> selected)
{
  for (const tracer::Instance &instance : snapshot.scene->instances) {
    if (snapshot.scene->materials[instance.material].surface != tracer::SurfaceType::None ||
        instance.object < 0) {
      continue;
    }
    const Pen pen = std::ranges::contains(selected, instance.object) ? selected_pen : marker_pen.faded(0.35f);
    const Bounds &box = (*snapshot.placements)[instance.object].bounds;
    for (int edge = 0; edge < 12 && !box.isEmpty(); edge++) {
      const int axis = edge / 4;
      float3 from = box.min;
      from[(axis + 1) % 3] = ((edge & 1) != 0 ? box.max : box.min)[(axis + 1) % 3];
      from[(axis + 2) % 3] = ((edge & 2) != 0 ? box.max : box.min)[(axis + 2) % 3];
      float3 to = from;
      to[axis] = box.max[axis];
      sketch.line(from, to, pen);
    }
  }
}

void sketch_safe_area(Sketch &sketch, const image::Format &format, const Area &frame)
{
  using enum optics::CameraType;
  const Pen pen{{1.0f, 1.0f, 1.0f, 0.4f}};
  if (format.lens.type == Perspective) {
    // The action-safe and title-safe shares of an HD picture.
    for (const float share : {0.93f, 0.9f}) {
      sketch.flat_box({frame.origin + frame.size * (0.5f - 0.5f * share), frame.size * share}, pen);
    }
  }
  else if (format.lens.type != Equirectangular && format.lens.type != CubeMap) {
    sketch_dome_guides(sketch, format, frame, pen);
  }
}

} // namespace horopter::draw
