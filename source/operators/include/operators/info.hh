#pragma once

#include "dna/shot.hh"
#include "rna/json.hh"

namespace horopter::operators {

/// What a shot holds: its settings, its active camera in world space, and its contents.
/// It has the camera on each of `frames` too.
rna::Json shot_info(const dna::Shot &shot, const std::vector<int> &frames = {});

/// The gist of shot_info(), for people.
std::string shot_summary(const dna::Shot &shot);

/// The reference manual of all properties, in Markdown.
std::string property_reference();

} // namespace horopter::operators
