#include "dna/object.hh"

namespace horopter::rna {

namespace {

template<tracer::LightType... types> bool light_is(const void *light)
{
  return ((static_cast<const tracer::Light *>(light)->type == types) || ...);
}

} // namespace

void describe(Builder<tracer::Light> &type)
{
  using T = tracer::Light;
  using enum tracer::LightType;
  type.add("type", &T::type)
      .one_of({{"point"}, {"spot"}, {"sun"}, {"area"}})
      .explain("All but a point shine along their -Z");
  type.add("color", &T::color).color().explain("Multiplies the strength");
  type.add("strength", &T::strength)
      .at_least(0)
      .soft(0, 100)
      .explain("Intensity along the axis in W/sr; for a sun, irradiance in W/m²");
  type.add("radius", &T::radius)
      .only_if(light_is<Point, Spot>)
      .in(Unit::Metres)
      .at_least(0)
      .soft(0, 1)
      .explain("Of a point or spot light; larger gives softer shadows");
  type.add("angle", &T::angle)
      .only_if(light_is<Sun>)
      .in(Unit::Degrees)
      .range(0, 180)
      .soft(0, 20)
      .explain("The sun's apparent diameter");
  type.add("inner_angle", &T::inner_angle)
      .only_if(light_is<Spot>)
      .in(Unit::Degrees)
      .range(0, 90)
      .explain("From the axis to where a spot starts to fade");
  type.add("outer_angle", &T::outer_angle)
      .only_if(light_is<Spot>)
      .in(Unit::Degrees)
      .range(0, 90)
      .explain("From the axis to where a spot is dark");
  type.add("size", &T::size)
      .only_if(light_is<Area>)
      .in(Unit::Metres)
      .at_least(1e-6)
      .soft(0.01, 10)
      .explain("Of an area light's rectangle");
}

void describe(Builder<tracer::Volume> &type)
{
  using T = tracer::Volume;
  type.add("absorption", &T::absorption)
      .in(Unit::PerMetre)
      .at_least(0)
      .soft(0, 10)
      .explain("Light lost in a metre, as RGB");
  type.add("scatter", &T::scatter)
      .in(Unit::PerMetre)
      .at_least(0)
      .soft(0, 10)
      .explain("Light turned aside in a metre, as RGB");
  type.add("emission", &T::emission)
      .in(Unit::PerMetre)
      .at_least(0)
      .soft(0, 10)
      .explain("Radiance added in a metre, as RGB");
  type.add("density", &T::density)
      .at_least(0)
      .soft(0, 10)
      .explain("Multiplies absorption, scatter and emission");
  type.add("anisotropy", &T::anisotropy)
      .range(-0.999, 0.999)
      .explain("Positive scatters forwards, and negative backwards");
  type.add("pattern", &T::pattern)
      .one_of({{"constant"},
               {"noise", "", "Billows about one size across"},
               {"gradient", "", "From nothing to full density over one size along X"},
               {"height", "", "Full density up to the offset, thinning out above it"},
               {"grid", "", "A volume object's OpenVDB grid"}})
      .explain("How the density varies");
  type.add("space", &T::space).one_of({{"object"}, {"world"}}).explain("What the pattern is fixed to");
  type.add("size", &T::size).in(Unit::Metres).at_least(1e-6).soft(0.01, 100).explain("Of the pattern");
  type.add("offset", &T::offset).in(Unit::Metres).explain("Moves the pattern");
  type.add("detail", &T::detail).range(1, 8).explain("Octaves of noise");
  type.add("coverage", &T::coverage).factor().explain("About how much of space the noise fills");
}

void describe(Builder<tracer::Rig> &type)
{
  using T = tracer::Rig;
  type.add("interocular_distance", &T::interocular_distance)
      .in(Unit::Metres)
      .at_least(0)
      .soft(0, 1)
      .explain("Spacing of the lenses that see the objects of this rig");
  type.add("convergence_distance", &T::convergence_distance)
      .in(Unit::Metres)
      .at_least(1e-6)
      .soft(0.01, 100)
      .explain("Objects of this rig appear on the screen when this far away");
}

} // namespace horopter::rna

namespace horopter::dna {

namespace {

template<ObjectType... types> bool object_is(const void *object)
{
  return ((static_cast<const Object *>(object)->type == types) || ...);
}

} // namespace

using rna::Unit;

void describe(rna::Builder<Object> &type)
{
  using T = Object;
  using enum ObjectType;
  type.add("type", &T::type)
      .hidden()
      .one_of({{"empty"}, {"mesh"}, {"shape"}, {"camera"}, {"light"}, {"volume"}})
      .explain("Meshes and volumes come from scene files");
  type.add("origin", &T::origin).hidden().explain("The object of a scene file that this is a copy of");
  type.add("parent", &T::parent).naming("objects").explain("The object that this one moves with");
  type.add("location", &T::location).in(Unit::Metres).explain("In the parent's space");
  type.add("rotation", &T::rotation).in(Unit::Degrees).explain("About X, Y and Z in turn");
  type.add("scale", &T::scale).explain("Along the object's own axes");
  type.add("visible", &T::visible).explain("Whether the object and its children are in the scene");
  type.add("rig", &T::rig)
      .naming("rigs")
      .explain("Gives the object and its children stereo distances of their own");
  type.add("shape", &T::shape)
      .only_if(object_is<Shape>)
      .one_of(
          {{"cube"}, {"sphere"}, {"plane"}, {"cylinder"}, {"cone"}, {"torus"}, {"ring", "", "A thin torus"}})
      .explain("A blocking shape, one metre across before scaling");
  type.add("material", &T::material)
      .only_if(object_is<Mesh, Shape, Volume>)
      .naming("materials")
      .explain("On a mesh, replaces the materials of its scene file");
  type.add("camera", &T::camera).only_if(object_is<Camera>).explain("Of a camera object");
  type.add("light", &T::light).only_if(object_is<Light>).explain("Of a light object");
}

void describe(rna::Builder<Material> &type)
{
  using T = Material;
  type.add("origin", &T::origin).hidden().explain("The material of a scene file whose textures this one has");
  type.add("surface", &T::surface)
      .one_of({{"principled", "", "glTF's metallic-roughness model"},
               {"unlit", "", "Shows its base colour whatever the light"},
               {"none", "", "Leaves only the volume"}})
      .explain("How the surface is shaded");
  type.add("base_color", &T::base_color)
      .color()
      .explain("Diffuse colour, a metal's reflection, or the tint of glass");
  type.add("metallic", &T::metallic).factor().explain("0 for paint, wood and glass; 1 for bare metal");
  type.add("roughness", &T::roughness).factor().explain("0 is a mirror finish");
  type.add("normal_scale", &T::normal_scale).soft(0, 2).explain("Strength of the normal map");
  type.add("ior", &T::ior).labelled("IOR").range(1, 1000).soft(1, 3).explain("Index of refraction");
  type.add("specular", &T::specular).factor().explain("Strength of a non-metal's reflection");
  type.add("specular_color", &T::specular_color)
      .color()
      .explain("Tint of a non-metal's reflection, seen head on");
  type.add("transmission", &T::transmission).factor().explain("1 for glass");
  type.add("thin_walled", &T::thin_walled)
      .explain("Light passes straight through; otherwise the mesh is a solid that refracts");
  type.add("clearcoat", &T::clearcoat).factor().explain("Strength of a layer of varnish");
  type.add("clearcoat_roughness", &T::clearcoat_roughness).factor().explain("Of the varnish");
  type.add("sheen_color", &T::sheen_color).color().explain("The glow of cloth at grazing angles");
  type.add("sheen_roughness", &T::sheen_roughness).factor().explain("How far the sheen spreads");
  type.add("emission", &T::emission).color().explain("Radiance that the surface gives off");
  type.add("emission_strength", &T::emission_strength)
      .at_least(0)
      .soft(0, 100)
      .explain("Multiplies the emission");
  type.add("alpha", &T::alpha).factor().explain("Coverage, unless the alpha mode is opaque");
  type.add("alpha_mode", &T::alpha_mode).one_of({{"opaque"}, {"mask"}, {"blend"}}).explain("What alpha does");
  type.add("alpha_cutoff", &T::alpha_cutoff)
      .at_least(0)
      .soft(0, 1)
      .explain("In mask mode, less alpha than this is a hole");
  type.add("volume", &T::volume).explain("Fills the mesh, which should be closed");
}

} // namespace horopter::dna
