// The only file with OpenVDB, whose headers are slow to compile.

#include "vdb_grid.hh"

#include "base/files.hh"

#include <openvdb/openvdb.h>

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
    openvdb::io::File file(path);
    file.open(false);
    VdbNotes notes;
    std::string chosen;
    const openvdb::GridPtrVecPtr grids = file.readAllGridMetadata();
    for (const openvdb::GridBase::Ptr &grid : *grids) {
      notes.unused_grids.push_back(grid->getName());
      if (grid->valueType() == "float" && (chosen.empty() || grid->getName() == "density")) {
        chosen = grid->getName();
      }
    }
    const auto grid =
        openvdb::gridPtrCast<openvdb::FloatGrid>(file.hasGrid(chosen) ? file.readGrid(chosen) : nullptr);
    if (!grid) {
      throw Error("it holds no grid of densities");
    }
    std::erase(notes.unused_grids, chosen);
    const openvdb::Metadata::ConstPtr creator = (*file.getMetadata())["creator"];
    notes.creator = creator ? creator->str() : std::string();
    visit_grid(*grid, visitor);
    return notes;
  }
  catch (const std::exception &error) {
    throw Error("cannot read {}: {}", path, error.what());
  }
}

} // namespace horopter::io
