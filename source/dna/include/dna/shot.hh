#pragma once

#include "dna/node_tree.hh"
#include "dna/object.hh"
#include "dna/view3d.hh"
#include "image/delivery.hh"
#include "optics/screen.hh"
#include "rna/animation.hh"
#include "tracer/tracer.hh"

#include <set>

namespace horopter::dna {

struct SceneStereo {
  bool enabled = true;
  EyeChoice eye = EyeChoice::Both;
};

struct Scene {
  /// The name of the active camera's object.
  std::string camera;
  int frame_start = 1;
  int frame_end = 1;
  /// Where the app's playhead stood when the shot was saved.
  int frame_current = 1;
  float fps = 24.0f;
  SceneStereo stereo;
  optics::Screen screen;
};

struct Render : tracer::Settings {
  /// Saved as `resolution` and `pixel_aspect`.
  optics::Raster raster;
  bool motion_blur = false;
  /// In frames, centred on the frame.
  float shutter = 0.5f;
  /// Whether files that can hold them get depth, normal, albedo and disparity.
  bool passes = false;
  Path output;
  Path output_right;
};

/// A clear sky with a sun, over plain ground.
struct Daylight {
  bool enabled = false;
  float sun_elevation = 35.0f;
  /// About +Z, from +X towards +Y.
  float sun_azimuth = -40.0f;
  float sun_strength = 3.0f;

  bool operator==(const Daylight &) const = default;
};

/// The map comes from `image`, or else from `daylight` or `gradient`, when a frame is evaluated.
struct World : tracer::World {
  Path image;
  Daylight daylight;
  /// How much darker the plain colour is straight down than straight up.
  float gradient = 0.0f;
};

/// A scene file that the shot takes objects and materials from.
struct Source {
  Path path;
  /// The name of the animation to play; empty is the first.
  std::string clip;
  /// From names in the file to names in the shot, where another had taken them.
  rna::Links renamed_objects;
  rna::Links renamed_materials;

  // The rest is from when the file was read, and is not saved.
  Path path_read;
  std::string clip_read;
  std::filesystem::file_time_type modified;
  std::vector<std::string> clips;
  /// The textures that lie beside it, which no output may overwrite.
  std::vector<Path> files;

  bool is_missing() const { return path_read.empty(); }
};

/// What scene files hold.
struct Contents {
  rna::Collection<Object> objects;
  rna::Collection<Material> materials;
  /// By full path, as kernel::full_path() gives it.
  rna::Animation animation;
};

/// Defined by the shot file's reader.
struct Unlinked;

/// The whole document. A copy is cheap, shares its memory, and is safe to hand to another thread.
struct Shot : Contents {
  rna::Collection<Source> sources;
  Scene scene;
  Render render;
  DrawSettings preview;
  image::OutputSettings output;
  World world;
  rna::Collection<tracer::Rig> rigs;
  NodeTree compositor;
  rna::Collection<View3D> viewports;

  /// The sources as they were read. A shot file holds only how the shot differs from this.
  Contents imported;
  /// While a scene file is missing, this keeps what the shot's file says about the things in it.
  std::shared_ptr<const Unlinked> unlinked;
  /// The paths that the shot's file sets on objects and materials which have left their scene file.
  std::shared_ptr<const std::set<std::string, std::less<>>> waiting;

  /// Throws, saying how to relink it, if a scene file is missing.
  void require_scenes() const;

  /// The active camera's object, or null.
  const Object *camera() const;
  /// From the scene's stereo settings.
  tracer::Views views() const;
};

/// Whether all properties and keyframes are the same.
bool operator==(const Shot &a, const Shot &b);

inline constexpr int largest_frame = 1'000'000;

void describe(rna::Builder<SceneStereo> &type);
void describe(rna::Builder<Scene> &type);
void describe(rna::Builder<Render> &type);
void describe(rna::Builder<Daylight> &type);
void describe(rna::Builder<World> &type);
void describe(rna::Builder<Source> &type);
void describe(rna::Builder<Shot> &type);

} // namespace horopter::dna

namespace horopter::rna {

void describe(Builder<optics::Screen> &type);
void describe(Builder<image::ColorSettings> &type);
void describe(Builder<image::OutputSettings> &type);

} // namespace horopter::rna
