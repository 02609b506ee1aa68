#include "app_fixture.hh"

#include "base/files.hh"
#include "base/log.hh"
#include "compositor/graph.hh"
#include "image/image_editor.hh"
#include "kernel/properties.hh"
#include "nodes/node_editor.hh"
#include "operators/dome.hh"
#include "stereography/depth_bar.hh"
#include "viewport/viewport_editor.hh"
#include "widgets/number_field.hh"

#include <QApplication>
#include <QLabel>
#include <QPlainTextEdit>

#include <random>

namespace horopter::test {

namespace {

class Tools : public App {
protected:
  static const DepthBar &bar(const QWidget &editor)
  {
    return *static_cast<DepthBar *>(editor.findChild<QWidget *>("depth_bar"));
  }
  static const std::optional<optics::DepthReport> &report(const QWidget &editor)
  {
    return bar(editor).report();
  }
  void set(const std::string &path, const rna::Value &value)
  {
    context_->edit("Set", [&](dna::Shot &shot) { kernel::set(shot, path, value); });
    settle();
  }
  void await_files()
  {
    ASSERT_TRUE(eventually([&] { return message().startsWith("Wrote"); })) << message().toStdString();
  }
  QString shown_text()
  {
    widget("Close");
    return window_->findChild<QPlainTextEdit *>()->toPlainText();
  }

  /// Random blocks, 320 pixels wide, with the same parallax everywhere.
  void open_pair(int parallax, int drop = 0)
  {
    QImage blocks(120, 60, QImage::Format_RGB32);
    std::mt19937 random(1);
    std::generate_n(reinterpret_cast<QRgb *>(blocks.bits()), 120 * 60,
                    [&] { return QRgb(random()) | ~RGB_MASK; });
    const QImage wall = blocks.scaled(360, 190, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    wall.copy(20, 0, 320, 180).save((folder_ / "wall_L.png").c_str());
    wall.copy(20 - parallax, drop, 320, 180).save((folder_ / "wall_R.png").c_str());
    window_->open({folder_ / "wall_L.png"});
    ASSERT_TRUE(eventually([&] { return window_->image_editor().picture().has_value(); }));
    settle();
  }
};

TEST_F(Tools, TheViewportWarnsOfARigThatSolvingMends)
{
  const auto &live = report(window_->viewport());
  enter("End", "1");
  go_to_workspace(Workspaces::Stereography);
  enter("objects.Camera.camera.stereo.interocular_distance", "1");
  ASSERT_TRUE(eventually([&] { return live && live->too_far && live->too_near; }));

  click("Solve Rig");
  ASSERT_TRUE(eventually([&] { return !live->too_far && !live->too_near; }));
  EXPECT_NEAR(live->near.percent, -1.0f, 0.15f);
  EXPECT_NEAR(live->far.percent, 2.0f, 0.15f);
  EXPECT_TRUE(live->violations.empty());

  enter("objects.Camera.camera.parallax.far", "1");
  EXPECT_TRUE(eventually([&] { return std::abs(live->far.percent - 1.0f) < 0.15f; }));
  EXPECT_NEAR(live->near.percent, -1.0f, 0.15f);
}

TEST_F(Tools, TheImageEditorMeasuresAndChecksAPair)
{
  open_pair(12);
  const auto &live = report(window_->image_editor());
  ASSERT_TRUE(eventually([&] { return live && live->is_known; }));
  EXPECT_NEAR(live->far.pixels, 12.0f, 0.5f);
  EXPECT_TRUE(live->too_far);

  const QPoint middle = middle_of(window_->image_editor().surface());
  move_to(middle);
  const QRgb plain = color_at(middle);
  keys("d");
  EXPECT_TRUE(eventually([&] { return color_at(middle) != plain; }));

  keys("Shift_L+F6");
  EXPECT_TRUE(shown_text().contains("budget"));
  click("Save Report…");
  answer_file_dialog(folder_ / "report");
  await_files();
  EXPECT_TRUE(read_file(folder_ / "report.html").contains("wall_L.png"));
}

TEST_F(Tools, ChecksTheShotForACinema)
{
  enter("End", "2");
  go_to_workspace(Workspaces::Stereography);
  click("scene.screen.preset");
  choose("Cinema");
  click("Check Shot");
  const QString text = shown_text();
  EXPECT_TRUE(text.contains("divergence") && text.contains("2 of 2 frames")) << text.toStdString();
}

TEST_F(Tools, RoundnessDoesNotDependOnResolution)
{
  const auto &live = report(window_->viewport());
  for (const std::string mode : {"offaxis", "parallel"}) {
    set("camera.stereo.convergence_mode", mode);
    std::vector<float> found;
    for (const int width : {3840, 320}) {
      set("render.resolution", int2(width, width * 9 / 16));
      ASSERT_TRUE(
          eventually([&] { return live && std::abs(live->far_limit.pixels - 0.02f * width) < 0.1f; }));
      found.push_back(live->roundness.value());
    }
    EXPECT_NEAR(found[0] / found[1], 1.0f, 0.01f) << mode;
  }
}

TEST_F(Tools, MendsAPairAndCompositesIt)
{
  open_pair(2, 4);
  const DepthBar &strip = bar(window_->image_editor());
  ASSERT_TRUE(eventually([&] { return strip.faults().contains("rows"); }));
  EXPECT_NEAR(strip.report()->vertical.value(), 4.0f, 0.3f);
  run_command("mend pair");
  ASSERT_TRUE(eventually([&] { return context_->viewer && strip.report() && strip.faults().isEmpty(); }))
      << message().toStdString();

  run_command("composite plates");
  enter("output", folder_ / "mended.png");
  await_files();
  window_->open({folder_ / "mended_L.png"});
  settle();
  keys("Shift_L+F6");
  EXPECT_TRUE(shown_text().contains("No faults")) << shown_text().toStdString();
}

TEST_F(Tools, MendingTakesAwayTheStartingSceneButNotTheUsersSettings)
{
  open_pair(2, 4);
  set("render.samples", 3);
  run_command("mend pair");
  ASSERT_TRUE(eventually([&] { return !shot().compositor.nodes.empty(); }));
  EXPECT_TRUE(shot().objects.empty());
  EXPECT_EQ(shot().scene.frame_end, 1);
  EXPECT_EQ(shot().render.samples, 3);
}

TEST_F(Tools, NothingIsRenderedOrCheckedFromAShotThatIsAboutToChange)
{
  restart({write_small_shot()});
  context_->edit_slowly("Solve Rig", [](dna::Shot &, const Progress &progress) {
    while (!progress.is_cancelled()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  });
  for (const char *key : {"F12", "F6", "Control_L+F12"}) {
    keys(key);
    EXPECT_TRUE(eventually([&] { return message().startsWith("Solve Rig is still going on"); })) << key;
    EXPECT_EQ(context_->jobs.newest()->title, "Solve Rig") << key;
    EXPECT_FALSE(context_->render_result || QApplication::activeModalWidget()) << key;
  }
  context_->jobs.cancel("Solve Rig");
  settle();
  keys("F12");
  EXPECT_TRUE(eventually([&] { return context_->render_result.has_value(); }));
}

TEST_F(Tools, ANewVersionKeepsBothFoldersAndItsMovieOnlyTheShotsFrames)
{
  restart({write_small_shot()});
  set("scene.frame_end", 3);
  click("Output");
  enter("left_folder", "left");
  enter("right_folder", "right");
  keys("Control_L+F12");
  enter("output", "v2/left/a.#.png");
  await_files();
  EXPECT_TRUE(std::filesystem::exists(folder_ / "v2/right/a.3.png"));

  set("scene.frame_end", 2);
  write_file(folder_ / "small.mp4", "the last version");
  run_command("make movie");
  click("accept");
  widget("Replace");
  EXPECT_EQ(read_file(folder_ / "small.mp4"), "the last version");
  click("Replace");
  ASSERT_TRUE(eventually([&] { return message().endsWith("small.mp4"); })) << message().toStdString();
  EXPECT_EQ(image::Source({folder_ / "small.mp4"}).clip().frames.size(), 2U);
}

TEST_F(Tools, ACopyOfAShotAsksBeforeItRendersOverTheOriginalsFrames)
{
  restart({write_small_shot()});
  set("scene.frame_end", 2);
  click("Output");
  enter("left_folder", "one");
  enter("right_folder", "other");
  const Path finished = folder_ / "other/frame.0002.png";
  write_file(finished, "a night's work");
  keys("Control_L+Shift_L+s");
  answer_file_dialog(folder_ / "copy.hshot");

  keys("Control_L+F12");
  click("accept");
  widget("Replace");
  click("Cancel");
  settle();
  EXPECT_EQ(read_file(finished), "a night's work");
  EXPECT_FALSE(std::filesystem::exists(folder_ / "one/frame.0001.png"));

  keys("Control_L+F12");
  click("accept");
  click("Replace");
  ASSERT_TRUE(eventually([&] { return message().endsWith("and 3 more"); })) << message().toStdString();
  EXPECT_TRUE(read_file(finished).starts_with("\x89PNG"));
}

TEST_F(Tools, SavingAsksOnlyIfAnotherProgramHasChangedTheShot)
{
  const Path file = write_small_shot();
  restart({file});
  for (const int samples : {3, 4}) {
    set("render.samples", samples);
    keys("Control_L+s");
    ASSERT_TRUE(eventually([&] { return !context_->shot_draft.is_modified(); }));
  }
  write_file(file, "solved elsewhere");
  keys("Control_L+s");
  widget("Replace");
  EXPECT_EQ(read_file(file), "solved elsewhere");
  click("Replace");
  EXPECT_TRUE(eventually([&] { return read_file(file).contains("horopter-shot"); }));
}

TEST_F(Tools, ANameWithADotGetsItsEnding)
{
  keys("Control_L+s");
  answer_file_dialog(folder_ / "shot_v1.2");
  EXPECT_EQ(context_->file(), folder_ / "shot_v1.2.hshot");
}

TEST_F(Tools, LaysTheRenderOverAPlate)
{
  restart({write_small_shot()});
  open_pair(2);
  run_command("mend pair");
  ASSERT_TRUE(eventually([&] { return context_->viewer.has_value(); }));
  move_to(middle_of(window_->node_editor().canvas()));
  run_command("render over plate");
  keys("F12");
  ASSERT_TRUE(eventually([&] { return message().startsWith("Rendered"); })) << message().toStdString();
  const auto at = [](const std::optional<image::Image> &picture, int x, int y, int channel) {
    return picture->eye(optics::Eye::Right).color.at(x, y)[channel];
  };
  // The sky gives way to the plate, and the ground hides it.
  EXPECT_EQ(at(context_->render_layers, 30, 3, 3), 0.0f);
  EXPECT_NEAR(at(context_->render_result, 30, 3, 3), 1.0f, 1e-3f);
  EXPECT_NEAR(at(context_->render_result, 48, 50, 1), at(context_->render_layers, 48, 50, 1), 1e-3f);
}

TEST_F(Tools, FramesInTwoFoldersBecomeATaggedMovie)
{
  restart({write_small_shot()});
  set("scene.frame_end", 2);
  set("scene.fps", 30.0f);
  click("Output");
  enter("left_folder", "one");
  enter("right_folder", "other");
  EXPECT_EQ(shot().render.output_right, folder_ / "other/frame.####.png");
  EXPECT_EQ(widget("left_folder").property("text").toString(), "one");
  keys("Control_L+F12");
  EXPECT_FALSE(widget("right_eye").isEnabled());
  click("accept");
  await_files();
  run_command("make movie");
  click("accept");
  ASSERT_TRUE(eventually([&] { return message().endsWith("small.mp4"); })) << message().toStdString();
  const image::Source movie({folder_ / "small.mp4"});
  EXPECT_EQ(movie.layout(), "side-by-side");
  EXPECT_EQ(movie.clip().frames.size(), 2U);
  EXPECT_EQ(movie.clip().frame_rate, 30.0);
}

TEST_F(Tools, AFisheyeIsJudgedInDegreesAsRenderedAndAsWritten)
{
  restart({write_small_shot()});
  go_to_workspace(Workspaces::Rendering);
  set("scene.frame_end", 1);
  set("render.resolution", int2(96));
  set("camera.type", std::string("fisheye"));
  set("render.output", (folder_ / "master.png").string());
  keys("Control_L+F12");
  click("accept");
  await_files();
  const auto &live = report(window_->image_editor());
  EXPECT_TRUE(eventually([&] { return live && live->panoramic; }));
  keys("Shift_L+F11");
  ASSERT_TRUE(eventually(
      [&] { return !window_->image_editor().files().empty() && window_->image_editor().picture(); }));
  EXPECT_EQ(image::format_of(*window_->image_editor().picture()).lens.type, optics::CameraType::Fisheye);
}

TEST_F(Tools, HowOneFileIsReadDoesNotCarryOverToTheNext)
{
  open_pair(6);
  FileReading swapped;
  swapped.swap_eyes = true;
  window_->image_editor().open({folder_ / "wall_L.png"}, swapped);
  const auto &live = report(window_->image_editor());
  ASSERT_TRUE(eventually([&] { return live && live->far.pixels < -5.0f; }));
  open_pair(3);
  EXPECT_TRUE(eventually([&] { return live && std::abs(live->far.pixels - 3.0f) < 0.5f; }));
}

TEST_F(Tools, ConvertsTheOpenPair)
{
  open_pair(2);
  run_command("convert");
  click("conversion.output.display.mode");
  choose("Top and Bottom");
  enter("output", folder_ / "stacked.png");
  await_files();
  EXPECT_EQ(QImage((folder_ / "stacked.png").c_str()).size(), QSize(320, 360));
}

TEST_F(Tools, WritesAPreview)
{
  restart({write_small_shot()});
  run_command("write preview");
  click("frames");
  type("4");
  enter("output", folder_ / "preview.pns");
  await_files();
  EXPECT_EQ(QImage((folder_ / "preview.pns").c_str(), "png").size(), QSize(192, 54));
}

TEST_F(Tools, MakesAMirrorMeshAndShowsTheGridThroughIt)
{
  run_command("mirror mesh");
  click("accept");
  answer_file_dialog(folder_ / "mirror");
  await_files();

  run_command("alignment grid");
  click("warp_mesh");
  type(folder_ / "mirror.data");
  write_file(folder_ / "grid.png", "an older grid");
  enter("output", folder_ / "grid.png");
  click("Replace");
  ASSERT_TRUE(eventually([&] { return window_->image_editor().picture().has_value(); }))
      << message().toStdString();
  const int2 size = image::format_of(*window_->image_editor().picture()).size;
  EXPECT_NEAR(double(size.x) / size.y, 16.0 / 9.0, 0.002);
  settle();
}

TEST_F(Tools, APresetMakesADomeThatCanBeSatIn)
{
  click("Output");
  click("Dome and Headset Presets…");
  keys("Return");
  settle();
  ASSERT_TRUE(shot().camera()->camera.is_panoramic());
  ViewportEditor &viewport = window_->viewport();
  click("View Settings");
  click(widget("seat.enabled").mapToGlobal(QPoint(8, 11)));
  keys("Escape");
  const float2 before = viewport.framing(viewport.surface()).seat.value().look;
  const QPoint middle = middle_of(viewport.surface());
  drag(middle, middle + QPoint(120, 0), 2);
  EXPECT_LT(viewport.framing(viewport.surface()).seat.value().look.x, before.x - 5.0f);
  settle();
}

TEST_F(Tools, WhatIsAddedBeforeParallelEyesIsWithinReach)
{
  set("camera.stereo.convergence_mode", std::string("parallel"));
  set("camera.stereo.convergence_distance", 1e6f);
  click("Add");
  choose("Empty");
  EXPECT_LT(shot().objects.at("Empty").location.length(), 20.0f);
}

TEST_F(Tools, FogIsAddedAndEdited)
{
  click("Add");
  choose("Fog Box");
  click("Material");
  const std::string material = "materials." + shot().objects.at("Fog").material;
  enter(QString::fromStdString(material + ".volume.density"), "2.5");
  EXPECT_EQ(number(material + ".volume.density"), 2.5f);
  settle();
}

TEST_F(Tools, AWarpedMovieIsNotJudgedAsFlat)
{
  restart({write_small_shot()});
  operators::save_mirror_mesh({}, folder_ / "mirror.data");
  set("scene.frame_end", 1);
  set("render.resolution", int2(96));
  set("camera.type", std::string("fisheye"));
  set("camera.dome.warp_mesh", (folder_ / "mirror.data").string());
  set("render.output", (folder_ / "show_%V.mp4").string());
  keys("Control_L+F12");
  click("accept");
  await_files();
  keys("Shift_L+F11");
  const DepthBar &strip = bar(window_->image_editor());
  EXPECT_TRUE(eventually([&] { return strip.note().contains("warped"); }));
  EXPECT_FALSE(strip.report());
  keys("Shift_L+F6");
  EXPECT_TRUE(shown_text().contains("warped for a projector")) << shown_text().toStdString();
}

TEST_F(Tools, ALongMessageIsShownWholeUntilItIsDismissed)
{
  const auto &balloon = *window_->findChild<QLabel *>("balloon");
  const auto expect_whole = [&](const QString &words) {
    ASSERT_TRUE(eventually([&] { return balloon.isVisible() && balloon.text().contains(words); }));
    EXPECT_TRUE(window_->rect().contains(balloon.geometry()));
    const QRect room = balloon.contentsRect();
    EXPECT_TRUE(room.contains(balloon.fontMetrics().boundingRect(room, Qt::TextWordWrap, balloon.text())));
  };
  enter("End", "1");
  set("scene.screen.distance", 20.0f);
  keys("F5");
  expect_whole("which is true to life");
  inform("Short");
  EXPECT_TRUE(eventually([&] { return !balloon.isVisible(); }));
  warn("{}the end", QString("and so on ").repeated(60).toStdString());
  expect_whole("the end");
  window_->resize(900, 700);
  run_for(100);
  expect_whole("the end");
  click("Dismiss");
  EXPECT_FALSE(balloon.isVisible());
}

TEST_F(Tools, AnEmptyViewerSaysWhatItLacks)
{
  restart({write_small_shot()});
  const DepthBar &strip = bar(window_->image_editor());
  go_to_workspace(Workspaces::Compositing);
  EXPECT_TRUE(eventually([&] { return strip.caption().contains("graph, which is empty"); }));
  context_->edit("Graph", [](dna::Shot &shot) {
    const std::string render = compositor::add_node(shot, "render_layers");
    compositor::link(shot, {render, "image"}, {compositor::add_node(shot, "composite"), "image"});
  });
  EXPECT_TRUE(eventually([&] { return strip.caption().contains("press F12"); }));

  set("render.samples", 60000);
  set("render.adaptive_threshold", 0.0f);
  horopter::report(Severity::Error, "An old error");
  run_for(1100);
  keys("F12");
  EXPECT_TRUE(eventually([&] { return window_->image_editor().picture().has_value(); }));
  EXPECT_FALSE(context_->viewer || message().contains("old error"));
  keys("Escape");
  set("render.samples", 2);
  keys("F12");
  ASSERT_TRUE(eventually([&] { return context_->viewer.has_value(); }));
  EXPECT_TRUE(eventually([&] { return strip.caption().startsWith("96"); }));
}

TEST_F(Tools, SaveDialogsSuggestANameBesideTheWork)
{
  restart({write_small_shot()});
  const auto expect_saved_as = [&](const char *name) {
    widget("fileNameEdit");
    keys("Return");
    EXPECT_TRUE(eventually([&] { return std::filesystem::exists(folder_ / name); })) << name;
    settle();
  };
  const auto save_pair = [&] {
    move_to(middle_of(window_->image_editor().surface()));
    keys("Alt_L+s");
  };
  keys("F12");
  ASSERT_TRUE(eventually([&] { return message().startsWith("Rendered"); }));
  save_pair();
  expect_saved_as("small_0001_R.png");
  open_pair(2);
  save_pair();
  expect_saved_as("wall_pair_R.png");
  run_command("mirror mesh");
  click("accept");
  expect_saved_as("mirror.data");
}

TEST_F(Tools, TypedPathsStartFromTheShotsFolder)
{
  restart({write_small_shot()});
  operators::save_mirror_mesh({}, folder_ / "mirror.data");
  set("scene.frame_end", 1);
  set("camera.type", std::string("fisheye"));
  enter("objects.Camera.camera.dome.warp_mesh", "mirror.data");
  EXPECT_EQ(shot().camera()->camera.warp_mesh, folder_ / "mirror.data");
  keys("Control_L+F12");
  enter("output", "show_%V.png");
  await_files();
  run_command("make movie");
  enter("output", "joined.mp4");
  EXPECT_TRUE(eventually([&] { return std::filesystem::exists(folder_ / "joined.mp4"); }))
      << message().toStdString();
  EXPECT_TRUE(std::filesystem::exists(folder_ / "show_left.png"));
}

TEST_F(Tools, ArrowKeysMoveInAnOpenList)
{
  go_to_workspace(Workspaces::Stereography);
  click("scene.screen.preset");
  keys("Down");
  keys("Return");
  EXPECT_EQ(number("scene.screen.width"), 10.0f);
}

TEST_F(Tools, WhatArithmeticLeavesOverIsNotShown)
{
  NumberField parallax({.units = {{"%"}}}, nullptr);
  parallax.set_value(-6.8e-9);
  EXPECT_EQ(parallax.text(), "0%");
  NumberField length({.units = {{"m"}}}, nullptr);
  length.set_value(0.00025);
  EXPECT_EQ(length.text(), "0.00025 m");
}

TEST_F(Tools, EachBlackRenderIsWarnedOf)
{
  restart({write_small_shot()});
  set("world.color", float3(0.0f));
  set("objects.Sun.light.strength", 0.0f);
  for (int render = 0; render < 2; render++) {
    keys("F12");
    settle();
    ASSERT_TRUE(message().contains("renders black: the scene has no lamp")) << message().toStdString();
    click("Dismiss");
  }
}

} // namespace

} // namespace horopter::test
