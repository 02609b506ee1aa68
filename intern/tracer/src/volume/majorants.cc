#include "volume/majorants.hh"

#include "base/parallel.hh"
#include "geometry/pose.hh"
#include "tracer/density.hh"

namespace horopter::tracer {

namespace {

/// In cells. Each cell's bound reaches this far into its neighbours, so a ray may be late to change cells.
constexpr float overlap = 1e-3f;
/// Stepping through a cell costs about half as much as reading the density.
constexpr float cells_along_longest = 20.0f;

} // namespace

Majorants::Majorants(const Volume &volume, const Bounds &box) : volume_(volume), box_(box)
{
  const bool is_layered =
      volume.pattern == DensityPattern::Height || volume.pattern == DensityPattern::Gradient;
  const int layered_axis = volume.pattern == DensityPattern::Height ? 2 : 0;
  const float longest = std::max(max_component(box.size()), 1e-20f);
  int3 cells;
  for (int axis = 0; axis < 3; axis++) {
    const float extent = std::max(box.size()[axis], 1e-6f * longest);
    const int wanted = int(std::ceil(cells_along_longest * extent / longest));
    cells[axis] = !is_layered ? wanted : axis == layered_axis ? 32 : 1;
    cells_per_unit_[axis] = cells[axis] / extent;
  }
  last_cell_ = Ints{cells.x, cells.y, cells.z} - 1;
  strides_ = Ints{1, cells.x, cells.x * cells.y};
  most_.resize(size_t(cells.x) * cells.y * cells.z);
  parallel_for(cells.y * cells.z, [&](int line) {
    const int z = line / cells.y;
    for (int x = 0; x < cells.x; x++) {
      const float3 corner(x, line % cells.y, z);
      most_[line * cells.x + x] =
          pattern_range(volume, {box.min + (corner - float3(overlap)) / cells_per_unit_,
                                 box.min + (corner + float3(1.0f + overlap)) / cells_per_unit_})
              .y;
    }
  });
}

Majorants::Course Majorants::course(const float3 &origin, const float3 &direction) const
{
  const float3 speed = direction * cells_per_unit_;
  Course course{.nudge = overlap / max_magnitude(speed)};
  for (int axis = 0; axis < 3; axis++) {
    const bool moves = std::abs(speed[axis]) > 1e-7f * max_magnitude(speed);
    course.origin[axis] = (origin[axis] - box_.min[axis]) * cells_per_unit_[axis];
    course.direction[axis] = speed[axis];
    course.inverse[axis] = moves ? 1.0f / speed[axis] : 0.0f;
    course.exits[axis] =
        moves ? (float(speed[axis] > 0.0f) - course.origin[axis]) * course.inverse[axis] : 1e30f;
  }
  return course;
}

} // namespace horopter::tracer
