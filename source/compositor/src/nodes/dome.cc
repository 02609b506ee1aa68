// Nodes for domes and panoramas.

#include "dna/pictures.hh"
#include "image/remap.hh"
#include "nodes.hh"
#include "plates.hh"

#include <list>

namespace horopter::compositor {

namespace {

/// All that a remap is made from.
struct RemapKey {
  Format from;
  Format to;
  /// Of the mesh's file.
  Key stamp = 0;

  bool operator==(const RemapKey &) const = default;
};

/// Making a remap costs several times as much as applying it, so the last few serve all eyes and frames.
image::Remap cached(const RemapKey &key, const std::function<image::Remap()> &make)
{
  constexpr size_t kept = 3;
  static std::mutex mutex;
  static std::list<std::pair<RemapKey, image::Remap>> recent;
  const std::scoped_lock lock(mutex);
  const auto found = std::ranges::find_if(recent, [&](const auto &entry) { return entry.first == key; });
  if (found != recent.end()) {
    recent.splice(recent.begin(), recent, found);
    return found->second;
  }
  recent.emplace_front(key, make());
  if (recent.size() > kept) {
    recent.pop_back();
  }
  return recent.front().second;
}

Layer remapped(Context &node, Layer picture, const image::Remap &remap, image::Blank blank)
{
  if (picture.is_value) {
    picture = node.shade([](const float4 &pixel) { return pixel; }, picture);
  }
  Layer result = node.compute(
      {picture}, [remap, blank](Inputs inputs, const Progress &) { return remap.apply(inputs[0], blank); });
  result.format = remap.format();
  return result;
}

struct Reproject {
  dna::PictureLens from;
  dna::PictureLens to;
  int2 size{0};

  static Sockets sockets() { return image_in_and_out(); }

  friend void describe(rna::Builder<Reproject> &type)
  {
    type.named("reproject",
               "Converts between fisheye, cube map, panorama and perspective. Forward stays forward");
    type.add("from", &Reproject::from).explain("The picture's projection");
    type.add("to", &Reproject::to).explain("The projection that it gets");
    type.add("size", &Reproject::size)
        .fixed()
        .in(Unit::Pixels)
        .range(0, longest_side)
        .explain("0,0 keeps the picture's detail");
  }

  Layer build(Context &node) const
  {
    Layer picture = node.input("image");
    if (to == dna::PictureLens()) {
      return picture;
    }
    const auto [before, after] =
        dna::reprojection_formats(node.format_of(picture), from, to, size, "its picture");
    return remapped(node, picture, cached({before, after}, [&] { return image::Remap(before, after); }),
                    image::Blank::Transparent);
  }
};

struct Warp {
  Path mesh;
  int2 size{0};

  static Sockets sockets() { return image_in_and_out(); }

  friend void describe(rna::Builder<Warp> &type)
  {
    type.named("warp", "Draws a picture through a projector's warp mesh");
    type.add("mesh", &Warp::mesh).explain("A file in Paul Bourke's format");
    type.add("size", &Warp::size)
        .fixed()
        .in(Unit::Pixels)
        .range(0, longest_side)
        .explain("Of the projector; 0,0 is the mesh's shape at the picture's height");
  }

  Layer build(Context &node) const
  {
    Layer picture = node.input("image");
    if (mesh.empty()) {
      return picture;
    }
    const RemapKey key{node.format_of(picture), {.size = size}, stamp_of({mesh})};
    node.depend_on(key.stamp);
    return remapped(node, picture, cached(key, [&] { return image::Remap(key.from, mesh, size); }),
                    image::Blank::Black);
  }
};

} // namespace

void add_dome_nodes(std::vector<NodeType> &types)
{
  add_nodes<Reproject, Warp>(types, Category::Transform);
}

} // namespace horopter::compositor
