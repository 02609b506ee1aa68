#include "operators/add.hh"

#include "kernel/objects.hh"

namespace horopter::operators {

std::string add_camera(dna::Shot &shot, const float4x4 &pose)
{
  const kernel::Transform transform = kernel::to_transform(pose);
  dna::Object object{
      .type = dna::ObjectType::Camera, .location = transform.location, .rotation = transform.rotation};
  if (const dna::Object *active = shot.camera()) {
    object.camera = active->camera;
    return shot.objects.add("Camera", object);
  }
  return shot.scene.camera = shot.objects.add("Camera", object);
}

std::string add_light(dna::Shot &shot, tracer::LightType type, const float3 &location, float size)
{
  constexpr float irradiance = 3.0f;
  const bool is_sun = type == tracer::LightType::Sun;
  const tracer::Light light{.type = type,
                            .strength = is_sun ? irradiance : irradiance * square(size),
                            .radius = 0.05f * size,
                            .angle = 1.0f,
                            .inner_angle = 25.0f,
                            .outer_angle = 35.0f,
                            .size = float2(0.5f * size)};
  return shot.objects.add(rna::type_of<tracer::Light>().find("type")->items[size_t(type)].label,
                          {.type = dna::ObjectType::Light,
                           .location = location,
                           .rotation = is_sun ? float3(45.0f, 0.0f, 30.0f) : float3(0.0f),
                           .light = light});
}

std::string add_shape(dna::Shot &shot, dna::Shape shape, const float3 &location, float size)
{
  const std::string &name = rna::type_of<dna::Object>().find("shape")->items[size_t(shape)].label;
  return shot.objects.add(name, {.type = dna::ObjectType::Shape,
                                 .location = location,
                                 .scale = float3(size),
                                 .material = shot.materials.add(name, {}),
                                 .shape = shape});
}

} // namespace horopter::operators
