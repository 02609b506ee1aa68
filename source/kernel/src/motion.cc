#include "motion.hh"

#include <Imath/ImathEuler.h>
#include <Imath/ImathQuat.h>

namespace horopter::kernel {

namespace {

constexpr double degree = std::numbers::pi / 180.0;

Imath::Quatd quaternion(std::span<const float> xyzw)
{
  return {xyzw[3], xyzw[0], xyzw[1], xyzw[2]};
}

/// XYZ Euler angles of a rotation, in degrees.
float3 angles_of(const Imath::M33d &rotation, const float3 &near_rotation)
{
  const Imath::M33d &m = rotation;
  const double cos_y = std::hypot(m[0][0], m[0][1]);
  // Where X and Z turn about one axis, X takes it all. Z is whatever is left, so errors in X cancel.
  const double x = cos_y < 1e-6 ? std::atan2(-m[2][1], m[1][1]) : std::atan2(m[1][2], m[2][2]);
  const double z = std::atan2(std::sin(x) * m[2][0] - std::cos(x) * m[1][0],
                              std::cos(x) * m[1][1] - std::sin(x) * m[2][1]);
  const Imath::V3d angles = Imath::V3d(x, std::atan2(-m[0][2], cos_y), z) / degree;
  const Imath::V3d near(near_rotation);
  const auto unwound = [&](Imath::V3d turned) {
    for (int i = 0; i < 3; i++) {
      turned[i] = near[i] + std::remainder(turned[i] - near[i], 360.0) + 0.0;
    }
    return turned;
  };
  const Imath::V3d direct = unwound(angles);
  const Imath::V3d flipped = unwound({angles.x + 180.0, 180.0 - angles.y, angles.z + 180.0});
  return float3((flipped - near).length2() < (direct - near).length2() - 1e-6 ? flipped : direct);
}

float3 channel(const dna::Shot &shot, std::string_view name, const dna::Object &object,
               std::string_view property, const float3 &still, double frame)
{
  if (const rna::Curve *curve =
          shot.animation.empty() ? nullptr : shot.animation.find(object_path(name, property))) {
    return std::get<float3>(rna::value_at(*curve, frame));
  }
  const dna::Track *track = imported_track(object, property);
  if (track == nullptr) {
    return still;
  }
  const bool is_rotation = property == "rotation";
  const std::vector<float> values = sample(*track, frame / shot.scene.fps, is_rotation);
  return is_rotation ? angles_of(quaternion(values).toMatrix33(), still)
                     : float3(values[0], values[1], values[2]);
}

} // namespace

std::vector<float> sample(const dna::Track &track, double seconds, bool is_quaternion)
{
  const bool cubic = track.curve == dna::Track::Curve::Cubic;
  const size_t runs = cubic ? 3 : 1;
  const size_t width = track.values.size() / (track.times.size() * runs);
  const auto run = [&](size_t key, int part = 0) {
    return std::span(track.values).subspan((key * runs + (cubic ? 1 + part : 0)) * width, width);
  };
  // Times are floats, so a key that lies on a frame must be compared as one.
  const size_t next = std::ranges::upper_bound(track.times, float(seconds)) - track.times.begin();
  const size_t from = std::max<size_t>(next, 1) - 1;
  std::vector<float> values(run(from).begin(), run(from).end());
  if (next > 0 && next < track.times.size() && track.curve != dna::Track::Curve::Step) {
    const double span = double(track.times[next]) - track.times[from];
    const double t = std::clamp((seconds - track.times[from]) / span, 0.0, 1.0);
    if (is_quaternion && !cubic) {
      const Imath::Quatd q =
          Imath::slerpShortestArc(quaternion(run(from)).normalized(), quaternion(run(next)).normalized(), t);
      return {float(q.v.x), float(q.v.y), float(q.v.z), float(q.r)};
    }
    for (size_t i = 0; i < width; i++) {
      const double slopes = cubic ? (1.0 - t) * run(from, 1)[i] - t * run(next, -1)[i] : 0.0;
      values[i] =
          float(std::lerp(double(values[i]), double(run(next)[i]), cubic ? t * t * (3.0 - 2.0 * t) : t) +
                span * t * (1.0 - t) * slopes);
    }
  }
  if (is_quaternion) {
    const Imath::Quatd q = quaternion(values).normalized();
    return {float(q.v.x), float(q.v.y), float(q.v.z), float(q.r)};
  }
  return values;
}

const dna::Track *imported_track(const dna::Object &object, std::string_view property)
{
  if (!object.motion) {
    return nullptr;
  }
  const dna::Track *track = property == "location"   ? &object.motion->location
                            : property == "rotation" ? &object.motion->rotation
                            : property == "scale"    ? &object.motion->scale
                                                     : nullptr;
  return track != nullptr && *track ? track : nullptr;
}

std::string object_path(std::string_view object, std::string_view property)
{
  return fmt::format("objects.{}.{}", object, property);
}

Transform local_transform(const dna::Shot &shot, std::string_view object, double frame)
{
  const dna::Object &still = shot.objects.at(object);
  return {channel(shot, object, still, "location", still.location, frame),
          channel(shot, object, still, "rotation", still.rotation, frame),
          channel(shot, object, still, "scale", still.scale, frame)};
}

bool moves(const dna::Shot &shot, std::string_view object)
{
  return std::ranges::any_of(std::array{"location", "rotation", "scale"}, [&](const char *property) {
    return imported_track(shot.objects.at(object), property) != nullptr ||
           shot.animation.find(object_path(object, property)) != nullptr;
  });
}

std::vector<int> lineage(const dna::Shot &shot, int object)
{
  std::vector<int> line{object};
  while (!shot.objects[line.back()].parent.empty()) {
    const std::string &name = shot.objects[line.back()].parent;
    const std::optional<int> parent = shot.objects.index_of(name);
    if (!parent) {
      throw Error("the parent of '{}' is '{}', but there is no such object", shot.objects.name(line.back()),
                  name);
    }
    if (int(line.size()) > shot.objects.size()) {
      throw Error("the object '{}' is its own ancestor", name);
    }
    line.push_back(*parent);
  }
  return line;
}

float4x4 to_matrix(const Transform &transform)
{
  Imath::M44d matrix;
  matrix.translate(Imath::V3d(transform.location));
  matrix.rotate(Imath::V3d(transform.rotation) * degree);
  matrix.scale(Imath::V3d(transform.scale));
  return float4x4(matrix);
}

Transform to_transform(const float4x4 &matrix, const float3 &near_rotation)
{
  std::array<Imath::V3d, 3> axes{Imath::V3d(row(matrix, 0)), Imath::V3d(row(matrix, 1)),
                                 Imath::V3d(row(matrix, 2))};
  Imath::V3d scale(axes[0].length(), axes[1].length(), axes[2].length());
  if (axes[0].cross(axes[1]).dot(axes[2]) < 0.0) {
    scale.x = -scale.x;
    axes[0] = -axes[0];
  }
  for (int i = 0; i < 3; i++) {
    if (scale[i] == 0.0) {
      axes[i] = axes[(i + 1) % 3].cross(axes[(i + 2) % 3]);
    }
  }
  // Z is kept exactly, since that is where a camera looks.
  const Imath::V3d z = axes[2].normalized();
  const Imath::V3d x = axes[1].cross(z).normalized();
  const Imath::V3d y = z.cross(x);
  return {row(matrix, 3), angles_of({x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z}, near_rotation),
          float3(scale)};
}

float3 rotation_towards(const float3 &direction)
{
  return {degrees(std::atan2(std::hypot(direction.x, direction.y), -direction.z)), 0.0f,
          degrees(std::atan2(0.0f - direction.x, direction.y))};
}

float4x4 local_pose(const dna::Shot &shot, std::string_view object, double frame)
{
  return to_matrix(local_transform(shot, object, frame));
}

float4x4 world_pose(const dna::Shot &shot, std::string_view object, double frame)
{
  float4x4 pose;
  for (const int index : lineage(shot, shot.objects.require(object))) {
    pose *= local_pose(shot, shot.objects.name(index), frame);
  }
  return pose;
}

} // namespace horopter::kernel
