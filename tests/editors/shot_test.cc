#include "app_fixture.hh"

#include "base/files.hh"
#include "image/image_editor.hh"
#include "io/shot_file.hh"
#include "kernel/properties.hh"
#include "timeline/dope_sheet.hh"
#include "viewport/viewport_editor.hh"
#include "widgets/arithmetic.hh"

#include <QApplication>
#include <QDockWidget>
#include <QDropEvent>
#include <QMimeData>
#include <QTreeWidget>
#include <QWindow>

namespace horopter::test {

namespace {

const std::string interocular = "objects.Camera.camera.stereo.interocular_distance";
const QString interocular_field = QString::fromStdString(interocular);

Path write_triangle(const Path &path)
{
  write_file(
      path,
      R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "Sail", "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36,
                 "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})");
  return path;
}

TEST(Arithmetic, ReadsSumsWithUnits)
{
  const std::vector<UnitWord> units{{"m", 1.0}, {"cm", 0.01}, {"mm", 0.001}};
  EXPECT_DOUBLE_EQ(evaluate_arithmetic("2 * (6,5 CM + 1mm)", units).value(), 0.132);
  EXPECT_DOUBLE_EQ(evaluate_arithmetic("1 - 6/4 - -1e1", units).value(), 9.5);
  for (const char *nonsense : {"", "1 +", "(1", "2 furlongs", "1/0", "1 2", "nan"}) {
    EXPECT_FALSE(evaluate_arithmetic(nonsense, units)) << nonsense;
  }
}

TEST_F(App, TakesAShotFromOpeningToReopening)
{
  const Path file = write_small_shot();
  keys("Control_L+o");
  answer_file_dialog(file);
  ASSERT_EQ(context_->file(), file);

  ViewportEditor &viewport = window_->viewport();
  const QPoint in_view = middle_of(viewport.surface());
  drag(in_view, in_view + QPoint(80, 20), 2);
  EXPECT_FALSE(viewport.framing(viewport.surface()).frame);
  keys("KP_0");
  EXPECT_TRUE(viewport.framing(viewport.surface()).frame);

  const float solved = number(interocular);
  enter(interocular_field, "30 cm");
  EXPECT_FLOAT_EQ(number(interocular), 0.3f);
  keys("Control_L+z");
  EXPECT_EQ(number(interocular), solved);
  keys("Control_L+Shift_L+z");
  EXPECT_FLOAT_EQ(number(interocular), 0.3f);

  click("key " + interocular_field);
  enter("Frame", "10");
  enter(interocular_field, "0.5");
  ASSERT_TRUE(kernel::keys(shot(), interocular));
  EXPECT_EQ(kernel::keys(shot(), interocular)->size(), 2U);

  keys("F12");
  settle();
  ASSERT_TRUE(context_->render_result && context_->render_result->is_stereo());
  Surface &picture = window_->image_editor().surface();
  move_to(middle_of(picture));
  const auto shown = [&] {
    settle();
    return screenshot().copy(QRect(picture.mapToGlobal(QPoint()), picture.size()));
  };
  const QImage both = shown();
  keys("space");
  const QImage left = shown();
  keys("r");
  const QImage right = shown();
  EXPECT_NE(both, left);
  EXPECT_NE(left, right);
  keys("l");
  EXPECT_EQ(shown(), left);
  keys("space");
  EXPECT_EQ(shown(), both);

  EXPECT_TRUE(window_->windowTitle().startsWith('*'));
  keys("Control_L+s");
  settle();
  EXPECT_FALSE(window_->windowTitle().startsWith('*'));
  restart({file});
  EXPECT_FLOAT_EQ(number(interocular), 0.5f);
  enter("Frame", "1");
  EXPECT_FLOAT_EQ(number(interocular), 0.3f);
}

TEST_F(App, ADragOfAFieldIsOneStepAndEscapeTakesItBack)
{
  const float before = number(interocular);
  const QPoint field = middle_of(widget(interocular_field));
  drag(field, field + QPoint(40, 0));
  EXPECT_GT(number(interocular), before);
  keys("Control_L+z");
  EXPECT_EQ(number(interocular), before);
  EXPECT_FALSE(context_->document().can_undo());

  press();
  move_to(field);
  EXPECT_LT(number(interocular), before);
  keys("Escape");
  release();
  EXPECT_EQ(number(interocular), before);
  EXPECT_FALSE(context_->document().is_modified());
}

TEST_F(App, StereoOffGreysTheRigAndLeavesOneFolder)
{
  click("Output");
  enter("left_folder", folder_ / "L");
  enter("right_folder", folder_ / "R");
  enter("file_name", "a.##.exr");
  EXPECT_EQ(shot().render.output, folder_ / "L/a.##.exr");
  EXPECT_EQ(shot().render.output_right, folder_ / "R/a.##.exr");

  click("Scene");
  click("right");
  EXPECT_EQ(shot().scene.stereo.eye, dna::EyeChoice::Right);
  click(widget("scene.stereo.enabled").mapToGlobal(QPoint(8, 11)));
  EXPECT_FALSE(shot().scene.stereo.enabled);
  click("Output");
  EXPECT_EQ(window_->findChild<QWidget *>("right_folder"), nullptr);
  click("Camera");
  EXPECT_FALSE(widget(interocular_field).isEnabled());
  EXPECT_TRUE(widget("objects.Camera.camera.lens").isEnabled());
}

TEST_F(App, RendersAnAnimationIntoALeftAndARightFolder)
{
  restart({write_small_shot()});
  click("Output");
  enter("left_folder", "L");
  enter("right_folder", "R");
  keys("Control_L+F12");
  enter("frames", "2-3");
  ASSERT_TRUE(eventually([&] { return message().startsWith("Wrote"); })) << message().toStdString();
  for (const char *file : {"L/frame.0002.png", "L/frame.0003.png", "R/frame.0002.png", "R/frame.0003.png"}) {
    EXPECT_TRUE(std::filesystem::exists(folder_ / file)) << file;
  }
}

TEST_F(App, StaysUsableDuringARenderAndCancelsIt)
{
  restart({write_small_shot()});
  click("Render");
  enter("render.adaptive_threshold", "0");
  enter("render.samples", "1000000");
  keys("F12");
  ASSERT_TRUE(eventually([&] { return context_->render_result.has_value(); }));
  enter("render.samples", "3");
  EXPECT_EQ(shot().render.samples, 3);
  click("render.samples");
  keys("Escape");
  click("Output");
  click("file_name");
  type("typo");
  keys("Escape");
  EXPECT_EQ(widget("file_name").property("text").toString(), "");
  keys("F3");
  keys("Escape");
  ASSERT_TRUE(context_->jobs.newest());
  ASSERT_FALSE(context_->jobs.newest()->progress.is_cancelled())
      << "those were for the fields and the search";
  keys("Escape");
  EXPECT_TRUE(eventually([&] { return message().contains("cancelled"); }));
}

TEST_F(App, AsksBeforeLosingWork)
{
  enter(interocular_field, "0.2");
  keys("Control_L+n");
  click("Cancel");
  EXPECT_FLOAT_EQ(number(interocular), 0.2f);

  keys("Control_L+q");
  click("Save");
  answer_file_dialog(folder_ / "kept");
  EXPECT_TRUE(eventually([&] { return !window_->isVisible(); }));
  EXPECT_FLOAT_EQ(io::read_shot(folder_ / "kept.hshot").shot.camera()->camera.stereo.interocular_distance,
                  0.2f);
}

TEST_F(App, OpensAShotWhoseSceneHasMovedAndAsksWhereItIs)
{
  write_triangle(folder_ / "moved.obj");
  write_file(folder_ / "a.hshot", R"({"format": "horopter-shot", "sources": {"set": {"path": "gone.obj"}},
      "camera": {"lens": 30}, "scene": {"frame_end": 9}})");
  restart({folder_ / "a.hshot"});
  click("Locate…");
  answer_file_dialog(folder_ / "moved.obj");
  ASSERT_TRUE(eventually([&] { return !shot().unlinked; }));
  settle();
  EXPECT_EQ(shot().sources[0].path, folder_ / "moved.obj");
  EXPECT_EQ(number("camera.lens"), 30.0f);

  context_->set_frame(7);
  keys("Control_L+s");
  ASSERT_TRUE(eventually([&] { return !context_->document().is_modified(); }));
  restart({folder_ / "a.hshot"});
  EXPECT_EQ(context_->frame(), 7);
}

struct GermanApp : App {
  void SetUp() override
  {
    for (const auto &[name, value] : german_locale(folder_.path())) {
      setenv(name.c_str(), value.c_str(), 1);
    }
    // Qt does this only for the first application of a process.
    std::setlocale(LC_ALL, "");
    App::SetUp();
  }

  ~GermanApp() override
  {
    unsetenv("LOCPATH");
    unsetenv("LC_ALL");
    std::setlocale(LC_ALL, "C");
  }
};

TEST_F(GermanApp, ReadsAndSavesFractionsAndAccents)
{
  ASSERT_STREQ(std::setlocale(LC_MONETARY, nullptr), "de_DE");
  const Path scene = folder_ / "grün 100% #1/a.obj";
  write_file(scene, "v 0 0 0\nv 1.5 0 0\nv 0 0.5 0\nf 1 2 3\n");
  restart({scene});
  EXPECT_FLOAT_EQ(context_->snapshot()->bounds.size().x, 1.5f);
  enter(interocular_field, "0,25");
  EXPECT_FLOAT_EQ(number(interocular), 0.25f);
  keys("Control_L+s");
  keys("Return");
  const Path saved = Path(scene).replace_extension(".hshot");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(saved); }));
  EXPECT_EQ(io::read_shot(saved).shot.camera()->camera.stereo.interocular_distance, 0.25f);
}

TEST_F(App, OffersTheWorkOfAnOlderCrashToo)
{
  for (const int seed : {1, 2}) {
    dna::Shot left;
    left.render.seed = seed;
    const Path copy = recovery_folder() / fmt::format("{}.hshot", seed);
    io::write_shot(left, copy);
    std::filesystem::last_write_time(copy, std::filesystem::last_write_time(copy) + std::chrono::hours(seed));
  }
  restart();
  click("Older Work");
  settle();
  click("Recover");
  EXPECT_TRUE(eventually([&] { return shot().render.seed == 1; }));
  EXPECT_TRUE(std::filesystem::exists(recovery_folder() / "2.hshot"));
}

TEST_F(App, RecoversAShotAfterTheProgramIsKilled)
{
  const Path file = write_small_shot();
  const std::string saved = read_file(file);
  ASSERT_NO_FATAL_FAILURE(crash_after(file, middle_of(window_->viewport().surface()), 'i'));
  EXPECT_EQ(read_file(file), saved);
  restart();
  click("Recover");
  ASSERT_TRUE(eventually([&] { return context_->file() == file; }));
  EXPECT_TRUE(kernel::keys(shot(), "objects.Camera.location"));
  EXPECT_TRUE(context_->document().is_modified());

  keys("Control_L+s");
  ASSERT_TRUE(eventually([&] { return !context_->document().is_modified(); }));
  EXPECT_TRUE(kernel::keys(io::read_shot(file).shot, "objects.Camera.location"));
  EXPECT_TRUE(eventually([&] {
    return std::ranges::none_of(std::filesystem::directory_iterator(recovery_folder()), io::is_shot);
  }));
}

TEST_F(App, SavingAndClosingTakeInWhatIsBeingTyped)
{
  const Path file = write_small_shot();
  restart({file});
  click(interocular_field);
  type("0.2");
  keys("Control_L+s");
  settle();
  EXPECT_EQ(io::read_shot(file).shot.camera()->camera.stereo.interocular_distance, 0.2f);

  click(interocular_field);
  type("0.3");
  window_->close();
  click("Cancel");
  EXPECT_EQ(number(interocular), 0.3f);
}

TEST_F(App, ASlowChangeStartsAgainAfterAnEditButNotAfterASave)
{
  const auto runs = std::make_shared<std::atomic<int>>(0);
  const auto start = [&] {
    context_->edit_slowly("Count",
                          [runs](dna::Shot &shot, const Progress &) { shot.render.samples = ++*runs; });
  };
  start();
  context_->shot_draft.mark_saved({}, context_->document().revision());
  settle();
  EXPECT_EQ(shot().render.samples, 1);
  start();
  context_->edit("Lengthen", [](dna::Shot &shot) { shot.scene.frame_end = 99; });
  settle();
  EXPECT_EQ(shot().render.samples, 3);
  EXPECT_EQ(shot().scene.frame_end, 99);
}

TEST_F(App, ImportsADroppedSceneAsOneStepAndReportsABrokenOne)
{
  restart({write_small_shot()});
  const auto drop = [&](const Path &file) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(file.c_str())});
    QDragEnterEvent enter(QPointF(300, 300), Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window_->windowHandle(), &enter);
    QApplication::sendEvent(window_->windowHandle(), &drop);
    run_for(20);
    settle();
  };
  const int before = shot().objects.size();
  write_file(folder_ / "broken.gltf", "{");
  drop(folder_ / "broken.gltf");
  EXPECT_TRUE(message().contains("broken.gltf")) << message().toStdString();
  EXPECT_FALSE(context_->document().is_modified());

  drop(write_triangle(folder_ / "a sail #1.gltf"));
  EXPECT_GT(shot().objects.size(), before);
  EXPECT_EQ(context_->active_object(), "Sail");
  keys("Control_L+z");
  EXPECT_EQ(shot().objects.size(), before);
}

TEST_F(App, WorkDoneWhileSavingStaysUnsaved)
{
  const Path file = write_small_shot();
  restart({file});
  context_->edit("First", [](dna::Shot &shot) { shot.render.samples = 5; });
  window_->findChild<QAction *>("Save")->trigger();
  context_->edit("Second", [](dna::Shot &shot) { shot.render.samples = 6; });
  settle();
  EXPECT_EQ(io::read_shot(file).shot.render.samples, 5);
  EXPECT_TRUE(context_->document().is_modified());
}

TEST_F(App, ASaveThatIsCancelledTooLateCountsAsSaved)
{
  const Path file = write_small_shot();
  restart({file});
  context_->edit("Change", [](dna::Shot &shot) { shot.render.samples = 5; });
  window_->findChild<QAction *>("Save")->trigger();
  context_->jobs.newest()->progress.cancel();
  settle();
  EXPECT_EQ(io::read_shot(file).shot.render.samples, 5);
  EXPECT_TRUE(message().startsWith("Saved")) << message().toStdString();
  EXPECT_FALSE(context_->document().is_modified());
}

TEST_F(App, TheOutlinerSelectsRenamesAndHides)
{
  auto &tree = *window_->findChild<QTreeWidget *>();
  const auto row_of = [&](const char *name) {
    const QRect row = tree.visualItemRect(tree.findItems(name, Qt::MatchExactly).at(0));
    return row.translated(tree.viewport()->mapToGlobal(QPoint()));
  };
  click(row_of("Cube").center());
  EXPECT_EQ(context_->active_object(), "Cube");
  keys("F2");
  type("Crate");
  keys("Return");
  settle();
  EXPECT_EQ(context_->active_object(), "Crate");
  click(row_of("Crate").topRight() + QPoint(-12, 10));
  EXPECT_FALSE(shot().objects.at("Crate").visible);
}

TEST_F(App, TheTimelineScrubsMovesKeysAndPlaysInTime)
{
  click("key " + interocular_field);
  const auto &sheet = *static_cast<DopeSheet *>(window_->findChild<QWidget *>("dope_sheet"));
  const auto at = [&](double frame, int row) {
    return sheet.mapToGlobal(sheet.position_of(frame, row)).toPoint();
  };
  move_to(at(1, 1));
  press();
  // As when the solver ends meanwhile.
  context_->edit("Key", [](dna::Shot &shot) { kernel::set_key(shot, "world.strength", {20.0f, 1.0f}); });
  move_to(at(9, 1));
  release();
  EXPECT_EQ(kernel::keys(shot(), "world.strength")->front().frame, 20.0f);
  EXPECT_EQ(kernel::keys(shot(), interocular)->front().frame, 9.0f);
  keys("x");
  EXPECT_FALSE(kernel::keys(shot(), interocular));
  drag(at(5, 0), at(12, 0));
  EXPECT_EQ(context_->frame(), 12);

  enter("End", "100000");
  move_to(at(5000, 0));
  QElapsedTimer time;
  time.start();
  keys("space");
  ASSERT_TRUE(eventually([&] { return context_->frame() >= 24; }));
  EXPECT_LE(context_->frame() - 12, 24.0 * double(time.elapsed() + 1) / 1000.0);
  keys("space");
  EXPECT_FALSE(context_->is_playing());
}

TEST_F(App, RemembersItsLayout)
{
  window_->findChild<QDockWidget *>("Outliner")->close();
  keys("Control_L+q");
  ASSERT_TRUE(eventually([&] { return !window_->isVisible(); }));
  restart();
  EXPECT_FALSE(window_->findChild<QDockWidget *>("Outliner")->isVisible());
  EXPECT_TRUE(window_->findChild<QDockWidget *>("Properties")->isVisible());
}

TEST_F(App, ReloadsASceneThatIsExportedAgain)
{
  const Path scene = write_triangle(folder_ / "boat.gltf");
  restart({scene});
  ASSERT_TRUE(eventually([&] { return shot().objects.contains("Sail"); }));
  context_->edit("Lens", [](dna::Shot &edited) { kernel::set(edited, "camera.lens", 21.0f); });
  std::string text = read_file(scene);
  write_file(scene, text.replace(text.find("Sail"), 4, "Flag"));
  ASSERT_TRUE(eventually([&] { return shot().objects.contains("Flag"); }));
  EXPECT_EQ(number("camera.lens"), 21.0f);
}

} // namespace

} // namespace horopter::test
