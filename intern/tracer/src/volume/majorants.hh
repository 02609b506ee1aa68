#pragma once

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
    float3 origin;
    float3 direction;
    float3 inverse;
    float nudge;
  };

  /// Over a box of the pattern's space.
  Majorants(const Volume &volume, const Bounds &box);

  bool serves(const Volume &volume, const Bounds &box) const { return volume == volume_ && box == box_; }
  Course course(const float3 &origin, const float3 &direction) const;

  Stretch from(const Course &course, float distance) const
  {
    const float probe = distance + std::max(course.nudge, 2e-7f * distance);
    const float3 place = course.origin + course.direction * probe;
    int index = 0;
    float end = infinity;
    for (int axis = 2; axis >= 0; axis--) {
      const float cell = std::floor(place[axis]);
      end =
          std::min(end, (cell + (course.inverse[axis] > 0.0f) - course.origin[axis]) * course.inverse[axis]);
      index = index * cells_[axis] + int(std::min(float(cells_[axis] - 1), std::max(0.0f, cell)));
    }
    return {most_[index], std::max(end, probe)};
  }

private:
  Volume volume_;
  Bounds box_;
  int3 cells_;
  float3 cells_per_unit_;
  std::vector<float> most_;
};

} // namespace horopter::tracer
