#include "parallax.hh"

#include "kernel/properties.hh"
#include "optics/parallax.hh"
#include "rna/access.hh"

namespace horopter::kernel {

namespace {

constexpr std::string_view group = "parallax.";

struct End {
  /// As in `objects.NAME.camera.`
  std::string camera_path;
  dna::Camera camera;
  optics::Raster raster;
  /// Its depth, and that of the end that keeps its parallax when this one changes.
  float depth;
  float other_depth;
  /// The property's units in one of a budget's.
  float scale;

  float slope() const { return optics::focal_widths(camera, raster) * camera.stereo.interocular_distance; }
  float parallax_at(float at) const
  {
    return slope() * (optics::inverse_convergence(camera.stereo) - 1.0f / at);
  }
};

End end_of(const dna::Shot &shot, std::string_view path, double frame)
{
  const size_t start = path.rfind(group);
  const std::string_view name = path.substr(start + group.size());
  const dna::Shot now = at_frame(shot, frame);
  End end{std::string(path.substr(0, start)), {}, now.render.raster};
  end.camera =
      *static_cast<const dna::Camera *>(rna::struct_at(rna::ref(now), path.substr(0, start - 1)).data);

  dna::CameraParallax &ends = end.camera.parallax;
  const float convergence = end.camera.stereo.convergence_distance;
  ends.near_distance = ends.near_distance > 0.0f ? ends.near_distance : 0.7f * convergence;
  ends.far_distance = ends.far_distance > 0.0f ? ends.far_distance : 7.0f * convergence;
  const bool is_near = name.starts_with("near");
  end.depth = is_near ? ends.near_distance : name.starts_with("far") ? ends.far_distance : infinity;
  end.other_depth = is_near ? ends.far_distance : ends.near_distance;
  end.scale = name.ends_with("_px")       ? optics::pixels_per_unit(end.camera, end.raster)
              : end.camera.is_panoramic() ? degrees(1.0f)
                                          : 100.0f;
  return end;
}

} // namespace

float parallax_value(const dna::Shot &shot, std::string_view path, double frame)
{
  const End end = end_of(shot, path, frame);
  return end.scale * end.parallax_at(end.depth);
}

std::vector<std::pair<std::string, float>> parallax_changes(const dna::Shot &shot, std::string_view path,
                                                            float value, double frame)
{
  // Parallax is at_infinity - slope / depth.
  const End end = end_of(shot, path, frame);
  const float wanted = value / end.scale;
  const bool parallel = end.camera.stereo.convergence_mode == optics::ConvergenceMode::Parallel;
  float slope =
      parallel ? -wanted * end.depth
               : (wanted - end.parallax_at(end.other_depth)) / (1.0f / end.other_depth - 1.0f / end.depth);
  if (parallel && !(slope >= 0.0f && slope < infinity)) {
    throw UsageError("parallel eyes have infinity on the screen, and all else in front of it");
  }
  // One end that is pushed past the other takes it along.
  if (!parallel && !(slope > 0.0f && slope < infinity)) {
    slope = end.slope();
  }
  const float at_infinity = wanted + slope / end.depth;
  if (!parallel && !(at_infinity > 0.0f && slope > 0.0f)) {
    throw UsageError("no rig gives that parallax: it would put even infinity in front of the screen");
  }

  std::vector<std::pair<std::string, float>> changes{{end.camera_path + "stereo.interocular_distance",
                                                      slope / optics::focal_widths(end.camera, end.raster)}};
  if (!parallel) {
    changes.emplace_back(end.camera_path + "stereo.convergence_distance", slope / at_infinity);
  }
  for (const auto &[name, depth] : {std::pair("parallax.near_distance", end.camera.parallax.near_distance),
                                    std::pair("parallax.far_distance", end.camera.parallax.far_distance)}) {
    if (std::get<float>(get(shot, end.camera_path + name, frame)) == 0.0f) {
      changes.emplace_back(end.camera_path + name, depth);
    }
  }
  return changes;
}

} // namespace horopter::kernel
