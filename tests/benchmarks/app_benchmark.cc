// Times what users do in the app, through a real window, for main.py. Each step lasts until the window shows
// its result.

#include "app_fixture.hh"

#include "image/image_editor.hh"
#include "viewport/viewport_editor.hh"

#include <sys/resource.h>

namespace horopter::test {

namespace {

const std::string interocular = "camera.stereo.interocular_distance";
constexpr int steps_in_a_drag = 5;

class Timed : public App {
protected:
  /// Prints the mean of `count` calls.
  void time(const char *name, int count, const std::function<void(int)> &step)
  {
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t processor_start = std::clock();
    for (int index = 0; index < count; index++) {
      step(index);
      settle();
    }
    const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
    const double processor = double(std::clock() - processor_start) / CLOCKS_PER_SEC;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::println("timed {} {} {} {}", name, wall.count() / count, processor / count, usage.ru_maxrss / 1024);
  }

  static Path input()
  {
    const char *path = std::getenv("HOROPTER_BENCHMARK_INPUT");
    return path ? path : "";
  }
};

TEST_F(Timed, Shot)
{
  time("open", 1, [&](int) { restart({input()}); });
  ASSERT_GT(shot().objects.size(), 1U);
  context_->select({shot().scene.camera});
  settle();

  const float before = number(interocular);
  const QPoint slider = middle_of(
      widget(QString::fromStdString(fmt::format("objects.{}.{}", shot().scene.camera, interocular))));
  move_to(slider);
  press();
  time("slider", steps_in_a_drag, [&](int index) { move_to(slider - QPoint(8 * (index + 1), 0)); });
  release();
  ASSERT_NE(number(interocular), before);

  time("undo", 1, [&](int) { keys("Control_L+z"); });
  EXPECT_EQ(number(interocular), before);

  context_->edit("Lengthen", [](dna::Shot &shot) { shot.scene.frame_end = 24; });
  settle();
  time("scrub", 3, [&](int index) { context_->set_frame(2 + index); });
  EXPECT_EQ(context_->frame(), 4);

  const QPoint view = middle_of(window_->viewport().surface());
  move_to(view);
  press(2);
  time("orbit", 3, [&](int index) { move_to(view + QPoint(8 * (index + 1), 0)); });
  release(2);
  time("select-all", 1, [&](int) { context_->select(shot().objects.names()); });

  keys("Control_L+Shift_L+s");
  time("save", 1, [&](int) { answer_file_dialog(folder_ / "saved.hshot"); });
  EXPECT_TRUE(std::filesystem::exists(folder_ / "saved.hshot"));
}

TEST_F(Timed, Plates)
{
  time("open", 1, [&](int) {
    window_->open({input()});
    ASSERT_TRUE(eventually([&] { return window_->image_editor().picture().has_value(); }));
  });
  const auto shown = [&] { return std::get<image::Image>(window_->image_editor().picture().value()); };
  time("scrub", 4, [&](int index) {
    const auto before = shown();
    context_->set_frame(2 + index);
    ASSERT_TRUE(
        eventually([&] { return shown().views()[0].color.row(0) != before.views()[0].color.row(0); }));
  });
}

} // namespace

} // namespace horopter::test
