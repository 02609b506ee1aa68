#include "app_fixture.hh"

#include "base/files.hh"
#include "image/image_editor.hh"
#include "stereography/depth_bar.hh"
#include "viewport/viewport_editor.hh"

#include <QPlainTextEdit>

#include <random>

namespace horopter::test {

namespace {

class Tools : public App {
protected:
  void run_command(const std::string &text)
  {
    keys("F3");
    type(text);
    keys("Return");
  }
  const std::optional<optics::DepthReport> &report(const QWidget &editor) const
  {
    return static_cast<DepthBar *>(editor.findChild<QWidget *>("depth_bar"))->report();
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
  void open_pair(int parallax)
  {
    QImage blocks(120, 60, QImage::Format_RGB32);
    std::mt19937 random(1);
    std::generate_n(reinterpret_cast<QRgb *>(blocks.bits()), 120 * 60,
                    [&] { return QRgb(random()) | ~RGB_MASK; });
    const QImage wall = blocks.scaled(360, 180, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    wall.copy(20, 0, 320, 180).save((folder_ / "wall_L.png").c_str());
    wall.copy(20 - parallax, 0, 320, 180).save((folder_ / "wall_R.png").c_str());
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
  enter("output", folder_ / "grid.png");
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

} // namespace

} // namespace horopter::test
