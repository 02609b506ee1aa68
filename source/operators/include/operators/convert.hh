#pragma once

#include "base/progress.hh"
#include "dna/pictures.hh"
#include "dna/view3d.hh"
#include "image/delivery.hh"
#include "rna/json.hh"

namespace horopter::operators {

/// What `convert` does to pictures, in the order that it does it.
struct Conversion {
  image::SourceSettings input;
  dna::PictureLens input_camera;
  /// The projection to convert to. Its settings describe the input instead where only that has a use for
  /// them.
  dna::PictureLens camera;
  Path warp_mesh;
  /// Of one eye; zero leaves it to the input.
  int2 size{0};
  /// Zero keeps a movie's own.
  float fps = 0.0f;
  dna::EyeChoice eye = dna::EyeChoice::Both;
  image::OutputSettings output;
  Path output_right;
  /// As in image::Destination.
  bool may_replace = true;
};

void describe(rna::Builder<Conversion> &type);

/// `PATH=VALUE`, for settings that are no part of a shot. The paths that a shot has for the same things work
/// too.
void assign(rna::Ref settings, std::string_view assignment);

/// With no frames, all of them. Returns the files written.
std::vector<Path> convert(const std::vector<Path> &inputs, const Path &output, const Conversion &conversion,
                          const std::vector<int> &frames = {}, const Progress &progress = {});

rna::Json picture_info(const image::Source &source);
/// The same, for people.
std::string picture_summary(const rna::Json &info);

} // namespace horopter::operators
