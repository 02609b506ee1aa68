#pragma once

#include "base/error.hh"

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace horopter::io {

/// Takes the density grid of an OpenVDB file.
struct VdbVisitor {
  using Voxel = std::array<int, 3>;

  /// Called once, unless the grid is empty, with the box of active voxels and the matrix from index to space.
  std::function<void(Voxel first, Voxel last, const std::array<float, 16> &matrix)> begin;
  /// Called for each active voxel or tile.
  std::function<void(Voxel first, Voxel last, float value)> fill;
};

struct VdbNotes {
  /// The program that wrote the grid, if it says.
  std::string creator;
  std::vector<std::string> unused_grids;
};

/// Reads the grid called "density", or else the first of floats. A level set is read as its inside.
VdbNotes read_vdb(const Path &path, const VdbVisitor &visitor);

} // namespace horopter::io
