#include "base/log.hh"
#include "base/text.hh"
#include "image/pattern.hh"
#include "tracer/density.hh"

#include <fmt/ranges.h>

#include "importers.hh"
#include "vdb_grid.hh"

namespace horopter::io {

namespace {

/// The grids of a file or a numbered sequence. Keeps the last one that was asked for.
class GridSequence {
public:
  explicit GridSequence(const Path &path) : pattern_(path, image::Pattern::Use::Input)
  {
    frames = pattern_.has_frame() ? pattern_.existing_frames() : std::vector{1};
    if (frames.empty()) {
      throw Error("no file has a name of that pattern");
    }
  }

  bool is_numbered() const { return pattern_.has_frame(); }

  /// Before the first file and after the last there is no volume.
  std::shared_ptr<const tracer::DensityGrid> at(int frame)
  {
    frame = is_numbered() ? frame : 1;
    const std::scoped_lock lock(mutex_);
    if (frame != frame_) {
      grid_ = frame < frames.front() || frame > frames.back() ? nullptr : read(pattern_.path(frame));
      frame_ = frame;
    }
    return grid_;
  }

  Path path(int frame) const { return pattern_.path(frame); }

  std::vector<int> frames;
  VdbNotes notes;

private:
  std::shared_ptr<const tracer::DensityGrid> read(const Path &path)
  {
    using Voxel = VdbVisitor::Voxel;
    std::shared_ptr<tracer::DensityGrid> grid;
    const auto begin = [&](Voxel first, Voxel last, const std::array<float, 16> &numbers) {
      float4x4 matrix;
      std::ranges::copy(numbers, matrix.getValue());
      grid = std::make_shared<tracer::DensityGrid>(int3(first[0], first[1], first[2]),
                                                   int3(last[0], last[1], last[2]), matrix);
    };
    const auto fill = [&](Voxel first, Voxel last, float value) {
      for (int z = first[2]; z <= last[2]; z++) {
        for (int y = first[1]; y <= last[1]; y++) {
          for (int x = first[0]; x <= last[0]; x++) {
            grid->set({x, y, z}, value);
          }
        }
      }
    };
    notes = read_vdb(path, {begin, fill});
    return grid;
  }

  image::Pattern pattern_;
  std::mutex mutex_;
  std::optional<int> frame_;
  std::shared_ptr<const tracer::DensityGrid> grid_;
};

/// Files state no unit of density. This makes the volume as thick as a fair-weather cloud at any size.
dna::Material cloud_material(const tracer::DensityGrid *grid)
{
  constexpr float optical_depth = 40.0f;
  dna::Material material;
  material.surface = tracer::SurfaceType::None;
  material.volume = {.scatter = float3(1.0f), .anisotropy = 0.2f, .pattern = tracer::DensityPattern::Grid};
  if (grid != nullptr) {
    const float thickest = grid->range(grid->bounds()).y * max_component(grid->bounds().size());
    material.volume.scatter = float3(thickest > 0.0f ? optical_depth / thickest : 1.0f);
  }
  return material;
}

} // namespace

void read_volume(SceneFile &file, const Progress & /*progress*/)
{
  const auto sequence = std::make_shared<GridSequence>(file.source.path);
  const std::shared_ptr<const tracer::DensityGrid> typical =
      sequence->at(sequence->frames[sequence->frames.size() / 2]);
  if (!sequence->notes.unused_grids.empty()) {
    warn("{}: only one grid is used, and not {}", file.source.path.filename(),
         fmt::join(sequence->notes.unused_grids, ", "));
  }
  std::string name = file.source.path.stem().string();
  name = name.substr(0, name.find_first_of(".#%"));
  name = name.empty() ? "Volume" : name;

  dna::Object object{.type = dna::ObjectType::Volume,
                     .material = file.materials.add(name, cloud_material(typical.get()))};
  // Files state no up axis either. Blender's is Z, and that of nearly all else is Y.
  object.rotation.x = lowercase(sequence->notes.creator).contains("blender") ? 0.0f : 90.0f;
  object.geometry = std::make_shared<const dna::Geometry>(
      dna::Geometry{.grid = [sequence](int frame) { return sequence->at(frame); }});
  file.objects.put(name, object);
  for (const int frame : sequence->frames) {
    file.source.files.push_back(sequence->path(frame));
  }
  if (sequence->is_numbered()) {
    file.settings = {{"scene.frame_start", sequence->frames.front()},
                     {"scene.frame_end", sequence->frames.back()}};
  }
}

} // namespace horopter::io
