#pragma once

#include "draw/offscreen.hh"
#include "scene/cube_faces.hh"
#include "scene/view_pass.hh"

namespace horopter::draw {

/// Depths from here on are the sky.
inline constexpr float sky_depth = 1e29f;

/// One view of a scene on the graphics card, rows from the top.
struct EyePicture {
  /// Linear and premultiplied.
  gpu::Texture color;
  /// As optics::View::depth.
  gpu::Texture depth;

  image::Pixels read_color() const;
  image::Pixels read_depth() const;
};

/// The one view, or left then right.
using EyePictures = std::array<EyePicture, 2>;

std::vector<std::optional<optics::Eye>> eyes_of(tracer::Views views);

/// The same picture in more or fewer pixels.
optics::Raster scaled(const optics::Raster &raster, float scale);

/// Draws the eyes of a camera of any type. The view's raster is used as it is, whatever its render scale.
class SceneRenderer {
public:
  struct Statistics {
    /// Perspective views, each culled once for all its eyes, and the times that they were drawn.
    int views = 0;
    int renders = 0;
    int calls = 0;
    int64_t triangles = 0;
  };

  explicit SceneRenderer(Resources &resources) : resources_(resources) {}

  void render(const SceneView &view, EyePictures &pictures);
  /// Only the objects that `filter` passes, opaque over nothing.
  void render_silhouettes(const SceneView &view, const DrawList::Filter &filter, EyePictures &pictures);

  /// Of the last call.
  const Statistics &statistics() const { return statistics_; }

private:
  struct Job {
    const SceneView &view;
    ViewSetup setup;
    DrawList::Filter filter;
    std::vector<std::optional<optics::Eye>> eyes;
  };
  struct CubeKey {
    optics::Camera camera;
    optics::Raster raster;
    int resolution = 0;

    bool operator==(const CubeKey &) const = default;
  };

  ViewSetup set_up(const SceneView &view, Style style);
  void run(Job job, EyePictures &pictures);
  void draw_views(const Job &job, std::span<const Viewpoints> eyes, int2 size, const Imath::Box2i &pixels,
                  std::span<const EyePicture> pictures, int layer);
  void draw_perspective(const Job &job, std::span<const EyePicture> pictures);
  void draw_panorama(const Job &job, std::span<const EyePicture> pictures);
  void draw_from_depth(const Job &job, std::span<const EyePicture> pictures);
  void update_cube(const SceneView &view);

  Resources &resources_;
  ViewPass pass_{resources_};
  /// The faces of a panorama, or the mono view that both eyes are made from.
  EyePictures sources_;
  CubeKey cube_key_;
  std::optional<CubeFaces> cube_;
  gpu::Texture cube_places_;
  Statistics statistics_;
};

} // namespace horopter::draw
