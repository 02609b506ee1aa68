#pragma once

#include "dna/shot.hh"
#include "image/shown_files.hh"

// Runs of nodes that are wanted often, added in one step.

namespace horopter::editors {

/// An Image node, whose name is returned. One eye's file brings the other's, if `find_partner` is set.
std::string add_plate(dna::Shot &shot, ShownFiles plate, float2 position);

/// Each of these feeds the graph's Composite and Viewer, which are added if there are none.
void add_starting_graph(dna::Shot &shot);
/// The plate, aligned and matched in colour. Returns the Stereo Adjustment that ends the run.
std::string add_mended_plate(dna::Shot &shot, const ShownFiles &plate);
/// Lays the render, with no sky, over what the Composite node has now. Throws if that is nothing.
void add_render_over(dna::Shot &shot);

/// If the node has no links and lies on one, it goes into that link.
void insert_into_link(dna::Shot &shot, const std::string &node);

} // namespace horopter::editors
