// The only file with OpenVDB, whose headers are slow to compile.

#include "vdb_grid.hh"

#include "base/files.hh"

#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>

#include <fstream>

namespace horopter::io {

namespace {

VdbVisitor::Voxel voxel(const openvdb::Coord &coord)
{
  return {coord.x(), coord.y(), coord.z()};
}

void visit_grid(const openvdb::FloatGrid &grid, const VdbVisitor &visitor)
{
  const openvdb::CoordBBox box = grid.evalActiveVoxelBoundingBox();
  if (box.empty()) {
    return;
  }
  if (!grid.transform().isLinear()) {
    throw Error("its grid is a frustum, which is not supported");
  }
  std::array<float, 16> matrix{};
  std::copy_n(grid.transform().baseMap()->getAffineMap()->getMat4().asPointer(), 16, matrix.begin());
  visitor.begin(voxel(box.min()), voxel(box.max()), matrix);

  const bool is_level_set = grid.getGridClass() == openvdb::GRID_LEVEL_SET;
  for (auto value = grid.tree().cbeginValueAll(); value; ++value) {
    const float density = is_level_set        ? std::min(-*value / grid.background(), 1.0f)
                          : value.isValueOn() ? *value
                                              : 0.0f;
    if (density > 0.0f) {
      openvdb::CoordBBox cell = value.getBoundingBox();
      cell.intersect(box);
      visitor.fill(voxel(cell.min()), voxel(cell.max()), density);
    }
  }
}

} // namespace

VdbNotes read_vdb(const Path &path, const VdbVisitor &visitor)
{
  require_readable(path);
  openvdb::initialize();
  try {
    // OpenVDB does not notice the end of a cut-off file unless its stream throws.
    std::ifstream stream(path, std::ios::binary);
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    openvdb::io::Stream file(stream, false);
    VdbNotes notes;
    openvdb::FloatGrid::ConstPtr grid;
    const openvdb::GridPtrVecPtr grids = file.getGrids();
    for (const openvdb::GridBase::Ptr &candidate : *grids) {
      notes.unused_grids.push_back(candidate->getName());
      if (candidate->isType<openvdb::FloatGrid>() && (!grid || candidate->getName() == "density")) {
        grid = openvdb::gridConstPtrCast<openvdb::FloatGrid>(candidate);
      }
    }
    if (!grid) {
      throw Error("it holds no grid of densities");
    }
    std::erase(notes.unused_grids, grid->getName());
    const openvdb::Metadata::ConstPtr creator = (*file.getMetadata())["creator"];
    notes.creator = creator ? creator->str() : std::string();
    visit_grid(*grid, visitor);
    return notes;
  }
  catch (const std::ios::failure &) {
    throw Error("cannot read {}: it is cut off", path);
  }
  catch (const std::exception &error) {
    throw Error("cannot read {}: {}", path, error.what());
  }
}

} // namespace horopter::io
