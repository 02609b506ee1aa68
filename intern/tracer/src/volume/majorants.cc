#include "volume/majorants.hh"

#include "base/parallel.hh"
#include "geometry/pose.hh"
#include "tracer/density.hh"

namespace horopter::tracer {

namespace {

/// In cells. Each cell's bound reaches this far into its neighbours, so a ray may be late to change cells.
constexpr float overlap = 1e-3f;

} // namespace

Majorants::Majorants(const Volume &volume, const Bounds &box) : volume_(volume), box_(box)
{
  const bool is_layered =
      volume.pattern == DensityPattern::Height || volume.pattern == DensityPattern::Gradient;
  const int layered_axis = volume.pattern == DensityPattern::Height ? 2 : 0;
  const float longest = std::max(max_component(box.size()), 1e-20f);
  for (int axis = 0; axis < 3; axis++) {
    const float extent = std::max(box.size()[axis], 1e-6f * longest);
    const int wanted =
        int(std::ceil((volume.pattern == DensityPattern::Grid ? 32.0f : 16.0f) * extent / longest));
    cells_[axis] = !is_layered ? wanted : axis == layered_axis ? 32 : 1;
    cells_per_unit_[axis] = cells_[axis] / extent;
  }
  most_.resize(size_t(cells_.x) * cells_.y * cells_.z);
  parallel_for(cells_.y * cells_.z, [&](int line) {
    const int z = line / cells_.y;
    for (int x = 0; x < cells_.x; x++) {
      const float3 corner(x, line % cells_.y, z);
      most_[line * cells_.x + x] =
          pattern_range(volume, {box.min + (corner - float3(overlap)) / cells_per_unit_,
                                 box.min + (corner + float3(1.0f + overlap)) / cells_per_unit_})
              .y;
    }
  });
}

Majorants::Course Majorants::course(const float3 &origin, const float3 &direction) const
{
  Course course{(origin - box_.min) * cells_per_unit_, direction * cells_per_unit_};
  for (int axis = 0; axis < 3; axis++) {
    course.inverse[axis] = course.direction[axis] != 0.0f ? 1.0f / course.direction[axis] : 1e30f;
  }
  course.nudge = overlap / max_magnitude(course.direction);
  return course;
}

} // namespace horopter::tracer
