#pragma once

#include "tracer/scene.hh"

namespace horopter::tracer {

/// A texture coordinate brought into 0 to 1. Written so that NaN gives 0.
inline float wrapped(float coordinate, Wrap wrap)
{
  if (wrap == Wrap::Repeat) {
    coordinate -= std::floor(coordinate);
  }
  else if (wrap == Wrap::Mirror) {
    coordinate = std::abs(coordinate - 2.0f * std::floor(0.5f * coordinate + 0.5f));
  }
  return std::min(1.0f, std::max(0.0f, coordinate));
}

} // namespace horopter::tracer
