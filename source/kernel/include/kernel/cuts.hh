#pragma once

#include "dna/edit.hh"

// What an edit shows when. Of strips on one frame the highest shows, and in one channel the one that starts
// last. Where there is no strip, the name is empty and the picture black.

namespace horopter::kernel {

/// 0 for an edit with no strips.
int last_frame(const dna::Edit &edit);

struct Showing {
  std::string strip;
  /// During the strip's transition: what it replaces, and how far that has got, above 0 and below 1.
  std::string outgoing;
  float progress = 1.0f;

  bool is_transition() const { return progress < 1.0f; }
};

Showing showing_at(const dna::Edit &edit, int frame);

/// Frames in a row on which one strip is the highest.
struct Run {
  std::string strip;
  int first = 1;
  int last = 1;
};

/// From frame 1 to the last, gaps included.
std::vector<Run> runs_of(const dna::Edit &edit);

/// Where one strip with a picture follows another.
struct Cut {
  Run from;
  Run to;
  /// Whether a wipe or a dissolve that matches depth leads the eyes across it.
  bool is_bridged = false;

  int frame() const { return to.first; }
};

std::vector<Cut> cuts_of(const dna::Edit &edit);

} // namespace horopter::kernel
