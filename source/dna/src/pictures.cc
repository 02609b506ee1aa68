#include "dna/pictures.hh"

#include "dna/object.hh"
#include "image/remap.hh"

namespace horopter::dna {

namespace {

using rna::Unit;

/// The camera's own description of a property, so that its range and help are written once.
void describe_like(rna::Property &property, const rna::Type &owner)
{
  const size_t offset = property.offset;
  property = *owner.find(property.name);
  property.offset = offset;
  property.fixed();
}

const std::vector<rna::EnumItem> &camera_types()
{
  return rna::type_of<Camera>().find("type")->items;
}

struct DomeOfPicture : PictureLens {};

void describe(rna::Builder<DomeOfPicture> &type)
{
  const optics::DomeSettings &dome = type.defaults().dome;
  const rna::Type &of_camera = *rna::type_of<Camera>().find("dome")->type;
  describe_like(type.add("angle", dome.angle), of_camera);
  describe_like(type.add("tilt", dome.tilt), of_camera);
  describe_like(type.add("longitude", dome.longitude), of_camera);
  describe_like(type.add("latitude", dome.latitude), of_camera);
}

} // namespace

image::Lens PictureLens::over(image::Lens known) const
{
  if (type != Type::Auto && int(type) - 1 != int(known.type)) {
    known = {.type = optics::CameraType(int(type) - 1)};
  }
  const PictureLens usual;
  if (lens != usual.lens) {
    known.field_of_view = degrees(2.0f * std::atan(18.0f / lens));
  }
  const auto take = [&](auto optics::DomeSettings::*field) {
    known.dome.*field = dome.*field != usual.dome.*field ? dome.*field : known.dome.*field;
  };
  take(&optics::DomeSettings::angle);
  take(&optics::DomeSettings::tilt);
  take(&optics::DomeSettings::longitude);
  take(&optics::DomeSettings::latitude);
  if (known.dome.longitude.x >= known.dome.longitude.y || known.dome.latitude.x >= known.dome.latitude.y) {
    throw UsageError("a panorama's longitude and latitude must each run from less to more, as in -90,90");
  }
  return known;
}

const std::string &projection_name(optics::CameraType type)
{
  return camera_types()[int(type)].name;
}

std::pair<image::Format, image::Format> reprojection_formats(image::Format picture, const PictureLens &from,
                                                             const PictureLens &to, int2 size,
                                                             const std::string &source)
{
  if (from.type == PictureLens::Type::Auto && picture.lens.type == optics::CameraType::Perspective) {
    throw Error("{}: does not say what its projection is; name it, as with --from-projection equirectangular",
                source);
  }
  picture.lens = from.over(picture.lens);
  const image::Lens lens = to.over(to.type == PictureLens::Type::Auto ? picture.lens : image::Lens());
  return {picture, {.size = size == int2(0) ? image::reprojected_size(picture, lens) : size, .lens = lens}};
}

void describe(rna::Builder<PictureLens> &type)
{
  std::vector<rna::EnumItem> types{{"auto", "", "What the input's file says"}};
  for (const rna::EnumItem &item : camera_types()) {
    types.push_back({item.name, item.label});
  }
  type.add("type", &PictureLens::type).one_of(std::move(types)).explain("The projection");
  describe_like(type.add("lens", &PictureLens::lens), rna::type_of<Camera>());
  type.group<DomeOfPicture>("dome").explain("For every type but perspective");
}

} // namespace horopter::dna

namespace horopter::rna {

void describe(Builder<image::MirrorRig> &type)
{
  using T = image::MirrorRig;
  type.named("spherical_mirror", "A projector that lights a dome by way of a spherical mirror");
  const auto add = [&](const char *name, auto member, Unit unit) -> Property & {
    return type.add(name, member).fixed().in(unit);
  };
  add("dome_radius", &T::dome_radius, Unit::Metres).range(0.01, 1000).soft(1, 15).explain("Of the screen");
  add("dome_angle", &T::dome_angle, Unit::Degrees)
      .range(1, 360)
      .soft(90, 250)
      .explain("The dome master's field of view");
  add("mirror_radius", &T::mirror_radius, Unit::Metres)
      .range(0.001, 100)
      .soft(0.1, 1)
      .explain("Of the mirror's sphere");
  add("mirror_position", &T::mirror_position, Unit::Metres)
      .range(-1000, 1000)
      .soft(-15, 15)
      .explain("The centre of that sphere, from the dome's: x is right, y is to the front and z is up");
  add("projector_position", &T::projector_position, Unit::Metres)
      .range(-1000, 1000)
      .soft(-15, 15)
      .explain("Of its lens");
  add("projector_pitch", &T::projector_pitch, Unit::Degrees)
      .range(-89, 89)
      .soft(-20, 20)
      .explain("How far above the mirror's centre the lens points");
  add("throw_ratio", &T::throw_ratio, Unit::None)
      .range(0.1, 100)
      .soft(0.5, 5)
      .explain("The distance to a flat screen over the width of the picture on it");
  add("lens_shift", &T::lens_shift, Unit::None)
      .range(-2, 2)
      .explain("Upwards, in picture heights: at 0.5 the bottom edge is on the lens's axis");
  add("resolution", &T::resolution, Unit::Pixels)
      .range(16, 32768)
      .explain("Of the projector; only its shape counts");
}

} // namespace horopter::rna
