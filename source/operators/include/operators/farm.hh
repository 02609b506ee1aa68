#pragma once

#include "render/frames.hh"

// Frames as a Slurm job array. A job is a folder that all nodes can reach, with a frozen copy of the shot,
// the scripts and the logs.

namespace horopter::operators {

struct FarmRequest {
  /// If the output is a movie, the frames go into the job's folder and are joined at the end.
  render::Request frames;
  /// Empty makes one under `farm/`, whose name follows from the shot's settings.
  Path folder;
  int frames_per_task = 1;
  /// Words for sbatch, such as "--partition=render".
  std::vector<std::string> sbatch_options;
  /// The horopter that the nodes run.
  Path program;
};

/// Queues the frames that are not finished, and returns the job's folder. Throws if that job is still queued.
Path submit_to_farm(const dna::Shot &shot, const FarmRequest &request);

struct FarmStatus {
  int frames = 0;
  std::vector<int> unfinished;
  /// The count of tasks in each of Slurm's states, such as RUNNING.
  std::map<std::string, int> tasks;
  /// Empty if none was asked for.
  Path movie;
  bool is_joined = false;
  /// Whether a scene or another input is no longer the one submitted.
  bool is_outdated = false;

  bool is_done() const { return unfinished.empty() && (movie.empty() || is_joined); }
};

/// Warns if the job cannot be finished since an input has changed.
FarmStatus farm_status(const Path &folder);

/// Renders those of the frames that are not finished. Throws unless the inputs are those submitted.
std::vector<Path> render_farm_frames(const Path &folder, const std::vector<int> &frames,
                                     const Progress &progress = {});

/// Finished frames stay.
void cancel_farm_job(const Path &folder);

/// Makes the job's movie from its frames, and returns the files written.
std::vector<Path> join_farm_frames(const Path &folder, const Progress &progress = {});

} // namespace horopter::operators
