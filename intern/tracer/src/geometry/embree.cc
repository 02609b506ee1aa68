#include "geometry/embree.hh"

#include "base/error.hh"

#include <cstring>

namespace horopter::tracer {

namespace {

RTCDevice device()
{
  static RTCDevice shared = rtcNewDevice(nullptr);
  if (!shared) {
    throw Error("cannot start Embree: {}", rtcGetErrorString(rtcGetDeviceError(nullptr)));
  }
  return shared;
}

void check_device()
{
  if (const RTCError error = rtcGetDeviceError(device()); error != RTC_ERROR_NONE) {
    throw Error("cannot prepare the scene's geometry: {}", rtcGetErrorString(error));
  }
}

void attach(const EmbreeScene &scene, RTCGeometry geometry, int id, unsigned mask)
{
  rtcSetGeometryMask(geometry, mask);
  rtcCommitGeometry(geometry);
  rtcAttachGeometryByID(scene.get(), geometry, id);
  rtcReleaseGeometry(geometry);
}

} // namespace

EmbreeScene new_scene(RTCBuildQuality quality, RTCSceneFlags flags)
{
  EmbreeScene scene(rtcNewScene(device()));
  rtcSetSceneBuildQuality(scene.get(), quality);
  rtcSetSceneFlags(scene.get(), flags | RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS);
  return scene;
}

void commit(const EmbreeScene &scene)
{
  rtcCommitScene(scene.get());
  check_device();
}

void add_triangles(const EmbreeScene &scene, int id, const Mesh &mesh, const float4x4 &pose, unsigned mask,
                   bool filtered, RTCBuildQuality quality)
{
  if (mesh.triangles.empty()) {
    return;
  }
  RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
  auto *positions = static_cast<float3 *>(rtcSetNewGeometryBuffer(
      geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(float3), mesh.positions.size()));
  void *triangles = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                            sizeof(mesh.triangles[0]), mesh.triangles.size());
  check_device();
  std::ranges::transform(mesh.positions, positions,
                         [&](const float3 &p) { return transform_point(pose, p); });
  std::memcpy(triangles, mesh.triangles.data(), mesh.triangles.size() * sizeof(mesh.triangles[0]));
  rtcSetGeometryBuildQuality(geometry, quality);
  rtcSetGeometryEnableFilterFunctionFromArguments(geometry, filtered);
  attach(scene, geometry, id, mask);
}

void add_instance(const EmbreeScene &scene, int id, RTCScene prototype, const Poses &poses, unsigned mask)
{
  RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_INSTANCE);
  rtcSetGeometryInstancedScene(geometry, prototype);
  rtcSetGeometryTimeStepCount(geometry, unsigned(poses.size()));
  for (unsigned step = 0; step < poses.size(); step++) {
    rtcSetGeometryTransform(geometry, step, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, poses[step].getValue());
  }
  attach(scene, geometry, id, mask);
}

RTCScene Prototypes::get(const std::shared_ptr<const Mesh> &mesh, bool filtered)
{
  EmbreeScene &scene = current_[{mesh, filtered}];
  if (!scene && !(scene = std::move(previous_[{mesh, filtered}]))) {
    EmbreeScene built = new_scene(RTC_BUILD_QUALITY_MEDIUM, flags_);
    add_triangles(built, 0, *mesh, float4x4(), every_rig, filtered);
    commit(built);
    scene = std::move(built);
  }
  return scene.get();
}

} // namespace horopter::tracer
