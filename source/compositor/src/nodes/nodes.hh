#pragma once

#include "context.hh"
#include "image/transform.hh"

namespace horopter::compositor {

using rna::Unit;

void add_file_nodes(std::vector<NodeType> &types);
void add_stereo_nodes(std::vector<NodeType> &types);
void add_depth_nodes(std::vector<NodeType> &types);
void add_repair_nodes(std::vector<NodeType> &types);
void add_color_nodes(std::vector<NodeType> &types);
void add_mix_nodes(std::vector<NodeType> &types);
void add_matte_nodes(std::vector<NodeType> &types);
void add_filter_nodes(std::vector<NodeType> &types);
void add_transform_nodes(std::vector<NodeType> &types);
void add_dome_nodes(std::vector<NodeType> &types);

/// The longest side of a picture that a node makes, and the most pixels in it.
inline constexpr int longest_side = 32768;
inline constexpr int64_t most_pixels = int64_t(1) << 28;

inline Sockets image_in_and_out()
{
  return {{color("image")}, {color("image")}};
}

inline Sockets anything_in_and_out()
{
  return {{any("image")}, {any("image")}};
}

/// How a node moves pixels. Passes go along, unblended.
struct Move {
  float3x3 to_source;
  int2 size;
  image::Filter filter = image::Filter::Bilinear;
  image::Edge edge = image::Edge::Transparent;
  /// What becomes of the disparity pass.
  float disparity_gain = 1.0f;
  float disparity_offset = 0.0f;

  View apply(const View &view) const;
  /// Throws if the size is beyond the limits.
  Layer apply(Context &node, const Layer &layer) const;
};

std::vector<rna::EnumItem> filter_items();
std::vector<rna::EnumItem> edge_items();

} // namespace horopter::compositor
