// Against cameras measured in Blender's renders.

#include "base/files.hh"
#include "optics/view.hh"
#include "support/support.hh"

#include <nlohmann/json.hpp>

namespace horopter::optics {
namespace {

using nlohmann::json;

json cases(const char *set)
{
  return json::parse(read_file(test::shared_file("reference/stereo_cameras.json")))[set];
}

float2 pair(const json &list)
{
  return {list[0].get<float>(), list[1].get<float>()};
}

float3 triple(const json &list)
{
  return {list[0].get<float>(), list[1].get<float>(), list[2].get<float>()};
}

template<typename Enum> Enum choice(const json &name, std::initializer_list<std::string> names)
{
  return Enum(std::ranges::find(names, name.get<std::string>()) - names.begin());
}

View view_of(const json &given, std::optional<Eye> eye)
{
  Camera camera;
  camera.lens = given["lens_mm"];
  camera.sensor_width = given["sensor_mm"][0];
  camera.sensor_height = given["sensor_mm"][1];
  camera.sensor_fit = choice<SensorFit>(given["sensor_fit"], {"AUTO", "HORIZONTAL", "VERTICAL"});
  camera.shift_x = given["shift"][0];
  camera.shift_y = given["shift"][1];
  camera.dome.up = DomeUp::Camera;
  if (given["type"] == "EQUIRECTANGULAR") {
    camera.type = CameraType::Equirectangular;
    camera.dome.longitude = pair(given["longitude_deg"]);
    camera.dome.latitude = pair(given["latitude_deg"]);
  }
  else if (given["type"] != "PERSPECTIVE") {
    camera.type = CameraType::Fisheye;
    camera.dome.angle = given["fov_deg"];
  }
  if (eye) {
    const json &stereo = given["stereo"];
    camera.stereo.interocular_distance = stereo["interocular"];
    camera.stereo.convergence_distance = stereo["convergence"];
    camera.stereo.convergence_mode = choice<ConvergenceMode>(stereo["mode"], {"OFFAXIS", "PARALLEL", "TOE"});
    camera.stereo.pivot = choice<Pivot>(stereo["pivot"], {"CENTER", "LEFT", "RIGHT"});
    if (camera.sensor_fit == SensorFit::Vertical && stereo["mode"] == "OFFAXIS" && !camera.is_panoramic()) {
      // Blender converges too far away with this fit.
      camera.stereo.convergence_distance *= camera.sensor_width / camera.sensor_height;
    }
    const json merge = stereo.value("pole_merge_deg", json());
    camera.dome.pole_merge = !merge.is_null();
    if (camera.dome.pole_merge) {
      camera.dome.pole_merge_from = merge[0];
      camera.dome.pole_merge_to = merge[1];
    }
  }
  float4x4 pose;
  for (int i = 0; i < 16; i++) {
    pose[i % 4][i / 4] = given["matrix_world"][i / 4][i % 4];
  }
  return {camera, {int2(pair(given["resolution"])), pair(given["pixel_aspect"])}, pose, eye};
}

TEST(MeasuredCameras, PerspectivePointsLandWithinAHundredthOfAPixel)
{
  SKIP_WITHOUT_SHARED_FILES();
  int points = 0;
  for (const json &rig : cases("perspective")) {
    for (const json &point : rig["points"]) {
      for (const Eye eye : both_eyes) {
        const float2 pixel = view_of(rig["camera"], eye).project(triple(point["world"])).value();
        EXPECT_LT((pixel - pair(point[name(eye)])).length(), 0.01f) << rig["id"];
      }
      points++;
    }
  }
  EXPECT_EQ(points, 436);
}

TEST(MeasuredCameras, PanoramicRaysPassThroughTheMeasuredPoints)
{
  SKIP_WITHOUT_SHARED_FILES();
  int rigs = 0;
  for (const json &rig : cases("panoramic")) {
    const json &camera = rig["camera"];
    const bool is_stereo = !camera.value("stereo", json()).is_null();
    const bool is_stretched =
        camera["type"] != "EQUIRECTANGULAR" && camera["resolution"][0] != camera["resolution"][1];
    if (is_stretched || (is_stereo && !camera["stereo"]["spherical"].get<bool>())) {
      continue;
    }
    rigs++;
    for (const json &sample : rig["samples"]) {
      for (const std::optional<Eye> eye : is_stereo ? std::vector<std::optional<Eye>>{Eye::Left, Eye::Right}
                                                    : std::vector<std::optional<Eye>>{std::nullopt}) {
        const json &measured = sample[eye ? name(*eye) : "mono"];
        const std::optional<Ray> ray = view_of(camera, eye).ray(pair(sample["pixel"]));
        ASSERT_EQ(ray.has_value(), !measured.is_null()) << rig["id"];
        for (const char *end : {"near", "far"}) {
          if (ray) {
            EXPECT_LT(length(normalize(triple(measured[end]) - ray->origin) - ray->direction), 1e-4f)
                << rig["id"];
          }
        }
      }
    }
  }
  EXPECT_GE(rigs, 20);
}

} // namespace
} // namespace horopter::optics
