#include "kernel/document.hh"
#include "kernel/objects.hh"
#include "kernel/properties.hh"
#include "kernel/snapshot.hh"
#include "rna/access.hh"
#include "support/support.hh"

#include <rapidcheck/gtest.h>

namespace horopter::kernel {

namespace {

using dna::ObjectType;
using test::fails_with;

void run(dna::Shot &shot, const std::vector<std::string> &assignments)
{
  for (const std::string &text : assignments) {
    assign(shot, Assignment::parse(text));
  }
}

/// A camera two metres along the arm of a crane, and a cube.
dna::Shot crane_shot()
{
  dna::Shot shot;
  shot.objects.put("Camera", {.type = ObjectType::Camera, .parent = "Crane", .location = {2.0f, 0.0f, 0.0f}});
  shot.objects.put("Crane", {});
  shot.objects.put("Cube", {.type = ObjectType::Shape});
  shot.scene = {.camera = "Camera", .frame_end = 11};
  set_key(shot, "objects.Crane.rotation", {1, float3(0.0f), rna::Interpolation::Linear});
  set_key(shot, "objects.Crane.rotation", {11, float3(0.0f, 0.0f, 90.0f)});
  return shot;
}

testing::AssertionResult near(const float3 &a, const float3 &b)
{
  return length(a - b) < 1e-4f ? testing::AssertionSuccess()
                               : testing::AssertionFailure() << a << " is not " << b;
}

float3 vector_at(const dna::Shot &shot, const char *path, double frame)
{
  return std::get<float3>(get(shot, path, frame));
}

TEST(Transform, TurnsAboutXThenYThenZ)
{
  // As in Blender, a camera turned 90, 0, 90 looks along -X with +Z up.
  const float4x4 pose = to_matrix({.location = {1, 2, 3}, .rotation = {90, 0, 90}, .scale = {1, 2, 1}});
  EXPECT_TRUE(near(transform_point(pose, {0, 0, -1}), {0, 2, 3}));
  EXPECT_TRUE(near(transform_point(pose, {0, 1, 0}), {1, 2, 5}));
  EXPECT_TRUE(near(rotation_towards({-1, 0, 0}), {90, 0, 90}));
}

RC_GTEST_PROP(Transform, AMatrixSurvivesBeingTakenApart,
              (int16_t x, int16_t y, int16_t z, bool locked, bool mirrored))
{
  const float4x4 matrix = to_matrix(
      {{1, 2, 3}, float3(x, locked ? 90.0f + float(y % 7) * 1e-4f : y, z), {2, mirrored ? -1.0f : 1.0f, 3}});
  RC_ASSERT(to_matrix(to_transform(matrix)).equalWithAbsError(matrix, 1e-5f));
}

TEST(Properties, TheCameraIsReadAndSetInWorldSpace)
{
  dna::Shot shot = crane_shot();
  EXPECT_TRUE(near(vector_at(shot, "camera.location", 11), {0, 2, 0}));
  run(shot, {"camera.location=5,6,7"});
  EXPECT_TRUE(near(row(world_pose(shot, "Camera", 4), 3), {5, 6, 7}));
  EXPECT_TRUE(near(vector_at(shot, "camera.rotation", 6), {0, 0, 45}));
}

TEST(Properties, SetWinsOverKeyframesAndOverImportedMotion)
{
  dna::Shot shot = crane_shot();
  shot.objects.edit("Cube").motion = std::make_shared<dna::Motion>(
      dna::Motion{.location = {.times = {0, 1}, .values = {0, 0, 0, 24, 0, 0}}});
  run(shot, {"camera.lens@1=20", "camera.lens@3=40"});
  EXPECT_EQ(get(shot, "camera.lens", 2), rna::Value(30.0f));
  EXPECT_TRUE(near(vector_at(shot, "objects.Cube.location", 6), {6, 0, 0}));
  run(shot, {"camera.lens=85", "objects.Cube.location=0,0,0"});
  EXPECT_EQ(get(shot, "camera.lens", 2), rna::Value(85.0f));
  EXPECT_TRUE(near(row(world_pose(shot, "Cube", 6), 3), {0, 0, 0}));
}

TEST(Properties, MistakesGetAdvice)
{
  dna::Shot shot = crane_shot();
  for (const auto &[text, advice] :
       std::map<std::string, std::string>{{"camera.lense=3", "'camera.lens'"},
                                          {"camra.lens=3", "'camera.lens'"},
                                          {"camera.pivot=left", "'camera.stereo.pivot'"},
                                          {"camera.locaton=1,2,3", "'camera.location'"},
                                          {"render.samples=0", "from 1 to"},
                                          {"camera.lens", "PATH=VALUE"},
                                          {"camera.type@3=fisheye", "keyframes"},
                                          {"scene.camera=Cube", "not a camera"},
                                          {"objects.Cube.parent=Krane", "'Crane'"},
                                          {"objects.Crane.parent=Camera", "ancestor"}}) {
    EXPECT_TRUE(fails_with([&] { run(shot, {text}); }, {advice})) << text;
  }
  EXPECT_TRUE(shot == crane_shot());
}

TEST(Properties, APanoramaHasNoParallaxAtInfinity)
{
  dna::Shot shot = crane_shot();
  run(shot, {"camera.type=equirectangular"});
  EXPECT_EQ(shot.camera()->camera.stereo.convergence_mode, optics::ConvergenceMode::Parallel);
  run(shot, {"camera.type=perspective"});
  EXPECT_EQ(shot.camera()->camera.stereo.convergence_mode, optics::ConvergenceMode::OffAxis);
}

void expect_described(const rna::Type &type, const std::string &prefix)
{
  for (const rna::Property &property : type.properties()) {
    EXPECT_FALSE(property.help.empty()) << prefix << property.name;
    if (property.type != nullptr) {
      expect_described(*property.type, prefix + property.name + ".");
    }
    else if (property.holds_value()) {
      EXPECT_NO_THROW(property.checked(property.read(type.defaults()))) << prefix << property.name;
    }
  }
}

TEST(Properties, EachHasHelpAndADefaultInItsRange)
{
  expect_described(rna::type_of<dna::Shot>(), "");
}

TEST(Objects, KeyframesAndChildrenFollowARenameACopyAndARemoval)
{
  dna::Shot shot = crane_shot();
  EXPECT_EQ(rename_object(shot, "Crane", "Cube"), "Cube.001");
  EXPECT_TRUE(near(vector_at(shot, "camera.location", 11), {0, 2, 0}));
  EXPECT_EQ(duplicate_object(shot, "Cube.001"), "Cube.002");
  remove_object(shot, "Cube.001");
  EXPECT_EQ(shot.objects.names(), (std::vector<std::string>{"Cube", "Cube.002"}));
  EXPECT_EQ(shot.scene.camera, "");
  EXPECT_EQ(shot.animation.curves().size(), 1U);
  EXPECT_TRUE(is_animated(shot, "objects.Cube.002.rotation"));
}

TEST(Objects, ANewParentLeavesAnObjectWhereItWas)
{
  dna::Shot shot = crane_shot();
  run(shot, {"objects.Cube.location=1,2,3", "objects.Cube.rotation=10,20,30"});
  const float4x4 before = world_pose(shot, "Cube", 6);
  set_parent(shot, "Cube", "Camera", 6);
  EXPECT_TRUE(world_pose(shot, "Cube", 6).equalWithAbsError(before, 1e-5f));
  EXPECT_FALSE(world_pose(shot, "Cube", 1).equalWithAbsError(before, 0.1f));
}

TEST(Document, ADragIsOneStepAndAFailedEditIsNone)
{
  Document document(crane_shot());
  for (const float lens : {51.0f, 52.0f, 53.0f}) {
    document.edit("Zoom", [&](dna::Shot &shot) { set(shot, "camera.lens", lens); }, 7);
  }
  EXPECT_THROW(document.edit("Fail", [](dna::Shot &shot) { run(shot, {"camera.lens=9", "camera.lens=-1"}); }),
               UsageError);
  document.edit("Drag", [](dna::Shot &shot) { set(shot, "camera.lens", 10.0f); }, 8);
  document.cancel(8);
  EXPECT_EQ(document.state().camera()->camera.lens, 53.0f);
  EXPECT_TRUE(document.is_modified());
  EXPECT_FALSE(document.can_redo());
  document.undo();
  EXPECT_TRUE(document.state() == crane_shot());
  EXPECT_FALSE(document.is_modified());
  EXPECT_EQ(document.redo_label(), "Zoom");
}

TEST(Snapshot, AStillSceneKeepsItsPointerWhileTheCameraMoves)
{
  dna::Shot shot = crane_shot();
  run(shot, {"world.daylight.enabled=true"});
  Evaluator evaluator;
  const Snapshot first = evaluator.evaluate(shot, 1);
  const Snapshot last = evaluator.evaluate(shot, 11);
  EXPECT_EQ(first.scene, last.scene);
  EXPECT_TRUE(near(row(last.camera->poses.at(0), 3), {0, 2, 0}));
  run(shot, {"objects.Cube.scale=2,2,2"});
  const Snapshot edited = evaluator.evaluate(shot, 11);
  EXPECT_NE(edited.scene, first.scene);
  EXPECT_EQ(edited.scene->instances.at(0).mesh, first.scene->instances.at(0).mesh);
  EXPECT_EQ(edited.scene->world.map, first.scene->world.map);
  EXPECT_TRUE(near(edited.bounds.max, float3(1.0f)));
}

TEST(Snapshot, OnlyWhatMovesGetsPosesAcrossTheShutter)
{
  dna::Shot shot = crane_shot();
  run(shot, {"render.motion_blur=true", "render.shutter=2"});
  const Snapshot snapshot = Evaluator().evaluate(shot, 6);
  EXPECT_EQ(snapshot.scene->instances.at(0).poses.size(), 1U);
  EXPECT_EQ(snapshot.camera->poses.front(), world_pose(shot, "Camera", 5));
  EXPECT_EQ(tracer::middle(snapshot.camera->poses), world_pose(shot, "Camera", 6));
  EXPECT_EQ(snapshot.camera->poses.back(), world_pose(shot, "Camera", 7));
}

TEST(Snapshot, GivesNoJobThatIsPastTheLimitOfPixels)
{
  dna::Shot shot = crane_shot();
  run(shot, {"render.resolution=32768,32768"});
  EXPECT_TRUE(test::fails_with([&] { Evaluator().evaluate(shot, 1).job(); }, {"600 million"}));
}

TEST(Snapshot, ChildrenInheritVisibilityAndRigs)
{
  dna::Shot shot = crane_shot();
  shot.rigs.put("Near", {});
  run(shot, {"objects.Cube.parent=Crane", "objects.Crane.rig=Near", "objects.Crane.visible@1=true",
             "objects.Crane.visible@5=false"});
  EXPECT_EQ(Evaluator().evaluate(shot, 4).scene->instances.at(0).rig, 1);
  EXPECT_TRUE(Evaluator().evaluate(shot, 5).scene->instances.empty());
}

TEST(Shapes, AreClosedAndWoundOutward)
{
  const std::map<std::string, float> volumes{{"cube", 1.0f},
                                             {"sphere", pi / 6},
                                             {"cylinder", pi / 4},
                                             {"cone", pi / 12},
                                             {"torus", 2 * pi * pi * 0.4f * 0.01f}};
  dna::Shot shot = crane_shot();
  for (const auto &[name, expected] : volumes) {
    run(shot, {"objects.Cube.shape=" + name});
    const std::shared_ptr<const tracer::Mesh> mesh =
        Evaluator().evaluate(shot, 1).scene->instances.at(0).mesh;
    float volume = 0.0f;
    for (const auto &[a, b, c] : mesh->triangles) {
      // Measured from a point off to one side, so that a hole shows.
      const float3 from(0.3f, 0.2f, 2.0f);
      volume +=
          dot(mesh->positions[a] - from, cross(mesh->positions[b] - from, mesh->positions[c] - from)) / 6.0f;
    }
    EXPECT_NEAR(volume / expected, 1.0f, 0.005f) << name;
  }
}

} // namespace

} // namespace horopter::kernel
