#pragma once

#include "render/frames.hh"

// A still carries a stamp of all that made it, so a job can tell its own finished frames from any others.

namespace horopter::render {

/// From a text that stands for all settings, the keyframes, and the inputs. Which frames are made, and where
/// to, do not count.
std::string stamp_of(std::string settings, const rna::Animation &animation, const std::vector<Path> &inputs);

/// Takes out each frame that is finished in all the targets that hold it, going by their stamps.
void skip_finished(std::vector<Target> &targets);

/// Gives each clip its stamp. If the request resumes, takes out the frames that all targets have.
void stamp_targets(const dna::Shot &shot, const Request &request, std::vector<Target> &targets);

/// What rendering the shot writes, stamped: the finished picture first, then any File Output nodes.
std::vector<Target> targets_of(const dna::Shot &shot, const Request &request);

/// The files of each frame. Throws if they cannot be written.
std::map<int, std::vector<Path>> files_of(const Target &target);

} // namespace horopter::render
