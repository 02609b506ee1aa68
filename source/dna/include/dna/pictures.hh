#pragma once

#include "image/dome.hh"
#include "image/source.hh"
#include "rna/type.hh"

namespace horopter::dna {

/// What a user says of a picture's projection, over and above what its file says.
struct PictureLens {
  /// Auto, and then optics::CameraType.
  enum class Type { Auto, Perspective, Fisheye, FisheyeFront, FisheyeRear, CubeMap, Equirectangular };

  Type type = Type::Auto;
  /// Millimetres, on a sensor 36 mm wide.
  float lens = 18.0f;
  optics::DomeSettings dome;

  bool is_fisheye() const { return type >= Type::Fisheye && type <= Type::FisheyeRear; }
  /// `known`, changed by all that is not left at its default.
  image::Lens over(image::Lens known) const;

  bool operator==(const PictureLens &) const = default;
};

/// As in `camera.type`.
const std::string &projection_name(optics::CameraType type);

/// The formats before and after a change of projection. A size of zero keeps the picture's detail.
/// Throws, naming `source`, if neither the picture nor `from` says what its projection is.
std::pair<image::Format, image::Format> reprojection_formats(image::Format picture, const PictureLens &from,
                                                             const PictureLens &to, int2 size,
                                                             const std::string &source);

void describe(rna::Builder<PictureLens> &type);

} // namespace horopter::dna

namespace horopter::rna {

void describe(Builder<image::SourceSettings> &type);
void describe(Builder<image::MirrorRig> &type);

} // namespace horopter::rna
