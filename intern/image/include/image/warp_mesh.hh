#pragma once

#include "image/image.hh"

namespace horopter::image {

/// Paul Bourke's warp mesh: where each part of a picture goes in a projector's frame, and how brightly.
struct WarpMesh {
  struct Node {
    /// In the frame: y from -1 to 1 upwards, and x in the same units.
    float2 position;
    /// In the picture, from 0 to 1 and upwards. A fisheye's circle fills this square.
    float2 source;
    /// Multiplies encoded colours. Negative drops every cell that touches the node.
    float intensity = 1.0f;
  };

  bool is_polar = false;
  /// Nodes in a row, and rows.
  int2 counts{0};
  std::vector<Node> nodes;
  /// What messages call it.
  std::string name;

  /// The width over the height of the frame that it was made for.
  float aspect() const;
};

/// An error gives the line.
WarpMesh read_warp_mesh(const Path &path);
WarpMesh parse_warp_mesh(std::string_view text, const std::string &name);
void write_warp_mesh(const Path &path, const WarpMesh &mesh);

/// The frame of the mesh's shape that is as high as the picture.
int2 warped_size(const WarpMesh &mesh, const Format &picture);

/// Warns if the mesh was made for a frame of another shape.
void report_misfit(const WarpMesh &mesh, int2 frame);

/// For each pixel of the frame: its place in the picture (x, y from 0 to 1, from the top left), its
/// intensity, and 1. All four are 0 where the frame is blank.
Pixels warp_lookup(const WarpMesh &mesh, const Format &picture, int2 frame);

} // namespace horopter::image
