#include "io/edl.hh"
#include "kernel/cuts.hh"
#include "support/support.hh"

namespace horopter::test {
namespace {

constexpr std::string_view reel = R"(TITLE: Reel 1
FCM: NON-DROP FRAME

001  BL       V     C        00:00:00:00 00:00:00:00 01:00:00:00 01:00:00:00
001  AX       V     D    012 00:00:01:00 00:00:03:00 01:00:00:00 01:00:02:00
* TO CLIP NAME: Garden Wide.mov

002  MUSIC    AA    C        00:00:00:00 00:00:09:00 01:00:00:00 01:00:09:00
* FROM CLIP NAME: score.wav

003  AX       AA/V  C        00:00:03:00 00:00:03:00 01:00:02:00 01:00:02:00
003  B002     AA/V  D    024 00:00:00:10 00:00:02:10 01:00:02:00 01:00:04:00
* FROM CLIP NAME: Garden Wide.mov
* TO CLIP NAME: hall.mov

004  B002     V     C        00:00:02:10 00:00:02:10 01:00:04:00 01:00:04:00
004  Roll 3   B     W501 006 00:00:00:00 00:00:01:00 01:00:04:00 01:00:05:00

005  AX       V     C        00:00:00:00 00:00:00:12 01:00:06:00 01:00:06:12
M2   AX       048.0          00:00:00:00
* FROM CLIP NAME: hall.mov
* SOURCE FILE: D:\film\hall_v2.mov
)";

dna::Edit edit_of(std::string_view text, float fps = 24.0f)
{
  return io::edit_from_edl(io::parse_edl(text), fps, [](const io::EdlEvent &event) {
    return Path(!event.source_file.empty() ? event.source_file
                : event.clip_name.empty()  ? event.reel
                                           : event.clip_name);
  });
}

TEST(Edl, CutsDissolvesAndWipesBecomeStrips)
{
  const Warnings warnings;
  const dna::Edit edit = edit_of(reel);
  ASSERT_EQ(edit.strips.names(), (std::vector<std::string>{"Garden Wide", "hall", "Roll 3", "hall.001"}));
  const auto figures = [&](int index) {
    const dna::Strip &strip = edit.strips[index];
    return std::array{strip.channel, strip.start, strip.length, strip.source_start,
                      strip.transition_length()};
  };
  EXPECT_EQ(figures(0), (std::array{1, 1, 48, 24, 12}));
  EXPECT_EQ(figures(1), (std::array{1, 49, 48, 10, 24}));
  EXPECT_EQ(figures(2), (std::array{1, 97, 24, 0, 6}));
  EXPECT_EQ(figures(3), (std::array{1, 145, 12, 0, 0}));
  EXPECT_EQ(kernel::showing_at(edit, 1).outgoing, "");
  EXPECT_EQ(kernel::showing_at(edit, 60).outgoing, "Garden Wide");
  EXPECT_EQ(edit.strips[2].transition.type, dna::TransitionType::Wipe);
  EXPECT_EQ(edit.strips[2].transition.direction, dna::WipeDirection::Left);
  EXPECT_EQ(edit.strips[3].path, R"(D:\film\hall_v2.mov)");
  ASSERT_EQ(warnings.messages.size(), 2U);
  EXPECT_TRUE(warnings.messages[0].contains("speed") && warnings.messages[1].contains("sound"));
}

TEST(Edl, ReadsTheSameAsPeopleSaveIt)
{
  const Warnings warnings;
  for (const char *ending : {"\r\n", "\r", " \t\r\n\r\n"}) {
    std::string text = "\xef\xbb\xbf";
    for (const char letter : reel) {
      text += letter == '\n' ? ending : std::string(1, letter);
    }
    EXPECT_TRUE(edit_of(text + "\x1a") == edit_of(reel));
  }
  auto pasted = std::views::split(reel, ' ') | std::views::join_with(std::string_view("\u00a0"));
  EXPECT_TRUE(edit_of(std::ranges::to<std::string>(pasted)) == edit_of(reel));
}

TEST(Edl, DropFrameTimecodeKeepsToTheClock)
{
  const auto count = [](int hours, int minutes, int seconds, int frames, double fps = 29.97) {
    return io::Timecode{hours, minutes, seconds, frames, true}.count(fps);
  };
  EXPECT_EQ(count(0, 1, 0, 2) - count(0, 0, 59, 29), 1);
  EXPECT_EQ(count(0, 10, 0, 0) - count(0, 9, 59, 29), 1);
  EXPECT_EQ(count(1, 0, 0, 0), 107892);
  EXPECT_EQ(count(1, 0, 0, 0, 59.94), 215784);
  for (const char *text : {"FCM: DROP FRAME\n1 A V C 00:00:00:00 00:00:02:00 01:00:59:00 01:01:01:02",
                           "1 A V C 00:00:00;00 00:00:02;00 01:00:59;00 01:01:01;02"}) {
    EXPECT_NEAR(io::parse_edl(text).likely_fps(), 29.97f, 1e-3f);
    EXPECT_EQ(edit_of(text, 29.97f).strips[0].length, 60);
  }
  EXPECT_EQ(io::parse_edl("1 A V C 00:00:00:00 00:00:00:24 00:00:00:00 00:00:00:24").likely_fps(), 25.0f);
  EXPECT_EQ(edit_of("1 A V C 00:00:00:00 00:00:02:00 23:59:59:00 00:00:01:00").strips[0].length, 48);
}

TEST(Edl, ACutToBlackBeforeAFadeIsKept)
{
  const dna::Edit edit = edit_of("1 A V C 00:00:00:00 00:00:01:00 00:00:00:00 00:00:01:00\n"
                                 "2 BL V C 00:00:00:00 00:00:00:00 00:00:01:00 00:00:01:00\n"
                                 "2 B V D 010 00:00:00:00 00:00:01:00 00:00:01:00 00:00:02:00\n");
  EXPECT_EQ(kernel::showing_at(edit, 25).strip, "B");
  EXPECT_EQ(kernel::showing_at(edit, 25).outgoing, "Black");
}

TEST(Edl, AnErrorGivesItsLine)
{
  const auto refuses = [](const std::string &event, const char *cause) {
    return fails_with([&] { edit_of("TITLE: x\r\n\r\n" + event); }, {"line 3", cause});
  };
  EXPECT_TRUE(refuses("1 A V C 00:00:00:00 00:00:01:00 00:00:00:00", "four timecodes"));
  EXPECT_TRUE(refuses("1 A V C 00:00:00:00 00:00:01:00 00:00:00:00 00:61:00:00", "00:61:00:00"));
  EXPECT_TRUE(refuses("1 A V X 00:00:00:00 00:00:01:00 00:00:00:00 00:00:01:00", "transition"));
  EXPECT_TRUE(refuses("1 A V C 00:00:00:00 00:00:01:00 00:00:02:00 00:00:01:00", "ends before"));
  EXPECT_TRUE(refuses("1 A V C 00:00:00:00 00:00:01:00 00:00:00:00 00:00:01:27", "24 in a second"));
  EXPECT_TRUE(refuses("1 A V C 00:00:00:00 12:00:00:00 00:00:00:00 12:00:00:00", "1000000"));
  EXPECT_TRUE(fails_with([] { io::parse_edl("TITLE: nothing\n"); }, {"no picture events"}));
}

} // namespace
} // namespace horopter::test
