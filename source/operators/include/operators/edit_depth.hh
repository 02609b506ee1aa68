#pragma once

#include "operators/edit.hh"

// Grading an edit's depth.

namespace horopter::operators {

struct EaseOptions {
  /// A frame at or beside the cut. Without one, every cut with too great a jump is eased.
  std::optional<int> cut;
  /// On each side of it, as far as the strips go. Zero is half a second.
  int frames = 0;
};

/// Keys the shift of the strips on both sides, so that their subjects meet at one depth on the cut. The strip
/// with more room in the budget moves more. Returns a line for each cut.
std::string ease_cuts(dna::Edit &edit, const MediaPointer &media, const EaseOptions &options,
                      const Progress &progress = {});

/// What a shot strip's rig is at a frame of the edit.
dna::RigDistances strip_rig(const dna::Strip &strip, const render::Footage &footage, int frame);

/// Tweaks the strip so that its rig has those of the distances that are not zero, at a frame of the edit.
void tweak_strip(dna::Edit &edit, const render::Footage &footage, const std::string &strip,
                 const dna::RigDistances &wanted, int frame);

/// Takes the strip's tweak off all strips of its shot that have it, as the halves of a split one do.
void forget_tweak(dna::Edit &edit, const dna::Strip &strip);

/// Both the tweak and the shot's file have changed the same distance.
class TweakConflict : public Error {
public:
  using Error::Error;
};

/// What to do then. Combining changes the file's new distance in the tweak's proportion.
enum class OnConflict { Refuse, Combine, Overwrite };

/// Reads the shot's file as it now is, changes only the tweaked distances, writes it, and takes the tweak off
/// the strip. A conflict that is refused changes neither. Returns the distances written.
dna::RigDistances save_tweak(dna::Edit &edit, render::Media &media, const std::string &strip,
                             OnConflict on_conflict = OnConflict::Refuse, const Progress &progress = {});

} // namespace horopter::operators
