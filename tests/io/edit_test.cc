#include "base/files.hh"
#include "io/edit_file.hh"
#include "kernel/cuts.hh"
#include "kernel/document.hh"
#include "kernel/strips.hh"
#include "rna/access.hh"
#include "rna/json.hh"
#include "support/support.hh"

#include <rapidcheck.h>

namespace horopter::test {
namespace {

using dna::Edit;

const Path fixture = "tests/io/version_1/everything.hedit";

float shift_at(const Edit &edit, const std::string &strip, int frame)
{
  return kernel::strip_at(edit, strip, frame).shift;
}

/// `a` on frames 1 to 10 and `b` on 11 to 30, whose shift rises by 0.1 a frame.
Edit two_strips()
{
  Edit edit;
  kernel::add_strip(edit, "a", {.path = "/a.hshot", .length = 10});
  kernel::add_strip(edit, "b", {.path = "/b.hshot", .start = 11, .length = 20, .source_start = 101});
  kernel::set_key(edit, "strips.b.shift", {11, 0.0f, rna::Interpolation::Linear});
  kernel::set_key(edit, "strips.b.shift", {31, 2.0f});
  return edit;
}

std::string with_heading(const std::string &keys)
{
  return R"({"format": "horopter-edit", "version": 1, )" + keys + "}";
}

TEST(Strips, TrimmingAndSplittingLeaveEachFrameAsItWas)
{
  Edit edit = two_strips();
  kernel::trim_strip(edit, "b", kernel::StripEnd::Start, 14);
  const std::string rest = kernel::split_strip(edit, "b", 21);
  for (int frame = 14; frame <= 30; frame++) {
    const std::string strip = kernel::showing_at(edit, frame).strip;
    EXPECT_EQ(strip, frame < 21 ? "b" : rest);
    EXPECT_EQ(edit.strips.at(strip).source_frame(frame), 90 + frame);
    EXPECT_NEAR(shift_at(edit, strip, frame), 0.1f * (frame - 11), 1e-6f);
  }
  EXPECT_EQ(kernel::showing_at(edit, 13).strip, "");
  EXPECT_TRUE(fails_with([&] { kernel::split_strip(edit, "b", 14); }, {"'b'", "14 to 20"}));

  kernel::trim_strip(edit, "a", kernel::StripEnd::End, 500);
  EXPECT_EQ(edit.strips.at("a").end(), 14) << "it stops at its neighbour";
}

TEST(Strips, KeyframesFollowMovesAndNames)
{
  Edit edit = two_strips();
  kernel::move_strips(edit, std::array{std::string("b")}, -100);
  EXPECT_EQ(edit.strips.at("b").start, 1);
  EXPECT_EQ(edit.strips.at("b").channel, 2) << "it rises over the strip in its way";
  EXPECT_FLOAT_EQ(shift_at(edit, "b", 6), 0.5f);
  kernel::set(edit, "strips.b.start", 41);
  EXPECT_EQ(kernel::rename_strip(edit, "b", "a"), "a.001");
  EXPECT_FLOAT_EQ(shift_at(edit, "a.001", 46), 0.5f);
  kernel::close_gaps(edit);
  EXPECT_FLOAT_EQ(shift_at(edit, "a.001", 16), 0.5f);
  kernel::remove_strip(edit, "a.001");
  EXPECT_TRUE(edit.animation.curves().empty());
}

TEST(Strips, ATransitionComesOutOfWhatShowedBefore)
{
  Edit edit = two_strips();
  edit.strips.edit("b").transition = {.type = dna::TransitionType::Dissolve, .length = 3};
  EXPECT_FALSE(kernel::showing_at(edit, 10).is_transition());
  EXPECT_EQ(kernel::showing_at(edit, 11).outgoing, "a");
  EXPECT_EQ(kernel::showing_at(edit, 12).progress, 0.5f);
  EXPECT_FALSE(kernel::showing_at(edit, 14).is_transition());
  EXPECT_TRUE(kernel::cuts_of(edit).at(0).is_bridged);
  edit.strips.edit("b").transition.match_depth = false;
  EXPECT_FALSE(kernel::cuts_of(edit).at(0).is_bridged);
  edit.strips.edit("a").muted = true;
  EXPECT_EQ(kernel::showing_at(edit, 11).outgoing, "");
  EXPECT_TRUE(kernel::cuts_of(edit).empty());
}

/// Whether all that `part` says is in `whole`.
bool is_within(const rna::Json &part, const rna::Json &whole)
{
  return !part.is_object() ? part == whole : std::ranges::all_of(part.object(), [&](const auto &entry) {
    return is_within(entry.second, whole[entry.first]);
  });
}

TEST(EditFile, Version1OpensWholeAndUsesEveryProperty)
{
  const TemporaryFolder folder;
  const Path copy = folder / "cut/everything.hedit";
  write_file(copy, read_file(fixture));
  const Edit edit = io::read_edit(copy);
  EXPECT_EQ(edit.strips.at("Café plate").right_path,
            std::filesystem::canonical(folder.path()) / "plates/café_R.mp4");
  EXPECT_FLOAT_EQ(shift_at(edit, "Opening.001", 15), 0.25f);
  io::write_edit(edit, copy);
  EXPECT_TRUE(is_within(rna::Json::parse(read_file(fixture)), rna::Json::parse(read_file(copy))));

  Edit plain;
  plain.strips.put("Opening.001", {});
  plain.strips.put("Café plate", {});
  std::map<const rna::Property *, bool> differs;
  rna::for_each_value(rna::ref(edit),
                      [&](const std::string &path, const rna::Property &property, const rna::Value &value) {
                        differs[&property] |= value != rna::get(rna::ref(plain), path);
                      });
  for (const auto &[property, is_used] : differs) {
    // What later releases add is not in the fixture.
    EXPECT_TRUE(is_used || !read_file(fixture).contains('"' + property->name + '"')) << property->name;
  }
}

TEST(EditFile, ReadsTheSameAsPeopleSaveIt)
{
  std::string text = "\xef\xbb\xbf";
  for (const char letter : read_file(fixture)) {
    text += letter == '\n' ? "  \r\n\r\n" : std::string(1, letter);
  }
  EXPECT_TRUE(io::parse_edit(text, "/film") == io::parse_edit(read_file(fixture), "/film"));
}

TEST(EditFile, RefusesWhatItCannotKeep)
{
  const TemporaryFolder folder;
  const auto refuses = [&](const std::string &text, const char *cause) {
    write_file(folder / "bad.hedit", text);
    return fails_with([&] { io::read_edit(folder / "bad.hedit"); }, {"bad.hedit", cause});
  };
  EXPECT_TRUE(refuses(R"({"format": "horopter-edit", "version": 2})", "newer"));
  EXPECT_TRUE(refuses(R"({"format": "horopter-shot", "version": 1})", "not an edit"));
  EXPECT_TRUE(refuses(with_heading(R"("strips": {"a": {"lenght": 3}})"), "strips.a.length"));
  EXPECT_TRUE(refuses(with_heading(R"("strips": {"a": {"channel": 17}})"), "1 to 16"));
  EXPECT_TRUE(refuses(with_heading(R"("strips": {"a": {"start": 999999, "length": 3}})"), "1000000"));
  EXPECT_TRUE(refuses(with_heading(R"("animation": {"strips.gone.shift": []})"), "gone"));
  EXPECT_TRUE(
      refuses(with_heading(R"("animation": {"scene.fps": [{"frame": 1, "value": 2}]})"), "keyframes"));
  std::string many;
  for (int index = 0; index < dna::most_strips; index++) {
    many += fmt::format(R"("{}": {{"start": {}, "length": 100}}, )", index, 1 + 100 * index);
  }
  EXPECT_TRUE(refuses(with_heading(R"("strips": {)" + many + R"("more": {}})"), "10000 strips"));
  const Edit full =
      io::parse_edit(with_heading(R"("strips": {)" + many.substr(0, many.size() - 2) + "}"), "/");
  EXPECT_EQ(kernel::runs_of(full).size(), size_t(dna::most_strips));
  EXPECT_EQ(kernel::last_frame(full), dna::largest_frame);
}

void change_at_random(Edit &edit, const Path &folder)
{
  const auto number = [](int least, int most) {
    return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
  };
  const std::array<std::string, 4> names{"a", "a.b", "été 100%", "#\"x\""};
  if (edit.strips.empty() || number(0, 4) == 0) {
    kernel::add_strip(
        edit, names[number(0, 3)],
        {.path = folder / (names[number(0, 3)] + ".hshot"), .start = number(1, 40), .length = number(1, 30)});
    return;
  }
  const std::string name = edit.strips.name(number(0, edit.strips.size() - 1));
  const std::vector<std::function<void()>> changes{
      [&] { kernel::move_strips(edit, {&name, 1}, number(-30, 30), number(-2, 2)); },
      [&] { kernel::trim_strip(edit, name, kernel::StripEnd(number(0, 1)), number(-5, 70)); },
      [&] { kernel::split_strip(edit, name, number(1, 50)); },
      [&] { kernel::duplicate_strip(edit, name); },
      [&] { kernel::remove_strip(edit, name); },
      [&] { kernel::rename_strip(edit, name, names[number(0, 3)]); },
      [&] { kernel::close_gaps(edit); },
      [&] { kernel::set(edit, kernel::strip_path(name, "muted"), number(0, 1) == 1); },
      [&] {
        kernel::set(edit, kernel::strip_path(name, "tweak.convergence_distance"), number(0, 99) / 7.0f);
      },
      [&] {
        kernel::set_at(edit, kernel::strip_path(name, "shift"), number(-9, 9) / 7.0f, float(number(1, 60)));
      },
      [&] {
        kernel::set_key(edit, kernel::strip_path(name, "shift"),
                        {number(1, 180) / 3.0f, number(-9, 9) / 7.0f});
      },
  };
  changes[number(0, int(changes.size()) - 1)]();
}

TEST(EditFile, RandomEditsUndoRedoSaveAndLoad)
{
  const TemporaryFolder folder;
  const Path home = std::filesystem::canonical(folder.path());
  EXPECT_TRUE(rc::check([&] {
    kernel::History<Edit> history;
    std::vector<Edit> states{history.state()};
    for (int step = *rc::gen::resize(100, rc::gen::inRange(1, 25)); step > 0; step--) {
      try {
        history.edit("change", [&](Edit &edit) { change_at_random(edit, home / "shots"); });
        states.push_back(history.state());
      }
      catch (const UsageError &) {
        RC_ASSERT(history.state() == states.back());
      }
    }
    for (size_t index = states.size() - 1; index > 0; index--) {
      history.undo();
      RC_ASSERT(history.state() == states[index - 1]);
    }
    while (history.can_redo()) {
      history.redo();
    }
    const Edit &edit = history.state();
    RC_ASSERT(edit == states.back());
    io::write_edit(edit, home / "cuts/film.hedit");
    RC_ASSERT(io::read_edit(home / "cuts/film.hedit") == edit);

    for (const kernel::Run &run : kernel::runs_of(edit)) {
      for (int frame = run.first; frame <= run.last; frame++) {
        RC_ASSERT(kernel::showing_at(edit, frame).strip == run.strip);
      }
    }
    std::set<std::pair<int, int>> taken;
    for (const auto &[name, strip] : edit.strips) {
      for (int frame = strip.start; frame < strip.end(); frame++) {
        RC_ASSERT(taken.emplace(strip.channel, frame).second);
      }
    }
  }));
}

} // namespace
} // namespace horopter::test
