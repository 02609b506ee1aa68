#include "kernel/objects.hh"
#include "rna/access.hh"

#include <rapidcheck/gtest.h>

#include "files.hh"
#include "textures.hh"

namespace horopter::io {

namespace {

using test::fails_with;

struct Scenes : testing::Test {
  test::TemporaryFolder folder;
  test::Warnings warnings;
  Path file = folder / "scene.gltf";
};

TEST_F(Scenes, GltfHierarchyComesWithZUp)
{
  // A quarter turn about the file's Y takes its +X to its -Z, which is +Y here.
  const dna::Shot shot = imported(write_gltf(file, triangle + R"("nodes": [
      {"name": "Base", "translation": [1, 2, 3], "rotation": [0, 0.70710678, 0, 0.70710678], "children": [1]},
      {"name": "Sail", "mesh": 0, "matrix": [2,0,0,0, 0,3,0,0, 0,0,1,0, 0,0,0,1]}])"));
  const std::vector<float3> found = corners(shot);
  ASSERT_EQ(found.size(), 3U);
  EXPECT_TRUE(near(found[0], {1, -3, 2}));
  EXPECT_TRUE(near(found[1], {1, -1, 2}));
  EXPECT_TRUE(near(found[2], {1, -3, 5}));
  EXPECT_TRUE(near(shot.objects.at("Base").rotation, {0, 0, 90}));
  EXPECT_TRUE(near(shot.objects.at("Sail").scale, {2, 1, 3}));
  EXPECT_TRUE(warnings.messages.empty());
}

TEST_F(Scenes, GltfCamerasAndLightsKeepTheirAxesAndGetWatts)
{
  const dna::Shot shot = imported(write_gltf(file, triangle + R"(
      "cameras": [{"type": "perspective", "perspective": {"yfov": 1.0, "aspectRatio": 2, "znear": 0.5}}],
      "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 1366, "spot": {"outerConeAngle": 0.5}}]}},
      "nodes": [{"name": "Eye", "camera": 0, "children": [1, 2]}, {"mesh": 0, "translation": [0, 0, -4]},
                {"name": "Torch", "extensions": {"KHR_lights_punctual": {"light": 0}}}])"));
  EXPECT_EQ(shot.scene.camera, "Eye");
  EXPECT_TRUE(near(shot.camera()->rotation, {90, 0, 0}));
  EXPECT_NEAR(optics::focal_pixels(shot.camera()->camera, {{200, 100}}).y, 50.0f / std::tan(0.5f), 1e-3f);
  EXPECT_TRUE(near(corners(shot).at(2), {0, 4, 1}));
  EXPECT_TRUE(near(transform_direction(kernel::world_pose(shot, "Torch", 1), {0, 0, -1}), {0, 1, 0}));
  EXPECT_FLOAT_EQ(shot.objects.at("Torch").light.strength, 2.0f);
  EXPECT_FLOAT_EQ(shot.objects.at("Torch").light.outer_angle, degrees(0.5f));
}

TEST_F(Scenes, GltfGlassIsASolidThatAbsorbs)
{
  const dna::Material glass = imported(write_gltf(file, R"("materials": [{"name": "Glass", "extensions": {
      "KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_ior": {"ior": 1.33},
      "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [1, 0.5, 0.25]}}}])"))
                                  .materials.at("Glass");
  EXPECT_FALSE(glass.thin_walled);
  EXPECT_EQ(glass.ior, 1.33f);
  EXPECT_TRUE(near(glass.volume.absorption, float3(0.0f, 0.5f, 1.0f) * std::numbers::ln2_v<float>));
}

TEST_F(Scenes, GltfClipsPlayAt24FramesASecond)
{
  write_gltf(file, triangle + R"("nodes": [{"mesh": 0}], "animations": [
      {"name": "Turn", "samplers": [{"input": 1, "output": 2}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}]},
      {"name": "Rise", "samplers": [{"input": 1, "output": 3, "interpolation": "CUBICSPLINE"}],
       "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}])",
             {{"SCALAR", {0, 2}},
              {"VEC4", {0, 0, 0, 1, 0, -0.70710678f, 0, -0.70710678f}},
              {"VEC3", {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 0, 0, 0, 0}}});
  const dna::Shot turning = imported(file);
  EXPECT_EQ(turning.scene.frame_end, 48);
  EXPECT_TRUE(near(corners(turning, 16).at(1), {std::cos(radians(30)), 0.5f, 0}));
  // The spline is the cube of the time.
  EXPECT_TRUE(near(corners(imported(file, "Rise"), 36).at(0), {0, 0, 3.375f}));
  EXPECT_TRUE(fails_with([&] { imported(file, "Run"); }, {"scene.gltf", "'Run'", "Turn, Rise"}));
}

TEST_F(Scenes, GltfMeshesMorphThenFollowTheirJoints)
{
  dna::Shot shot = imported(write_gltf(file, R"(
      "meshes": [{"weights": [0.5], "primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "targets": [{"POSITION": 0}]}]}],
      "skins": [{"joints": [1, 2], "inverseBindMatrices": 3}],
      "nodes": [{"name": "Skin", "mesh": 0, "skin": 0, "translation": [100, 0, 0]}, {"name": "Hip"}, {"name": "Head", "translation": [0, 3, 0]}])",
                                       {{"VEC4", {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}},
                                        {"VEC4", {1, 0, 0, 0, 0.5f, 0.5f, 0, 0, 0, 1, 0, 0}},
                                        {"MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                                  1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1}}}));
  EXPECT_TRUE(near(corners(shot).at(0), {0, 0, 0}));
  EXPECT_TRUE(near(corners(shot).at(1), {1.5f, 0, 1}));
  EXPECT_TRUE(near(corners(shot).at(2), {0, 0, 3.5f}));

  kernel::Evaluator evaluator;
  const auto before = evaluator.evaluate(shot, 1).scene->instances.at(0).mesh;
  EXPECT_EQ(evaluator.evaluate(shot, 2).scene->instances.at(0).mesh, before);
  kernel::set(shot, "objects.Skin.location", float3(100, 7, 0));
  EXPECT_TRUE(near(corners(shot).at(0), {0, 7, 0}));
}

TEST_F(Scenes, WhatIsLeftOutIsNamedOnce)
{
  const dna::Shot shot = imported(write_gltf(file, R"("extensionsUsed": ["KHR_materials_iridescence"],
      "images": [{"uri": "no%20such.png"}], "textures": [{"source": 0}],
      "materials": [{"emissiveTexture": {"index": 0}}, {"normalTexture": {"index": 0}}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 1}, {"attributes": {"POSITION": 0}, "mode": 0},
                                 {"attributes": {"POSITION": 1}, "mode": 5}]}], "nodes": [{"mesh": 0}])",
                                             {{"VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, NAN, 0}}}));
  ASSERT_EQ(warnings.messages.size(), 3U);
  EXPECT_TRUE(warnings.messages[0].contains("KHR_materials_iridescence"));
  EXPECT_TRUE(warnings.messages[1].contains("no such.png is missing"));
  EXPECT_TRUE(warnings.messages[2].contains("points and lines"));
  EXPECT_EQ(corners(shot).size(), 3U);
}

TEST_F(Scenes, WhatLosesItsEmissionTextureDoesNotGlowAndWaitsForIt)
{
  const dna::Shot shot = imported(write_gltf(file, triangle + R"("nodes": [{"mesh": 0}],
      "images": [{"uri": ".\\glow.png"}], "textures": [{"source": 0}],
      "materials": [{"name": "Lamp", "emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}])"));
  EXPECT_EQ(shot.materials.at("Lamp").emission, float3(0.0f));
  EXPECT_FALSE(has_stale_sources(shot));
  write_file(folder / "glow.png", "back again");
  EXPECT_TRUE(has_stale_sources(shot));
}

TEST_F(Scenes, DamagedGltfIsRefusedByName)
{
  for (const auto &[json, cause] : std::map<std::string, std::string>{
           {R"("nodes": [{"mesh": 3}])", "item 3 of its 0 meshes"},
           {R"("scenes": [{"nodes": [0]}], "nodes": [{"children": [1]}, {"children": [0]}])", "own ancestor"},
           {R"("nodes": [{"scale": "big"}])", "expected a list"},
           {R"("extensionsRequired": ["EXT_voxels"])", "EXT_voxels"}}) {
    EXPECT_TRUE(fails_with([&] { imported(write_gltf(file, json)); }, {"scene.gltf", cause}));
  }
  write_gltf(file, triangle + R"("nodes": [{"mesh": 0}])");
  std::filesystem::resize_file(folder / "scene.bin", 20);
  EXPECT_TRUE(fails_with([&] { imported(file); }, {"scene.bin", "cut off"}));
  std::filesystem::remove(folder / "scene.bin");
  EXPECT_TRUE(fails_with([&] { imported(file); }, {"scene.bin", "missing"}));
}

RC_GTEST_FIXTURE_PROP(Scenes, AnyNumberInAGltfFileGivesASceneOrAnError, (uint16_t place))
{
  std::string text =
      read_file(write_gltf(file, R"("skins": [{"joints": [1]}], "scenes": [{"nodes": [0]}], "scene": 0,
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 1}, "material": 0, "mode": 4}]}],
      "materials": [{}], "nodes": [{"mesh": 0, "skin": 0, "children": [1]}, {"scale": [1, 1, 1]}],
      "animations": [{"samplers": [{"input": 2, "output": 1}], "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]}])",
                           {{"VEC4", std::vector(12, 0.5f)}, {"SCALAR", {0, 1, 2}}}));
  const size_t digit = text.find_first_of("0123456789", place * 37 % text.size());
  RC_PRE(digit != std::string::npos);
  write_file(file, text.replace(digit, 1,
                                *rc::gen::element<std::string>("-1", "1", "2", "7", "4000000000", "1e30",
                                                               "0.5", "null")));
  try {
    RC_ASSERT(corners(imported(file)).size() <= 3U);
  }
  catch (const Error &error) {
    RC_ASSERT(std::string(error.what()).contains("scene.gltf"));
  }
}

TEST_F(Scenes, TexturesAreFoundFromPathsOfOtherSystems)
{
  const Path wood = folder / "Textures/Wood é.PNG";
  write_file(wood, "");
  for (const char *reference :
       {R"(.\textures\wood é.png)", R"(C:\Users\Ann\TEXTURES\wood é.png)", "/home/ann/wood é.png"}) {
    EXPECT_EQ(find_file(folder.path(), reference).value_or(Path()).lexically_normal(), wood) << reference;
  }
  EXPECT_FALSE(find_file(folder.path(), "oak.png"));
}

TEST_F(Scenes, ObjHasYUpAndPlyAndStlHaveZUp)
{
  write_file(folder / "a.OBJ", "mtllib A.mtl\r\nusemtl Red\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 2 0\r\nf 1 2 3\r\n");
  write_file(folder / "a.mtl", "newmtl Red\r\nKd 1 0 0\r\n");
  write_file(folder / "a.stl", "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex "
                               "0 0 2\nendloop\nendfacet\nendsolid a\n");
  write_file(
      folder / "a.ply",
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
      "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 0 2\n3 0 1 2\n");
  for (const char *name : {"a.OBJ", "a.stl", "a.ply"}) {
    EXPECT_TRUE(near(corners(imported(folder / name)).at(2), {0, 0, 2})) << name;
  }
  EXPECT_EQ(imported(folder / "a.OBJ").materials.at("Red").base_color, float3(1, 0, 0));
  EXPECT_TRUE(warnings.messages.empty());
  std::filesystem::remove(folder / "a.mtl");
  imported(folder / "a.OBJ");
  ASSERT_EQ(warnings.messages.size(), 1U);
  EXPECT_TRUE(warnings.messages[0].contains("A.mtl is missing"));
}

TEST_F(Scenes, MeshesThatWerePastedOrIndentedReadTheSame)
{
  const auto replaced = [](const std::string &text, char letter, std::string_view with) {
    return std::views::split(text, letter) | std::views::join_with(with) | std::ranges::to<std::string>();
  };
  for (const auto &[name, text] : std::map<std::string, std::string>{
           {"a.obj", "v 0 0 0\nv -1 0 0\nv 0 2 0\nf 1 2\\\n 3\n"},
           {"a.stl",
            "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex -1 0 0\nvertex 0 0 2\nendloop\n"
            "endfacet\nendsolid a\n"},
           {"a.ply",
            "ply\nformat ascii 1.0\ncomment by hand\nelement vertex 3\nproperty float x\nproperty float y\n"
            "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n"
            "-1 0 0\n0 0 2\n3 0 1 2\n"}}) {
    for (const std::string &untidy : {text, "\xef\xbb\xbf" + text, replaced(text, ' ', "\u00a0"),
                                      replaced(text, '-', "\u2212"), replaced(text, '\n', "\r\n\t ")}) {
      write_file(folder / name, untidy);
      const std::vector<float3> found = corners(imported(folder / name));
      EXPECT_TRUE(found.size() == 3 && near(found[1], {-1, 0, 0}) && near(found[2], {0, 0, 2})) << untidy;
    }
    write_file(folder / name, "\xff\xfe" + text);
    EXPECT_TRUE(fails_with([&] { imported(folder / name); }, {name, "UTF-16"}));
  }
  EXPECT_EQ(warnings.messages, std::vector<std::string>());
  write_file(folder / "a.obj", "This is a letter, and no mesh at all.\n");
  imported(folder / "a.obj");
  EXPECT_EQ(warnings.messages, std::vector<std::string>{"a.obj: holds no faces"});
}

TEST_F(Scenes, AnFbxFileInTextMayStartWithAByteOrderMark)
{
  SKIP_WITHOUT_SHARED_FILES();
  const Path clean = test::shared_file("data/scenes/fbx/maya_camera_light_axes_y_up_7700_ascii.fbx");
  write_file(folder / clean.filename(), "\xef\xbb\xbf" + read_file(clean));
  const dna::Shot expected = imported(clean);
  const dna::Shot found = imported(folder / clean.filename());
  EXPECT_EQ(found.objects.names(), expected.objects.names());
  ASSERT_NE(found.camera(), nullptr);
  EXPECT_TRUE(rna::equal(rna::ref(*found.camera()), rna::ref(*expected.camera())));
}

TEST_F(Scenes, RealFilesHaveAllTheirTriangles)
{
  SKIP_WITHOUT_SHARED_FILES();
  for (const auto &[name, triangles] :
       std::map<std::string, size_t>{{"gltf/chess-board.glb", 178848},
                                     {"gltf/dream-apartment.glb", 177934},
                                     {"gltf/simple-instancing.glb", 1500},
                                     {"gltf/CesiumMilkTruck.glb", 3624},
                                     {"fbx/maya_kenney_character_7700_binary.fbx", 1604},
                                     {"obj/blender_279_ball_0_obj.obj", 80}}) {
    EXPECT_EQ(corners(imported(test::shared_file("data/scenes") / name)).size(), 3 * triangles) << name;
  }
}

TEST_F(Scenes, RealFilesDeformAsInBlender)
{
  SKIP_WITHOUT_SHARED_FILES();
  // Bounds measured in Blender 3.4, on the same frames.
  for (const auto &[name, frame, least, most] : std::vector<std::tuple<std::string, int, float3, float3>>{
           {"gltf/Fox.glb", 40, {-11.594f, -66.994f, -0.131f}, {19.223f, 84.708f, 77.597f}},
           {"gltf/MorphStressTest.glb", 20, {-2.0f, -0.5f, -0.1f}, {2.0f, 0.5f, 0.852f}},
           {"fbx/maya_kenney_character_7700_binary.fbx",
            12,
            {-0.725f, -1.128f, -0.001f},
            {0.732f, 0.450f, 3.591f}}}) {
    const Bounds bounds =
        kernel::Evaluator().evaluate(imported(test::shared_file("data/scenes") / name), frame).bounds;
    EXPECT_TRUE(near(bounds.min, least, 0.003f * length(most))) << name;
    EXPECT_TRUE(near(bounds.max, most, 0.003f * length(most))) << name;
  }
}

TEST_F(Scenes, FbxCamerasAndLightsPointAsInBlender)
{
  SKIP_WITHOUT_SHARED_FILES();
  const dna::Shot shot =
      imported(test::shared_file("data/scenes/fbx/maya_camera_light_axes_y_up_7700_binary.fbx"));
  EXPECT_NEAR(shot.camera()->camera.lens, 35.0f, 0.01f);
  EXPECT_TRUE(near(normalize(row(kernel::world_pose(shot, "forwardCamera", 1), 1)), {0, 0, 1}));
  for (const char *name : {"forwardCamera", "forwardLight"}) {
    EXPECT_TRUE(near(normalize(row(kernel::world_pose(shot, name, 1), 2)), {0, 1, 0})) << name;
  }
}

TEST_F(Scenes, AVolumeSequenceHasItsFramesAndReportsGaps)
{
  SKIP_WITHOUT_SHARED_FILES();
  for (const auto &[from, to] :
       {std::pair("sphere.vdb", "puff.0002.vdb"), std::pair("wdas_cloud_sixteenth.vdb", "puff.0003.vdb"),
        std::pair("sphere.vdb", "puff.0005.vdb")}) {
    std::filesystem::copy_file(test::shared_file("data/volumes") / from, folder / to);
  }
  const dna::Shot shot = imported(folder / "puff.####.vdb");
  EXPECT_EQ(int2(shot.scene.frame_start, shot.scene.frame_end), int2(2, 5));
  kernel::Evaluator evaluator;
  EXPECT_TRUE(evaluator.evaluate(shot, 1).scene->instances.empty());
  // Voxels, and half of one more on each side for interpolation. The files' Y is up.
  EXPECT_TRUE(near(evaluator.evaluate(shot, 2).bounds.size(), float3(12, 12, 10) * 0.2f, 1e-3f));
  EXPECT_TRUE(near(evaluator.evaluate(shot, 3).bounds.size(), float3(127, 155, 87) * (10.0f / 3.0f), 0.1f));
  EXPECT_TRUE(fails_with([&] { evaluator.evaluate(shot, 4); }, {"puff.0004.vdb"}));
  std::filesystem::permissions(folder / "puff.0003.vdb", std::filesystem::perms::owner_all);
  std::filesystem::resize_file(folder / "puff.0003.vdb", 500000);
  EXPECT_TRUE(fails_with([&] { imported(folder / "puff.0003.vdb"); }, {"puff.0003.vdb"}));
}

} // namespace

} // namespace horopter::io
