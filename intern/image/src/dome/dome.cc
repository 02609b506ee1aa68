#include "image/dome.hh"

#include "base/parallel.hh"
#include "stored.hh"

namespace horopter::image {
namespace {

/// The distances along a unit ray at which it enters and leaves a sphere.
std::optional<float2> cross_sphere(const float3 &origin, const float3 &direction, const float3 &center,
                                   float radius)
{
  const float along = dot(center - origin, direction);
  const float spare = square(radius) - (origin + direction * along - center).length2();
  return spare < 0.0f ? std::nullopt
                      : std::optional(float2(along - std::sqrt(spare), along + std::sqrt(spare)));
}

class MirrorPath {
public:
  explicit MirrorPath(const MirrorRig &rig) : rig_(rig), aspect_(float(rig.resolution.x) / rig.resolution.y)
  {
    const float3 to_mirror = normalize(rig.mirror_position - rig.projector_position);
    const float3 level = cross(to_mirror, {0.0f, 0.0f, 1.0f});
    // Pointing straight up or down, the top of the picture is to the front.
    right_ = normalize(length(level) > 1e-4f ? level : cross(to_mirror, {0.0f, 1.0f, 0.0f}));
    const float pitch = radians(rig.projector_pitch);
    forward_ = to_mirror * std::cos(pitch) + cross(right_, to_mirror) * std::sin(pitch);
    up_ = cross(right_, forward_);
  }

  float aspect() const { return aspect_; }

  /// The direction from the dome's centre to where a position in the frame lands.
  std::optional<float3> landing(float2 position) const
  {
    const float unit = 0.5f / (rig_.throw_ratio * aspect_);
    const float3 ray =
        normalize(forward_ + (right_ * position.x + up_ * (position.y + 2.0f * rig_.lens_shift)) * unit);
    const auto mirror = cross_sphere(rig_.projector_position, ray, rig_.mirror_position, rig_.mirror_radius);
    if (!mirror || mirror->x <= 0.0f) {
      return std::nullopt;
    }
    const float3 point = rig_.projector_position + ray * mirror->x;
    const float3 normal = normalize(point - rig_.mirror_position);
    const float3 reflected = ray - normal * (2.0f * dot(ray, normal));
    const auto dome = cross_sphere(point, reflected, float3(0.0f), rig_.dome_radius);
    // Light from a part of the mirror that is behind the screen would fall on its back.
    if (!dome || dome->y <= 0.0f || (dome->x > 0.0f && point.z + reflected.z * dome->x > 0.0f)) {
      return std::nullopt;
    }
    return normalize(point + reflected * dome->y);
  }

private:
  MirrorRig rig_;
  float aspect_;
  float3 right_, forward_, up_;
};

/// In the unit square of a dome master, going on past its rim.
float2 master_position(const float3 &direction, float dome_angle)
{
  const float off_axis = std::hypot(direction.x, direction.y);
  const float radius = std::atan2(off_axis, direction.z) / radians(dome_angle);
  return float2(0.5f) + float2(direction.x, -direction.y) * (off_axis > 0.0f ? radius / off_axis : 0.0f);
}

class MirrorMesher {
public:
  explicit MirrorMesher(const MirrorRig &rig) : path_(rig), angle_(rig.dome_angle)
  {
    constexpr float cells_in_all = 320.0f * 180.0f;
    const int rows = std::max(int(std::lround(std::sqrt(cells_in_all / path_.aspect()))), 1);
    mesh_.counts = int2(int(std::lround(cells_in_all / rows)), rows) + int2(1);
    step_ = float2(2.0f * path_.aspect(), 2.0f) / float2(mesh_.counts - int2(1));
    mesh_.nodes.resize(size_t(mesh_.counts.x) * mesh_.counts.y);
  }

  WarpMesh make()
  {
    parallel_for(mesh_.counts.y, [&](int row) {
      for (int column = 0; column < mesh_.counts.x; column++) {
        mesh_.nodes[row * mesh_.counts.x + column] =
            node_at(float2(column, row) * step_ - float2(path_.aspect(), 1.0f));
      }
    });
    even_out();
    return std::move(mesh_);
  }

private:
  std::optional<float2> source_at(float2 position) const
  {
    const std::optional<float3> direction = path_.landing(position);
    return direction ? std::optional(master_position(*direction, angle_)) : std::nullopt;
  }

  /// Its intensity is, for now, the area of the dome that a cell there covers.
  WarpMesh::Node node_at(float2 position) const
  {
    WarpMesh::Node dropped{position, float2(0.0f), -1.0f};
    const std::optional<float2> source = source_at(position);
    // Nodes just past the rim stay, so that the cells across it do.
    if (!source || (*source - float2(0.5f)).length() > 0.52f) {
      return dropped;
    }
    // A straight edge misses a curve by an eighth of its second difference.
    for (const float2 &edge : {float2(step_.x, 0.0f), float2(0.0f, step_.y), step_}) {
      const auto before = source_at(position - edge);
      const auto after = source_at(position + edge);
      constexpr float tolerance = 0.06f;
      if (!before || !after || (*before + *after - *source * 2.0f).length() * angle_ / 8.0f > tolerance) {
        return dropped;
      }
    }
    const auto span = [&](float2 edge) {
      return *path_.landing(position + edge) - *path_.landing(position - edge);
    };
    return {position, *source, length(cross(span({step_.x, 0.0f}), span({0.0f, step_.y})))};
  }

  /// Light that is spread over less of the dome is dimmed to match. The dimmest quarter stays as it is, or
  /// too little would be left.
  void even_out()
  {
    std::vector<float> areas;
    for (const WarpMesh::Node &node : mesh_.nodes) {
      if (node.intensity >= 0.0f) {
        areas.push_back(node.intensity);
      }
    }
    if (areas.size() < 4) {
      throw UsageError(
          "no light gets from the projector to the dome: it misses the mirror, or the mirror faces away");
    }
    const auto reference = areas.begin() + std::ssize(areas) * 3 / 4;
    std::ranges::nth_element(areas, reference);
    for (WarpMesh::Node &node : mesh_.nodes) {
      if (node.intensity >= 0.0f) {
        node.intensity = std::pow(std::min(node.intensity / *reference, 1.0f), 1.0f / 2.2f);
      }
    }
  }

  MirrorPath path_;
  float angle_;
  float2 step_;
  WarpMesh mesh_{.name = "the mirror's mesh"};
};

/// Of a point of a dome master, in pixels from its middle with y down.
Quad grid_color(float2 point, float pixels_per_degree, float dome_angle)
{
  const float radius = point.length();
  const float from_zenith = radius / pixels_per_degree;
  const float azimuth = degrees(std::atan2(point.x, point.y));
  const float half_width = std::max(0.1f * pixels_per_degree, 0.5f);
  const auto cover = [&](float distance, float weight) {
    return std::clamp(weight * half_width + 0.5f - std::abs(distance), 0.0f, 1.0f);
  };

  const int ring = int(std::lround(from_zenith / 10.0f));
  const int spoke = int(std::lround(azimuth / 10.0f)) + 36;
  const bool is_dark = (int(from_zenith / 10.0f) + int(azimuth / 10.0f + 36.0f)) % 2 == 0;
  Quad color = Quad{1.0f, 1.0f, 1.0f, 0.0f} * (is_dark ? 0.02f : 0.04f);
  const auto paint = [&](Quad ink, float share) { color += (ink - color) * share; };
  const Quad white{1.0f, 1.0f, 1.0f, 0.0f};
  paint(white, cover(radius - 10.0f * ring * pixels_per_degree, ring % 3 == 0 ? 2.0f : 1.0f));

  const float from_spoke = radius * radians(azimuth + 360.0f - 10.0f * spoke);
  const std::array<Quad, 4> compass{
      {{0.0f, 1.0f, 0.0f}, {1.0f, 0.0f, 0.0f}, {1.0f, 1.0f, 0.0f}, {0.0f, 0.2f, 1.0f}}};
  if (spoke % 9 == 0) {
    paint(compass[spoke / 9 % 4], cover(from_spoke, 3.0f));
  }
  else if (from_zenith > 10.0f) {
    paint(white, cover(from_spoke, spoke % 3 == 0 ? 2.0f : 1.0f));
  }
  return color * std::clamp(0.5f * dome_angle * pixels_per_degree + 0.5f - radius, 0.0f, 1.0f);
}

} // namespace

WarpMesh mirror_mesh(const MirrorRig &rig)
{
  if (length(rig.projector_position - rig.mirror_position) <= rig.mirror_radius) {
    throw UsageError("the projector is inside the mirror");
  }
  return MirrorMesher(rig).make();
}

DisplayImage alignment_grid(int size, float dome_angle)
{
  require_sane_size(int2(size), "the alignment grid");
  Bytes grid(int2(size), 3);
  parallel_for(size, [&](int y) {
    std::vector<float> line(4 * size);
    for (int x = 0; x < size; x++) {
      store_quad(&line[4 * x],
                 grid_color(float2(x + 0.5f, y + 0.5f) - float2(0.5f * size), size / dome_angle, dome_angle));
    }
    encode_row(line.data(), size, Values::Linear, 3, grid.row(y));
  });
  return {{.size = int2(size), .lens = {.type = optics::CameraType::Fisheye, .dome = {.angle = dome_angle}}},
          grid};
}

} // namespace horopter::image
