#include "app_fixture.hh"

#include "base/srgb.hh"
#include "image/image_editor.hh"
#include "kernel/properties.hh"
#include "nodes/node_editor.hh"
#include "stereography/depth_bar.hh"

#include <QApplication>

namespace horopter::test {

namespace {

using optics::Eye;

void write_plain(const Path &path, QRgb color)
{
  QImage picture(64, 32, QImage::Format_RGB32);
  picture.fill(color | ~RGB_MASK);
  picture.save(path.c_str());
}

class Pictures : public App {
protected:
  void open_pair(QRgb left, QRgb right)
  {
    write_plain(folder_ / "a_L.png", left);
    write_plain(folder_ / "a_R.png", right);
    open({folder_ / "a_L.png", folder_ / "a_R.png"});
  }
  void open(const std::vector<Path> &files)
  {
    window_->open(files);
    ASSERT_TRUE(eventually([&] { return window_->image_editor().picture().has_value(); }));
    settle();
    move_to(middle_of(surface()));
  }
  void show_as(const QString &mode)
  {
    click("display_mode");
    choose(mode);
    move_to(middle_of(surface()));
    settle();
  }
  Surface &surface() const { return window_->image_editor().surface(); }

  void expect_interlace_on_physical_rows()
  {
    open_pair(0xffffff, 0x000000);
    keys("Control_L+space");
    show_as("Interlace");
    keys("1");
    click(middle_of(surface()), 4);
    click(middle_of(surface()), 4);
    for (int step = 0; step < 4; step++) {
      window_->move(0, step);
      run_for(60);
      settle();
      const QImage screen = screenshot();
      const QPoint middle = middle_of(surface()) * application_->devicePixelRatio();
      for (int y = middle.y() - 12; y < middle.y() + 12; y++) {
        ASSERT_EQ(screen.pixel(middle.x(), y) & RGB_MASK, y % 2 == 0 ? 0xffffffU : 0U)
            << "row " << y << " at " << step;
      }
    }
  }
};

class ScaledPictures : public Pictures {
protected:
  ScaledPictures() { scale_factor_ = "1.37"; }
};

TEST_F(Pictures, InterlaceKeepsToTheMonitorsRows)
{
  expect_interlace_on_physical_rows();
}

TEST_F(ScaledPictures, InterlaceKeepsToTheMonitorsRowsAtAFractionalScale)
{
  expect_interlace_on_physical_rows();
}

TEST_F(Pictures, SpaceLAndRChooseTheEyeAndTheReadoutGivesBoth)
{
  open_pair(0xc80a14, 0x1e28d2);
  const QPoint middle = middle_of(surface());
  for (const auto &[key, color] : {std::pair("space", 0xc80a14U), {"r", 0x1e28d2U}, {"l", 0xc80a14U}}) {
    keys(key);
    settle();
    EXPECT_EQ(color_at(middle), color) << key;
  }
  move_to(middle + QPoint(3, 3));
  const QString readout = static_cast<DepthBar &>(widget("depth_bar")).caption();
  EXPECT_TRUE(readout.contains("L 200 10 20") && readout.contains("R 30 40 210")) << readout.toStdString();
}

TEST_F(Pictures, ExposureBrightensTheView)
{
  open_pair(0x404040, 0x404040);
  keys("l");
  enter("exposure", "1");
  settle();
  const float doubled = 255.0f * srgb::encode(2.0f * srgb::decode(64.0f / 255.0f));
  EXPECT_NEAR(qGreen(color_at(middle_of(surface()))), doubled, 1.0);
}

TEST_F(Pictures, BothEyesShowTheSameFrameWhileScrubbing)
{
  for (int frame = 1; frame <= 6; frame++) {
    write_plain(folder_ / fmt::format("left.{:04}.png", frame), qRgb(40 * frame, 0, 0));
    write_plain(folder_ / fmt::format("right.{:04}.png", frame), qRgb(0, 0, 40 * frame));
  }
  open({folder_ / "left.0001.png", folder_ / "left.0002.png", folder_ / "right.0001.png"});
  show_as("Side by Side");
  const QPoint quarter(surface().width() / 4, 0);
  const auto shown_frame = [&] {
    const QImage screen = screenshot();
    const int left = qRed(screen.pixel(middle_of(surface()) - quarter));
    EXPECT_EQ(left, qBlue(screen.pixel(middle_of(surface()) + quarter)));
    return left / 40;
  };
  EXPECT_EQ(context_->range().last, 6);
  for (const int frame : {5, 2, 6, 3}) {
    enter("Frame", std::to_string(frame));
    EXPECT_TRUE(eventually([&] { return shown_frame() == frame; }));
  }
  go_to_workspace(Workspaces::Layout);
  EXPECT_EQ(context_->frame(), 1);
}

TEST_F(Pictures, SavesThePairOrWhatIsShown)
{
  open_pair(0xc80a14, 0x1e28d2);
  keys("Alt_L+s");
  answer_file_dialog(folder_ / "pair.png");
  EXPECT_EQ(QImage((folder_ / "pair_L.png").c_str()).pixel(5, 5), 0xffc80a14);
  EXPECT_EQ(QImage((folder_ / "pair_R.png").c_str()).pixel(5, 5), 0xff1e28d2);

  show_as("Cross-Eyed");
  keys("Alt_L+Shift_L+s");
  answer_file_dialog(folder_ / "shown.png");
  const QImage shown((folder_ / "shown.png").c_str());
  ASSERT_EQ(shown.size(), QSize(128, 32));
  EXPECT_EQ(shown.pixel(5, 5), 0xff1e28d2);

  click("pass");
  choose("Alpha");
  move_to(middle_of(surface()));
  keys("Alt_L+Shift_L+s");
  answer_file_dialog(folder_ / "alpha.png");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder_ / "alpha.png"); }));
  EXPECT_EQ(QImage((folder_ / "alpha.png").c_str()).pixel(100, 5), 0xffffffff);
}

class Nodes : public App {
protected:
  void SetUp() override
  {
    App::SetUp();
    go_to_workspace(Workspaces::Compositing);
  }
  NodeCanvas &canvas() const { return window_->node_editor().canvas(); }
  const dna::Node &node(const std::string &name) const { return shot().compositor.nodes.at(name); }

  std::string add(const std::string &search, QPoint place)
  {
    move_to(canvas().mapToGlobal(place));
    keys("Shift_L+a");
    type(search);
    keys("Return");
    return canvas().active();
  }
  QPoint socket(const std::string &name, size_t index) const
  {
    const auto box = std::ranges::find(canvas().graph().boxes, name, &NodeBox::name);
    return canvas().mapToGlobal(canvas().transform().map(box->sockets.at(index).position)).toPoint();
  }
};

TEST_F(Nodes, AGraphIsBuiltWithTheMouse)
{
  write_plain(folder_ / "red.png", 0xff0000);
  write_plain(folder_ / "blue.png", 0x0000ff);
  const std::string left = add("image", {100, 30});
  EXPECT_TRUE(eventually([&] { return canvas().faults().contains(left); }));
  enter(QString::fromStdString("compositor.nodes." + left + ".path"), folder_ / "red.png");
  const std::string right = add("image", {100, 190});
  enter(QString::fromStdString("compositor.nodes." + right + ".path"), folder_ / "blue.png");
  const std::string join = add("join", {360, 80});
  const std::string viewer = add("viewer", {620, 80});
  drag(socket(left, 0), socket(join, 1));
  drag(socket(join, 2), socket(right, 0));
  drag(socket(join, 0), socket(viewer, 0));
  EXPECT_EQ(node(join).inputs.size(), 2U);

  ASSERT_TRUE(eventually([&] { return context_->viewer && context_->viewer->is_stereo(); }));
  EXPECT_TRUE(canvas().faults().empty());
  EXPECT_EQ(context_->viewer->eye(Eye::Left).color.at(3, 3)[0], 1.0f);
  EXPECT_EQ(context_->viewer->eye(Eye::Right).color.at(3, 3)[2], 1.0f);
  EXPECT_EQ(canvas().backdrop().pixel(3, 3), 0xffff0000);

  // With the Viewer out of the image editor, the left eye is enough.
  click("slot");
  choose("Render Result");
  EXPECT_TRUE(eventually([&] { return context_->viewer && context_->viewer->eyes() == image::Eyes::Left; }));

  drag(socket(join, 2), canvas().mapToGlobal(QPoint(420, 260)));
  EXPECT_TRUE(eventually([&] { return canvas().faults().contains(join); }));
  keys("Control_L+z");
  EXPECT_TRUE(eventually([&] { return canvas().faults().empty(); }));
}

TEST_F(Nodes, AreBoxSelectedMutedCopiedAndDeleted)
{
  const std::string blur = add("blur", {120, 60});
  const std::string flip = add("flip", {360, 60});
  drag(socket(blur, 0), socket(flip, 1));
  drag(socket(flip, 0), socket(blur, 1));
  EXPECT_TRUE(node(blur).inputs.empty());
  EXPECT_TRUE(message().contains("cycle")) << message().toStdString();

  drag(canvas().mapToGlobal(QPoint(10, 10)), canvas().mapToGlobal(QPoint(520, 130)));
  EXPECT_EQ(canvas().selected(), (NodeNames{blur, flip}));
  keys("m");
  EXPECT_TRUE(node(blur).muted && node(flip).muted);
  keys("Control_L+c");
  keys("Control_L+v");
  ASSERT_EQ(shot().compositor.nodes.size(), 4);
  keys("x");
  EXPECT_EQ(shot().compositor.nodes.names(), (std::vector{blur, flip}));
  keys("Control_L+z");
  EXPECT_EQ(shot().compositor.nodes.size(), 4);
}

TEST_F(Nodes, OneEyesFileAddsAPairAndANodeGoesIntoALink)
{
  write_plain(folder_ / "a_L.png", 0xff0000);
  write_plain(folder_ / "a_R.png", 0x0000ff);
  move_to(canvas().mapToGlobal(QPoint(100, 30)));
  window_->node_editor().add_plate_of({folder_ / "a_R.png"});
  const std::string plate = canvas().active();
  const std::string viewer = add("viewer", {700, 30});
  drag(socket(plate, 0), socket(viewer, 0));
  const std::string swap = add("swap", {400, 30});
  EXPECT_EQ(node(viewer).inputs.at("image"), swap);
  ASSERT_TRUE(eventually([&] {
    return context_->viewer && context_->viewer->is_stereo() &&
           context_->viewer->eye(Eye::Left).color.at(3, 3)[2] == 1.0f;
  }));
}

TEST_F(Nodes, TheViewerFollowsTheCameraAndAShotThatIsOpenedAgain)
{
  context_->edit("Graph", [](dna::Shot &shot) {
    shot.render.raster.size = {96, 54};
    const std::string depth = compositor::add_node(shot, "value");
    const std::string disparity = compositor::add_node(shot, "disparity");
    kernel::set(shot, "compositor.nodes." + depth + ".value", 100.0f);
    compositor::link(shot, {depth, "value"}, {disparity, "depth"});
    compositor::link(shot, {disparity, "disparity"}, {compositor::add_node(shot, "viewer"), "image"});
  });
  const auto parallax = [&] {
    return context_->viewer ? context_->viewer->views().front().color.at(3, 3)[0] : 0.0f;
  };
  ASSERT_TRUE(eventually([&] { return parallax() > 0.0f; }));
  const float before = parallax();
  context_->edit("Widen", [](dna::Shot &shot) {
    shot.objects.edit("Camera").camera.stereo.interocular_distance *= 2.0f;
  });
  const auto is_doubled = [&] { return std::abs(parallax() / before - 2.0f) < 1e-3f; };
  EXPECT_TRUE(eventually(is_doubled));
  context_->replace(shot(), {});
  EXPECT_TRUE(eventually(is_doubled));
}

TEST_F(Nodes, AParameterIsSplitPerEye)
{
  const std::string exposure = add("exposure", {120, 60});
  const std::string name = node(exposure).parameters.type()->properties().front().name;
  click(middle_of(widget(QString::fromStdString("compositor.nodes." + exposure + "." + name))), 3);
  choose("Split per Eye");
  enter(QString::fromStdString("compositor.nodes." + exposure + ".right_eye." + name), "0.5");
  EXPECT_EQ(node(exposure).right_eye.at(name), rna::Value(0.5f));
  EXPECT_EQ(number("compositor.nodes." + exposure + "." + name), 0.0f);
}

} // namespace

} // namespace horopter::test
