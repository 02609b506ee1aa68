#pragma once

#include "dna/edit.hh"

// CMX 3600 edit decision lists.

namespace horopter::io {

struct Timecode {
  int hours = 0, minutes = 0, seconds = 0, frames = 0;
  bool drops_frames = false;

  /// The frames since midnight. Dropping skips labels, and so changes only the count.
  int count(double fps) const;
  bool operator==(const Timecode &) const = default;
};

/// One line of the list that has a picture. Each "out" is the frame after the last.
struct EdlEvent {
  int line = 0;
  int number = 0;
  std::string reel;
  /// From the comments that follow it, if any.
  std::string clip_name;
  std::string source_file;
  dna::Transition transition;
  Timecode source_in, source_out, record_in, record_out;

  bool is_black() const;
};

struct Edl {
  std::vector<EdlEvent> events;

  /// What the timecodes suggest, since a list does not say: 29.97 if they drop frames, and otherwise the
  /// least usual rate, from `at_least` up, that has room for them.
  float likely_fps(float at_least = 24.0f) const;
};

/// By its extension, `.edl`.
bool is_edl(const Path &path);

/// Warns once of each kind of thing that it leaves out, such as sound. An error gives the line.
Edl parse_edl(std::string_view text);
Edl read_edl(const Path &path);

/// The list's first frame becomes frame 1. A strip's `source_start` is its timecode's count. `find` gives
/// each event's file.
dna::Edit edit_from_edl(const Edl &edl, float fps, const std::function<Path(const EdlEvent &)> &find);

} // namespace horopter::io
