#pragma once

#include "base/progress.hh"
#include "dna/shot.hh"

namespace horopter::render {

/// As in "7", "1-48", "1-48:2" (every second) or "1,5,10-12": rising, with none twice. Throws a UsageError.
std::vector<int> parse_frames(std::string_view text);

/// What is asked of a job beyond the shot's own settings.
struct Request {
  /// Replaces the shot's outputs.
  Path output;
  /// None means the scene's range, or its first frame if the output has room for only one.
  std::vector<int> frames;
  /// Whether to skip frames that were finished with the same settings and inputs.
  bool resume = false;
  /// Whether `output` leaves the shot's path for the right eye in force.
  bool keeps_output_right = false;
  /// Otherwise a job that would replace files throws image::WouldReplace before it starts.
  bool may_replace = true;
};

/// The request's output, or else the document's own. Throws a UsageError if there is neither.
Path output_of(const Request &request, const Path &own);

/// That output, the right eye's own, and the camera's warp mesh.
image::Destination destination_of(const dna::Shot &shot, const Request &request);

/// A preview never goes to the document's own output, where it would replace finished frames.
void require_preview_output(const Request &request);

/// The scene's range, or its start if that is empty.
std::vector<int> frames_of(const dna::Scene &scene);

/// From `first` to `last`, or only the first if the output has room for no more.
std::vector<int> frames_for(const Path &output, int first, int last);

/// The frames to make, and the pictures of the shot's camera.
image::Clip clip_of(const dna::Shot &shot, const Request &request);

/// One of the sets of files that a job writes.
struct Target {
  image::Destination destination;
  image::OutputSettings settings;
  image::Clip clip;
};

using MakeFrame = std::function<image::Frame(int frame, const Progress &progress)>;

/// Calls `make` for each frame of the clip in order, on this thread, while earlier frames are written on
/// others. Throws before the first if the output cannot be written. Returns the files.
std::vector<Path> write_frames(const Target &target, const MakeFrame &make, const Progress &progress);

} // namespace horopter::render
