#pragma once

#include "dna/shot.hh"
#include "rna/json.hh"

// A shot file keeps what it says about things that are not there: objects that have left their scene file,
// and whole scene files that have moved.

namespace horopter::dna {

struct Unlinked {
  /// The file as it was read, and what its paths are relative to.
  rna::Json stored;
  Path folder;
  /// What could be made of that without the scene.
  Shot opened;
};

} // namespace horopter::dna

namespace horopter::io {

/// Adds a stand-in for each object or material that `json` changes or animates, and that the shot lacks.
/// Returns a warning for each.
std::vector<std::string> add_stand_ins(dna::Shot &shot, const rna::Json &json);

/// The stored file with only the changes from `before` to `after`, whose paths are relative to `folder`.
rna::Json with_changes(const dna::Unlinked &unlinked, const rna::Json &before, const rna::Json &after,
                       const Path &folder);

} // namespace horopter::io
