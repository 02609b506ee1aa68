#pragma once

#include "shaders.hh"

#include <map>

namespace horopter::draw {

/// What a variant of surface.glsl does, as a set of these.
using Variant = unsigned;

namespace does {
/// These decide how a surface is drawn.
inline constexpr Variant lit = 1, studio = 2, depth = 4, blend = 8;
/// These only cost time in a material that has no use for them.
inline constexpr Variant cutout = 16, vertex_colors = 32, base_map = 64, finish_map = 128, normal_map = 256,
                         emission_map = 512, mirror = 1024;
} // namespace does

Defines defines_of(Variant variant);

/// A software renderer takes a third of a second to compile each lit variant. So only those that cover much
/// of the scene are compiled as they are, and the rest share one that does all that they do.
class SharedVariants {
public:
  SharedVariants() = default;
  /// From the area that each covers.
  explicit SharedVariants(const std::map<Variant, double> &areas);

  Variant operator[](Variant needed) const;

private:
  std::map<Variant, Variant> shared_;
};

} // namespace horopter::draw
