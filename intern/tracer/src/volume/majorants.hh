#pragma once

#include "sampling/lanes.hh"
#include "tracer/scene.hh"

namespace horopter::tracer {

/// A coarse grid of the greatest values of a volume's pattern, so that tracking takes long steps where it is
/// thin.
class Majorants {
public:
  struct Stretch {
    float most;
    /// Where the ray leaves the cell.
    float end;
  };

  /// A ray in the grid's cells. Distances along it are those of the ray that it came from.
  struct Course {
    Floats origin;
    Floats direction;
    Floats inverse;
    /// The distances to the far walls of cell zero.
    Floats exits;
    float nudge;
  };

  /// Over a box of the pattern's space.
  Majorants(const Volume &volume, const Bounds &box);

  bool serves(const Volume &volume, const Bounds &box) const { return volume == volume_ && box == box_; }
  Course course(const float3 &origin, const float3 &direction) const;

  Stretch from(const Course &course, float distance) const
  {
    const float probe = distance + std::max(course.nudge, 2e-7f * distance);
    const Floats place = course.origin + course.direction * probe;
    // Only rounding takes a ray outside the grid, and there the outer cells go on.
    const Ints cell = __builtin_convertvector(place + 1.0f, Ints) - 1;
    const Floats exits = __builtin_convertvector(cell, Floats) * course.inverse + course.exits;
    const Ints within = cell < last_cell_ ? cell : last_cell_;
    const Ints offsets = (within > 0 ? within : 0) * strides_;
    return {most_[offsets[0] + offsets[1] + offsets[2]],
            std::max(std::min({exits[0], exits[1], exits[2]}), probe)};
  }

private:
  Volume volume_;
  Bounds box_;
  Ints last_cell_;
  Ints strides_;
  float3 cells_per_unit_;
  std::vector<float> most_;
};

} // namespace horopter::tracer
