#include <csignal>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "shots.hh"

namespace horopter::test {

namespace {

int free_port()
{
  const int listener = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof(address);
  EXPECT_EQ(bind(listener, reinterpret_cast<sockaddr *>(&address), size), 0);
  getsockname(listener, reinterpret_cast<sockaddr *>(&address), &size);
  close(listener);
  return ntohs(address.sin_port);
}

bool eventually(const std::function<bool()> &condition)
{
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(120);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
  return true;
}

/// A Slurm cluster of one node on loopback. Task 1 of any array waits while the file `gate` exists.
class Farm : public InFolder {
protected:
  void SetUp() override
  {
    if (run({"unshare", "--uts", "test", "-x", "/usr/sbin/slurmd"}).status != 0) {
      GTEST_SKIP() << "needs Slurm, and root to start it";
    }
    std::filesystem::permissions(cluster_.path(), std::filesystem::perms(0755));
    write_file(cluster_ / "key", std::string(64, 'k'));
    std::filesystem::permissions(cluster_ / "key", std::filesystem::perms(0600));
    write_file(
        cluster_ / "prolog",
        fmt::format("#!/bin/sh\nwhile [ \"$SLURM_ARRAY_TASK_ID\" = 1 ] && [ -e {} ]; do sleep 0.1; done\n",
                    gate()));
    std::filesystem::permissions(cluster_ / "prolog", std::filesystem::perms(0700));
    write_file(cluster_ / "slurm.conf", fmt::format(R"(ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={1}
SlurmdPort={2}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={0}/munge
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/slurmd.pid
TaskProlog={0}/prolog
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
KillWait=1
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=ALL Default=YES
)",
                                                    cluster_.path(), free_port(), free_port()));
    setenv("SLURM_CONF", (cluster_ / "slurm.conf").c_str(), 1);

    daemons_.emplace_back(std::vector<std::string>{
        "/usr/sbin/munged", "--foreground", "--force", "--socket", cluster_ / "munge", "--key-file",
        cluster_ / "key", "--pid-file", cluster_ / "munged.pid", "--seed-file", cluster_ / "seed"});
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(cluster_ / "munge"); }))
        << daemons_.back().err_so_far();
    // Slurm listens on the address of the host's name, so the daemons get a name that means loopback.
    for (const char *daemon : {"/usr/sbin/slurmctld", "/usr/sbin/slurmd"}) {
      daemons_.emplace_back(std::vector<std::string>{"unshare", "--uts", "sh", "-c",
                                                     R"(hostname localhost && exec "$0" -D)", daemon});
    }
    ASSERT_TRUE(eventually([] { return run({"sinfo", "--noheader", "--format=%T"}).out.contains("idle"); }))
        << daemons_[1].err_so_far() << daemons_[2].err_so_far();
  }

  void TearDown() override
  {
    std::filesystem::remove(gate());
    for (Process &daemon : daemons_ | std::views::reverse) {
      daemon.signal(SIGTERM);
      daemon.wait();
    }
  }

  Path gate() const { return cluster_ / "gate"; }

  /// The last status, once it holds `text`.
  Outcome await_status(const std::string &job, const std::string &text) const
  {
    Outcome status;
    EXPECT_TRUE(eventually([&] {
      status = attempt("farm status", {job});
      return (status.out + status.err).contains(text);
    })) << status.out
        << status.err;
    return status;
  }

private:
  TemporaryFolder cluster_;
  std::deque<Process> daemons_;
};

TEST_F(Farm, MakesTheFramesOfALocalRenderDespiteAKilledTask)
{
  write_shot("ball.hshot", rolling_ball);
  const std::string job = "it's 100%a $(touch trap) job";
  const auto submit = [&] {
    return attempt("farm submit ball.hshot --set camera.lens=40 --frames 1-3 -o out/%V.#.exr --job", {job});
  };
  write_file(gate(), "");
  ASSERT_EQ(submit().status, 0);
  EXPECT_EQ(await_status(job, "2 of 3 frames finished\n1 task running").status, 0);
  EXPECT_TRUE(submit().err.contains("still in the queue"));

  ASSERT_EQ(run({"scancel", "1_1"}).status, 0);
  EXPECT_EQ(await_status(job, "stopped without frames 2.").status, 1);
  std::filesystem::remove(gate());
  EXPECT_TRUE(submit().err.contains("Queued 1 frames"));
  await_status(job, "3 of 3 frames finished");

  horopter("render ball.hshot --set camera.lens=40 --frames 1-3 -o local/%V.#.exr");
  for (const int frame : {1, 2, 3}) {
    EXPECT_TRUE(same_pixels(picture("out/%V.#.exr", frame), picture("local/%V.#.exr", frame))) << frame;
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "trap"));
}

TEST_F(Farm, JoinsAMovieOnlyOnceAllItsFramesAreThere)
{
  write_shot("ball.hshot", rolling_ball);
  const auto submit = [&] {
    return horopter("farm submit ball.hshot --chunk 2 --to top-bottom -o ball.mp4").out;
  };
  write_file(gate(), "");
  const std::string printed = submit();
  const std::string job = printed.substr(0, printed.size() - 1);
  await_status(job, "2 of 4 frames finished");
  horopter("farm cancel", {job});
  EXPECT_EQ(await_status(job, "stopped without frames 3,4.").status, 1);
  EXPECT_FALSE(std::filesystem::exists(folder / "ball.mp4"));

  std::filesystem::remove(gate());
  EXPECT_EQ(submit(), printed);
  await_status(job, "ball.mp4 is finished");
  const image::Source movie({folder / "ball.mp4"});
  EXPECT_EQ(movie.layout(), "top-bottom");
  EXPECT_EQ(movie.clip().frames.size(), 4U);
  EXPECT_EQ(movie.clip().format.size, int2(32, 24));

  // A frame's rounding shows best in a movie of many bits.
  const std::string deep = " ball.hshot --set output.codec=prores -o ";
  horopter("farm submit --job deep --chunk 4" + deep + "farm.mov");
  horopter("render" + deep + "local.mov");
  await_status("deep", "farm.mov is finished");
  for (const int frame : movie.clip().frames) {
    EXPECT_TRUE(same_pixels(picture("farm.mov", frame), picture("local.mov", frame))) << frame;
  }
}

TEST_F(Farm, RendersNothingFromASceneThatHasChanged)
{
  const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  write_file(folder / "set.obj", triangle);
  write_file(gate(), "");
  horopter("farm submit set.obj --size 8x8 --set render.denoise=false --frames 1-2 -o a.#.exr --job job");
  await_status("job", "1 of 2 frames finished");
  write_file(folder / "set.obj", triangle + "v 0 0 1\nf 1 2 4\n");
  std::filesystem::remove(gate());
  const Outcome status = await_status("job", "stopped without frames 2.");
  EXPECT_TRUE(status.err.contains("set.obj has changed") && !status.err.contains("only what")) << status.err;
  EXPECT_TRUE(read_file(folder / "job/logs/render1.log").contains("set.obj has changed"));
  EXPECT_FALSE(std::filesystem::exists(folder / "a.2.exr"));
}

// Python cannot load a module that is built with the thread sanitizer.
#if !__has_feature(thread_sanitizer)
TEST_F(Farm, IsDrivenFromPython)
{
  write_shot("ball.hshot", rolling_ball);
  write_file(gate(), "");
  write_file(folder / "job.py", R"(
import os, sys, time, horopter
from horopter import farm

def await_status(condition):
    for _ in range(600):
        if condition(status := farm.status("job")):
            return status
        time.sleep(0.2)
    sys.exit(str(status))

shot = horopter.open("ball.hshot")
farm.submit(shot, "ball.mp4", job="job", chunk=2, sbatch=["--cpus-per-task=2"])
await_status(lambda status: status.unfinished == [3, 4] and status.tasks.get("RUNNING") == 1)
farm.cancel("job")
assert await_status(lambda status: not status.tasks) == (4, [3, 4], {}, False)
os.remove(sys.argv[1])
farm.submit(shot, "ball.mp4", job="job")
await_status(lambda status: status.is_done)
)");
  horopter("--python -B job.py", {gate()});
  EXPECT_EQ(image::Source({folder / "ball.mp4"}).clip().frames.size(), 4U);
}
#endif

} // namespace

} // namespace horopter::test
