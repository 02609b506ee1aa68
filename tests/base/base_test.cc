#include "base/base64.hh"
#include "base/files.hh"
#include "base/parallel.hh"
#include "base/progress.hh"
#include "base/signature.hh"
#include "base/text.hh"
#include "support/support.hh"

#include <atomic>
#include <sys/stat.h>
#include <thread>

namespace horopter {
namespace {

using test::fails_with;

TEST(Base64, FollowsTheVectorsOfRfc4648AndTakesLines)
{
  for (const auto &[bytes, text] :
       {std::pair("", ""), {"f", "Zg=="}, {"fo", "Zm8="}, {"foobar", "Zm9vYmFy"}}) {
    EXPECT_EQ(to_base64(bytes), text);
    EXPECT_EQ(from_base64(text), bytes);
  }
  EXPECT_EQ(from_base64("Zm9v\r\nYg"), "foob");
  EXPECT_TRUE(test::fails_with([] { from_base64("Zm9v*"); }, {"base64"}));
}

TEST(AtomicFile, LeavesTheEarlierFileUntilCommitted)
{
  const test::TemporaryFolder folder;
  write_file(folder / "a/b.txt", "old");
  {
    const AtomicFile abandoned(folder / "a/b.txt");
    abandoned.write("half");
  }
  EXPECT_EQ(read_file(folder / "a/b.txt"), "old");
  EXPECT_EQ(folder.files(), std::vector<std::string>{"a/b.txt"});
  write_file(folder / "a/b.txt", "new");
  EXPECT_EQ(read_file(folder / "a/b.txt"), "new");
}

TEST(AtomicFile, KeepsALinkAndPermissionsAndTakesTheLongestName)
{
  namespace fs = std::filesystem;
  const test::TemporaryFolder folder;
  write_file(folder / "real", "old");
  fs::permissions(folder / "real", fs::perms(0640));
  fs::create_symlink("real", folder / "link");
  write_file(folder / "link", "new");
  EXPECT_EQ(read_file(folder / "real"), "new");
  EXPECT_EQ(fs::status(folder / "real").permissions(), fs::perms(0640));

  const std::string name =
      std::views::repeat(std::string("立"), 85) | std::views::join | std::ranges::to<std::string>();
  write_file(folder / name, "long");
  EXPECT_EQ(folder.files(), (std::vector<std::string>{"link", "real", name}));
}

TEST(Files, ErrorsNameTheFileAndTheCause)
{
  const test::TemporaryFolder folder;
  write_file(folder / "file", "");
  EXPECT_TRUE(fails_with([&] { read_file(folder / "gone"); }, {"gone", "No such file"}));
  EXPECT_TRUE(fails_with([&] { read_file(folder.path()); }, {"directory"}));
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_TRUE(fails_with([&] { read_file(folder / "pipe"); }, {"pipe", "not a file"}));
  EXPECT_TRUE(fails_with([&] { require_writable(folder / "file/x.png"); }, {"x.png", "folder"}));
}

TEST(Progress, PartsMapIntoTheWholeAndShareCancelling)
{
  const Progress whole;
  const Progress part = whole.part(0.5, 1.0).step(1, 2);
  part.set(0.5);
  whole.set(0.1);
  EXPECT_DOUBLE_EQ(whole.fraction(), 0.875);
  whole.cancel();
  EXPECT_THROW(part.check(), Cancelled);
}

TEST(Parallel, VisitsEveryIndexOnceAndRethrows)
{
  std::atomic<int> sum = 0;
  parallel_for(1000, [&](int index) { sum += index; });
  EXPECT_EQ(sum, 499500);
  EXPECT_THROW(parallel_for(1000, [](int) { throw Cancelled(); }), Cancelled);
}

TEST(Parallel, AThreadWithNothingLeftHelpsWithAnInnerLoop)
{
  if (thread_count() < 2) {
    GTEST_SKIP() << "there is only one core";
  }
  set_thread_count(2);
  const auto meet = [](std::atomic<int> &arrived) {
    arrived++;
    for (int tries = 0; arrived < 2 && tries < 5000; tries++) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    EXPECT_EQ(arrived, 2);
  };
  std::atomic<int> outer = 0, inner = 0;
  parallel_for(2, [&, caller = std::this_thread::get_id()](int) {
    meet(outer);
    if (std::this_thread::get_id() != caller) {
      parallel_for(2, [&](int) { meet(inner); });
    }
  });
  set_thread_count(0);
}

#if __has_feature(thread_sanitizer)
TEST(Parallel, TheSanitizerStillSeesARaceBetweenTwoPieces)
{
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto race = [] {
    std::atomic<int> arrived = 0;
    int unguarded = 0;
    parallel_for(2, [&](int index) {
      arrived.fetch_add(1, std::memory_order_relaxed);
      while (arrived.load(std::memory_order_relaxed) < 2) {
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(20 * index));
      unguarded++;
    });
    std::exit(0);
  };
  EXPECT_DEATH(race(), "data race");
}
#endif

TEST(Digest, IsThePublishedMurmurHash)
{
  EXPECT_EQ(digest("The quick brown fox jumps over the lazy dog"), "6c1b07bc7bbc4be347939ac4a93c437a");
}

TEST(NearestName, FindsTyposAndAbbreviations)
{
  const std::vector<std::string> names = {"pivot", "interocular_distance", "lens"};
  EXPECT_EQ(nearest_name("Lense", names), "lens");
  EXPECT_EQ(nearest_name("interocular", names), "interocular_distance");
}

} // namespace
} // namespace horopter
