#pragma once

#include "dna/shot.hh"

namespace horopter::io {

/// Notes that the two distances and the bracket of a scene's camera were found for it, and are no change of
/// the user's. They are saved, but are not kept once the camera has left its scene.
void note_default_rig(dna::Shot &shot, const std::string &camera);

} // namespace horopter::io
