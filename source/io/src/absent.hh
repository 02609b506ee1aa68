#pragma once

#include "io/shot_file.hh"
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

/// For the objects and materials that a shot's file changes or animates, and that no scene holds.
class StandIns {
public:
  /// Adds them to the shot, before `json` is read into it.
  StandIns(dna::Shot &shot, const rna::Json &json);

  /// Call once it has been read. Returns a warning for each.
  std::vector<std::string> settle(dna::Shot &shot, const Given &given) const;

private:
  std::string leave_absent_camera(dna::Shot &shot, const Given &given) const;

  std::set<std::string> objects_;
  std::set<std::string> materials_;
};

/// Whether a scene's camera has no rig from its file.
bool lacks_own_rig(const dna::Object &imported);

/// For each camera of a scene that the user has not changed, a digest of its entry in `objects`. An entry
/// that is edited by hand no longer fits it.
rna::Json default_rigs_json(const dna::Shot &shot, const rna::Json &objects);

/// The file without such cameras, where they have left the scenes that `shot` has read and nothing needs
/// them.
rna::Json without_unused_cameras(const rna::Json &json, const dna::Shot &shot);

/// Call once the file's objects have been read.
void read_default_rigs(dna::Shot &shot, const rna::Json &json);

/// Adds what the file said about a stand-in to its entry. That may equal the stand-in's own value and still
/// be a change to the real item.
void add_waiting(rna::Json &entry, rna::ConstRef item, const std::string &path, const dna::Shot &shot,
                 const Path &folder);

/// The stored file with only the changes from `before` to `after`, whose paths are relative to `folder`.
rna::Json with_changes(const dna::Unlinked &unlinked, const rna::Json &before, const rna::Json &after,
                       const Path &folder);

} // namespace horopter::io
