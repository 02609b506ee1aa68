#include <csignal>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "shots.hh"

namespace horopter::test {

namespace {

namespace fs = std::filesystem;

struct NothingLost : InFolder {
  NothingLost()
  {
    write_shot("ball.hshot", rolling_ball);
    fs::create_directory(folder / "out");
  }

  /// Noise, so that no file of it is small.
  void write_plate(const Path &name, int size) const
  {
    std::string bytes = fmt::format("P6 {0} {0} 255\n", size);
    std::minstd_rand random(std::hash<Path>()(name));
    std::generate_n(std::back_inserter(bytes), 3 * size * size, [&] { return char(random() >> 8); });
    write_file(folder / name, bytes);
  }

  /// All files in `out` but those that are hidden and end in .part, with their bytes.
  std::map<std::string, std::string> outputs() const
  {
    std::map<std::string, std::string> all;
    for (const Path &file : std::vector<Path>(fs::directory_iterator(folder / "out"), {})) {
      if (!is_litter(file)) {
        all[file.filename()] = read_file(file);
      }
    }
    return all;
  }

  static bool is_litter(const Path &file)
  {
    return file.filename().native().starts_with('.') && file.extension() == ".part";
  }

  /// Sends the signal as soon as the command has had `events` happen in `out`.
  Outcome interrupt(const std::string &line, int signal, const std::vector<uint32_t> &events) const
  {
    const int watcher = inotify_init1(IN_CLOEXEC);
    inotify_add_watch(watcher, (folder / "out").c_str(), IN_ALL_EVENTS);
    Process process(command(line), folder.path());
    size_t seen = 0;
    for (pollfd ready{watcher, POLLIN}; seen < events.size() && poll(&ready, 1, 60'000) > 0;) {
      alignas(inotify_event) std::array<char, 4096> bytes{};
      const ssize_t size = read(watcher, bytes.data(), bytes.size());
      for (ssize_t at = 0; at < size && seen < events.size();) {
        const auto *event = reinterpret_cast<const inotify_event *>(&bytes[at]);
        seen += (event->mask & events[seen]) != 0 ? 1 : 0;
        at += ssize_t(sizeof(inotify_event) + event->len);
      }
    }
    process.signal(signal);
    close(watcher);
    return process.wait();
  }

  /// Kills the command at its first write, and again if that comes too late to catch it with a file open.
  void expect_kill_to_change_nothing(const std::string &first, const std::string &second) const
  {
    for (int tries = 0; tries < 20; tries++) {
      horopter(first);
      const auto before = outputs();
      const Outcome outcome = interrupt(second, SIGKILL, {IN_MODIFY});
      if (std::ranges::any_of(folder.files(), is_litter)) {
        EXPECT_EQ(outcome.status, 128 + SIGKILL);
        EXPECT_TRUE(outputs() == before);
        return;
      }
    }
    ADD_FAILURE() << "no kill left a hidden part, so the file is written in place";
  }
};

TEST_F(NothingLost, AKillWhileSavingLeavesTheEarlierShot)
{
  std::string objects;
  for (int i = 0; i < 2000; i++) {
    objects += fmt::format(R"("{}": {{}}, )", i);
  }
  write_shot("many.hshot", R"("objects": {)" + objects + R"("last": {}})");
  expect_kill_to_change_nothing("save ball.hshot -o out/a.hshot", "save many.hshot -o out/a.hshot");
  horopter("info out/a.hshot");
}

TEST_F(NothingLost, AKillWhileEncodingLeavesTheEarlierMovie)
{
  for (int frame = 1; frame <= 24; frame++) {
    write_plate(fmt::format("p.{}.ppm", frame), 256);
  }
  expect_kill_to_change_nothing("convert p.#.ppm --frames 1-2 -o out/a.mp4", "convert p.#.ppm -o out/a.mp4");
  EXPECT_EQ(info("out/a.mp4")["frames"].integer(), 2);
}

TEST_F(NothingLost, AKillWhileRenderingLeavesWholeFramesAndResumingEndsTheJob)
{
  const std::string job = "render ball.hshot --set render.samples=64 --frames 1-40 -o out/%v.##.exr";
  horopter(job);
  const auto wanted = outputs();
  fs::remove_all(folder / "out");
  fs::create_directory(folder / "out");

  EXPECT_EQ(interrupt(job, SIGKILL, {IN_MOVED_TO, IN_MOVED_TO, IN_MODIFY}).status, 128 + SIGKILL);
  const auto left = outputs();
  EXPECT_TRUE(left.size() >= 2 && left.size() < wanted.size() && std::ranges::includes(wanted, left));
  EXPECT_TRUE(horopter(job + " --resume").err.contains(fmt::format("{} of 40", left.size() / 2)));
  EXPECT_TRUE(outputs() == wanted);
}

TEST_F(NothingLost, CtrlCOrAClosedTerminalLeavesNoFileAndSaysSo)
{
  wrapper = {"env", "--default-signal"};
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const Outcome outcome = interrupt("render ball.hshot --size 400x400 --set render.samples=100000 --set "
                                      "render.adaptive_threshold=0 -o out/a.mp4",
                                      signal, {IN_CREATE});
    EXPECT_EQ(outcome.status, 128 + signal);
    EXPECT_TRUE(outcome.err.contains("cancelled")) << outcome.err;
    EXPECT_EQ(folder.files(), words("ball.hshot"));
  }
  wrapper = {"nohup"};
  EXPECT_EQ(interrupt("render ball.hshot --frames 1-40 -o out/a.mp4", SIGHUP, {IN_CREATE}).status, 0);
}

TEST_F(NothingLost, AFullDiskFailsTheJobAndLeavesEarlierFiles)
{
  write_plate("l.ppm", 64);
  write_plate("r.ppm", 64);
  std::vector<std::string> jobs{"save ball.hshot -o out/a.hshot", "dome mirror -o out/a.data",
                                "check l.ppm r.ppm -o out/a.html"};
  for (const std::string &type : words("png jpg exr tif dpx tga bmp webp ppm hdr mpo mp4 mkv mov")) {
    jobs.push_back("convert l.ppm r.ppm --set output.quality=100 -o out/a." + type);
  }
  for (const std::string &job : jobs) {
    fs::remove_all(folder / "out");
    wrapper = {};
    attempt(job);
    const auto before = outputs();
    ASSERT_FALSE(before.empty()) << job;
    // The disk fills early, and then at the very last byte.
    for (const size_t room : {size_t(1000), before.begin()->second.size() - 1}) {
      wrapper = {"prlimit", fmt::format("--fsize={}", room), "--cpu=20"};
      const Outcome outcome = attempt(job);
      EXPECT_EQ(outcome.status, 1) << job;
      EXPECT_TRUE(outcome.err.contains("out/a") && outcome.err.contains("cannot write"))
          << job << outcome.err;
      EXPECT_TRUE(outputs() == before && std::ranges::none_of(folder.files(), is_litter)) << job;
    }
  }
  wrapper = {"sh", "-c", R"(exec "$0" "$@" >/dev/full)"};
  expect_refusal(1, "info ball.hshot --json", "standard output");
}

TEST_F(NothingLost, AReadOnlyFolderOrFileIsRefusedBeforeAnyWork)
{
  horopter("save ball.hshot -o out/a.hshot");
  horopter("render ball.hshot --frames 1 -o out/a.exr");
  const auto before = outputs();
  if (geteuid() == 0) {
    wrapper = {"setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"};
  }
  const auto expect_refusals = [&] {
    expect_refusal(1, "save ball.hshot --set camera.lens=20 -o out/a.hshot",
                   "a.hshot: cannot write: Permission");
    expect_refusal(1,
                   "render ball.hshot --frames 1 --size 2000x2000 --set render.samples=100000 -o out/a.exr",
                   "a.exr: cannot write: Permission");
    EXPECT_TRUE(outputs() == before);
  };
  fs::permissions(folder / "out", fs::perms(0555));
  expect_refusals();
  expect_refusal(1, "preview ball.hshot -o out/new/a.mp4", "Permission");
  fs::permissions(folder / "out", fs::perms(0755));
  fs::permissions(folder / "out/a.hshot", fs::perms(0444));
  fs::permissions(folder / "out/a.exr", fs::perms(0444));
  expect_refusals();
}

} // namespace

} // namespace horopter::test
