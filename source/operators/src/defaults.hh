#pragma once

#include "io/scene_file.hh"
#include "render/renderer.hh"

// What a shot gets where nothing was given.

namespace horopter::operators {

/// Places a newly made active camera so that it sees the whole scene, with clip distances for its scale.
void frame_scene(dna::Shot &shot, const io::Given &given, kernel::Evaluator &evaluator);

/// A neutral sky, if there is no lamp and no sky.
void give_default_light(dna::Shot &shot, const io::Given &given);

/// Fits each camera that has neither stereo distance to the depth that it sees over the shot's frames.
void give_default_rigs(dna::Shot &shot, const io::Given &given, render::Renderer &renderer,
                       const Progress &progress);

} // namespace horopter::operators
