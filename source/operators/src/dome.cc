#include "operators/dome.hh"

#include "base/files.hh"
#include "image/delivery.hh"

namespace horopter::operators {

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
