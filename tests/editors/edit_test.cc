#include "app_fixture.hh"

#include "io/edit_file.hh"
#include "io/shot_file.hh"
#include "kernel/tweak.hh"
#include "sequencer/edit_preview.hh"
#include "sequencer/sequencer.hh"
#include "sequencer/strip_canvas.hh"
#include "timeline/dope_sheet.hh"

#include <QApplication>
#include <QDockWidget>

namespace horopter::test {
namespace {

struct Editing : App {
  const dna::Edit &edit() const { return context_->sequence.state(); }
  const Script &script() { return window_->sequence().live().script(); }

  /// The small shot twice, for 12 frames each, the second time pushed back by 1.5%.
  void open_cut()
  {
    dna::Edit cut;
    cut.render.resolution = {96, 54};
    kernel::add_strip(cut, "one", {.path = write_small_shot(), .length = 12});
    kernel::add_strip(cut, "two",
                      {.path = folder_ / "small.hshot", .start = 13, .length = 12, .shift = 1.5f});
    io::write_edit(cut, folder_ / "film.hedit");
    window_->open({folder_ / "film.hedit"});
    ASSERT_TRUE(eventually([&] { return !edit().strips.empty() && script().is_complete; }));
    settle();
  }

  QPoint on_strip(const std::string &strip, double frame) const
  {
    const StripCanvas &canvas = window_->sequencer().canvas();
    return canvas
        .mapToGlobal(QPointF(canvas.x_of(frame), canvas.box_of(edit().strips.at(strip)).center().y()))
        .toPoint();
  }
};

TEST_F(Editing, ATimelineBesideTheSequencerKeepsToTheShot)
{
  open_cut();
  context_->set_frame(5);
  for (QDockWidget *dock : window_->findChildren<QDockWidget *>()) {
    if (dock->windowTitle() == "Timeline") {
      dock->toggleViewAction()->trigger();
    }
  }
  settle();
  ASSERT_TRUE(context_->is_sequencing());
  const auto &sheet = *static_cast<DopeSheet *>(window_->findChild<QWidget *>("dope_sheet"));
  click(sheet.mapToGlobal(QPointF(sheet.position_of(40, 0).x(), 8)).toPoint());
  keys("Right");
  EXPECT_EQ(context_->shown_frame(), 41);
  EXPECT_TRUE(eventually([&] { return context_->snapshot()->frame == 41.0; }));
  click("Last Frame");
  EXPECT_EQ(context_->shown_frame(), 48);
  keys("Shift_L+space");
  EXPECT_TRUE(eventually([&] { return context_->shown_frame() < 48; }));
  keys("Shift_L+space");
  EXPECT_EQ(context_->frame(Reel::Edit), 5);

  const int shown = context_->shown_frame();
  move_to(on_strip("two", 18));
  keys("Right");
  EXPECT_EQ(context_->frame(Reel::Edit), 6);
  EXPECT_EQ(context_->shown_frame(), shown);
}

TEST_F(Editing, TheDemoPlays)
{
  restart({"release/demo/demo.hedit"});
  ASSERT_TRUE(eventually([&] { return context_->is_sequencing(); }));
  EXPECT_EQ(window_->windowTitle(), "demo.hedit - Horopter");
  const Surface &surface = window_->edit_preview().surface();
  const QPoint middle = surface.mapToGlobal(surface.rect().center());
  std::set<QRgb> seen;
  for (const kernel::Run &run : kernel::runs_of(edit()) | std::views::take(3)) {
    context_->set_frame(run.last);
    run_for(20);
    settle();
    seen.insert(color_at(middle));
  }
  EXPECT_EQ(seen.size(), 3U);

  move_to(middle);
  keys("space");
  const int drawn = surface.frames_drawn();
  const int frame = context_->frame();
  EXPECT_TRUE(eventually([&] { return surface.frames_drawn() > drawn + 1 && context_->frame() != frame; }));
  keys("space");
  EXPECT_FALSE(context_->is_playing());
}

TEST_F(Editing, StripsAreDraggedTrimmedAndSplit)
{
  open_cut();
  drag(on_strip("two", 18), on_strip("two", 22));
  EXPECT_EQ(edit().strips.at("two").start, 17);
  drag(on_strip("one", 13) - QPoint(3, 0), on_strip("one", 9) - QPoint(3, 0));
  EXPECT_EQ(edit().strips.at("one").length, 8);
  keys("BackSpace");
  EXPECT_EQ(edit().strips.at("two").start, 9);

  context_->set_frame(12);
  keys("k");
  EXPECT_EQ(edit().strips.at("two.001").source_start, 4);
  move_to(on_strip("two.001", 14));
  keys("g");
  move_to(on_strip("two.001", 17));
  EXPECT_EQ(edit().strips.at("two.001").start, 15);
  keys("Escape");
  EXPECT_EQ(edit().strips.at("two.001").start, 12);
  keys("x");
  EXPECT_EQ(edit().strips.size(), 2);

  for (int step = 0; step < 5; step++) {
    keys("Control_L+z");
  }
  EXPECT_TRUE(edit() == io::read_edit(folder_ / "film.hedit"));
  EXPECT_FALSE(context_->sequence.is_modified());
}

TEST_F(Editing, ADragSnapsToAnotherStrip)
{
  open_cut();
  context_->sequence.change("Lengthen", [](dna::Edit &cut) {
    kernel::set(cut, "strips.two.start", 400);
    kernel::set(cut, "strips.two.length", 300);
  });
  run_for(20);
  drag(on_strip("two", 500), on_strip("two", 117));
  EXPECT_EQ(edit().strips.at("two").start, 13);
}

TEST_F(Editing, TheShotIsKeyedAtItsOwnFrameBesideTheSequencer)
{
  context_->set_frame(3);
  open_cut();
  context_->set_frame(20);
  window_->findChild<QDockWidget *>("Properties")->show();
  click("key objects.Camera.camera.stereo.interocular_distance");
  const rna::Curve *curve = kernel::keys(shot(), "camera.stereo.interocular_distance");
  ASSERT_TRUE(curve && context_->is_sequencing());
  EXPECT_EQ(curve->front().frame, 3.0f);
}

TEST_F(Editing, TheScriptMarksAJumpUntilItIsEased)
{
  open_cut();
  ASSERT_TRUE(script().cuts.at(0).is_fault);
  EXPECT_NEAR(*script().cuts.at(0).jump, 1.5f, 1e-3f);
  EXPECT_FALSE(window_->findChild<QAction *>("Solve Rig")->isEnabled()) << "it is for the hidden shot";
  move_to(on_strip("one", 5));
  keys("e");
  EXPECT_TRUE(eventually([&] { return !script().cuts.at(0).is_fault; }));
  EXPECT_NEAR(*script().cuts.at(0).jump, 0.0f, 1e-3f);
  keys("Control_L+s");
  settle();
  EXPECT_FALSE(io::read_edit(folder_ / "film.hedit").animation.curves().empty());
}

TEST_F(Editing, ATweakIsSavedToAShotThatChangedMeanwhile)
{
  open_cut();
  const Path file = folder_ / "small.hshot";
  const float far = script().frames.at(1)->far;
  dna::Shot changed = io::read_shot(file).shot;
  const dna::RigDistances before = kernel::rig_distances(changed);
  click(on_strip("one", 5));
  enter("interocular", "20 mm");
  EXPECT_TRUE(eventually([&] {
    return script().is_complete &&
           std::abs(script().frames.at(1)->far - far * 0.02f / before.interocular_distance) < 0.03f;
  }));

  changed.render.samples = 77;
  io::write_shot(changed, file);
  click("Save to Shot");
  ASSERT_TRUE(eventually([&] { return edit().strips.at("one").tweak.is_empty(); }));
  const dna::Shot saved = io::read_shot(file).shot;
  EXPECT_EQ(saved.render.samples, 77);
  EXPECT_TRUE(kernel::rig_distances(saved) == (dna::RigDistances{0.02f, before.convergence_distance}));

  enter("interocular", "10 mm");
  io::write_shot(kernel::tweaked(saved, {0.05f}), file);
  click("Save to Shot");
  click("Apply Both");
  ASSERT_TRUE(eventually([&] { return edit().strips.at("one").tweak.is_empty(); }));
  EXPECT_FLOAT_EQ(kernel::rig_distances(io::read_shot(file).shot).interocular_distance, 0.025f);
}

TEST_F(Editing, UnsavedWorkIsRecoveredAfterTheProgramIsKilledAndAskedAbout)
{
  open_cut();
  dna::Edit changed = edit();
  changed.strips.edit("one").transition.type = dna::TransitionType::Dissolve;
  ASSERT_NO_FATAL_FAILURE(crash_after(folder_ / "film.hedit", on_strip("one", 5), 'd'));
  restart();
  click("Recover");
  ASSERT_TRUE(eventually([&] { return edit() == changed && context_->is_sequencing(); }));
  EXPECT_EQ(context_->sequence.file(), folder_ / "film.hedit");

  go_to_workspace(Workspaces::Layout);
  window_->close();
  click("Cancel");
  EXPECT_TRUE(window_->isVisible() && context_->sequence.is_modified());
}

} // namespace
} // namespace horopter::test
