#include "operators/dome.hh"

#include "base/files.hh"
#include "image/delivery.hh"
#include "kernel/properties.hh"

#include <fmt/ranges.h>

namespace horopter::operators {

std::vector<std::string> DomePreset::assignments() const
{
  return {"camera.type=" + dna::projection_name(type),
          "camera.dome.angle=180",
          fmt::format("camera.dome.longitude={},{}", -0.5f * span, 0.5f * span),
          "camera.dome.latitude=-90,90",
          fmt::format("render.resolution={},{}", size.x, size.y),
          "render.pixel_aspect=1,1"};
}

void DomePreset::apply(dna::Shot &shot) const
{
  for (const std::string &assignment : assignments()) {
    kernel::assign(shot, kernel::Assignment::parse(assignment));
  }
}

std::span<const DomePreset> dome_presets()
{
  using enum optics::CameraType;
  static const auto presets = std::to_array<DomePreset>({
      {"dome-1k", "A 1024 dome master, for previews", Fisheye, int2(1024)},
      {"dome-2k", "A 2048 dome master", Fisheye, int2(2048)},
      {"dome-4k", "A 4096 dome master", Fisheye, int2(4096)},
      {"dome-8k", "An 8192 dome master", Fisheye, int2(8192)},
      {"360-4k", "A whole panorama, 4096 wide", Equirectangular, {4096, 2048}},
      {"360-8k", "A whole panorama, 8192 wide", Equirectangular, {8192, 4096}},
      {"vr180-4k", "The front half, 4096 wide side by side", Equirectangular, int2(2048), 180.0f},
      {"vr180-8k", "The front half, 8192 wide side by side", Equirectangular, int2(4096), 180.0f},
      {"cube-1k", "Six faces of 1024", CubeMap, {3072, 2048}},
  });
  return presets;
}

const DomePreset &dome_preset(std::string_view name)
{
  const auto found = std::ranges::find(dome_presets(), name, &DomePreset::name);
  if (found == dome_presets().end()) {
    throw UsageError("'{}' is no preset; there are {}", name,
                     fmt::join(std::views::transform(dome_presets(), &DomePreset::name), ", "));
  }
  return *found;
}

void save_mirror_mesh(const image::MirrorRig &rig, const Path &path)
{
  if (!std::ranges::contains(std::array{".data", ".map", ".mesh", ".txt"}, lowercase_extension(path))) {
    throw UsageError("{}: a warp mesh's name must end in .data, .map, .mesh or .txt", path);
  }
  image::write_warp_mesh(path, image::mirror_mesh(rig));
}

std::vector<Path> save_alignment_grid(const Path &output, int2 size, float dome_angle, const Path &warp_mesh)
{
  constexpr int usual_size = 2048;
  if (warp_mesh.empty() && size.x != size.y) {
    throw UsageError("a dome master is square, and {}x{} is not", size.x, size.y);
  }
  const int across = size == int2(0) ? usual_size : warp_mesh.empty() ? size.x : std::max(size.x, usual_size);
  const image::DisplayImage grid = image::alignment_grid(across, dome_angle);
  image::Delivery delivery({.output = output, .warp_mesh = warp_mesh, .warp_size = size}, {},
                           {.format = grid.format, .name = "the alignment grid"});
  delivery.write(1, grid);
  return delivery.finish();
}

} // namespace horopter::operators
