#include "io/edl.hh"

#include "base/log.hh"
#include "base/text.hh"
#include "kernel/strips.hh"

#include "document_file.hh"
#include "plain_text.hh"

#include <charconv>

namespace horopter::io {

namespace {

using Words = std::vector<std::string_view>;

Words words_of(std::string_view line)
{
  constexpr std::string_view blanks = " \t";
  Words words;
  for (size_t at = 0; (at = line.find_first_not_of(blanks, at)) != std::string_view::npos;) {
    words.push_back(line.substr(at, line.find_first_of(blanks, at) - at));
    at += words.back().size();
  }
  return words;
}

std::optional<int> whole_number(std::string_view word)
{
  int number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  return error == std::errc() && end == word.end() && number >= 0 ? std::optional(number) : std::nullopt;
}

Timecode parse_timecode(std::string_view word, bool drops_frames)
{
  std::array<int, 4> fields{};
  bool is_good = word.size() == 11;
  for (size_t index = 0; is_good && index < fields.size(); index++) {
    fields[index] = whole_number(word.substr(3 * index, 2)).value_or(-1);
    is_good = fields[index] >= 0 && (index == 3 || std::string_view(":;.,").contains(word[3 * index + 2]));
  }
  if (!is_good || fields[0] > 23 || fields[1] > 59 || fields[2] > 59 || fields[3] > 59) {
    throw Error("'{:.40}' is not a timecode such as 01:00:10:23", word);
  }
  return {fields[0], fields[1], fields[2], fields[3],
          drops_frames || word.contains(';') || word.contains(',')};
}

/// What follows `label`, which is in lower case, at the start of a line.
std::optional<std::string_view> after(std::string_view line, std::string_view label)
{
  return lowercase(line.substr(0, label.size())) == label ? std::optional(trim(line.substr(label.size())))
                                                          : std::nullopt;
}

class Parser {
public:
  void read(std::string_view line, int number)
  {
    if (line.starts_with('*')) {
      read_note(trim(line.substr(1)));
    }
    else if (!line.empty() && line.front() >= '0' && line.front() <= '9') {
      read_event(words_of(line), number);
    }
    else {
      read_note(line);
    }
  }

  Edl finish()
  {
    if (edl_.events.empty()) {
      throw Error(
          "it has no picture events, such as: 001 REEL V C 00:00:00:00 00:00:02:00 01:00:00:00 01:00:02:00");
    }
    for (const auto &[what, count] : omissions_) {
      warn("{} ({} in the list)", what, count);
    }
    return std::move(edl_);
  }

private:
  void read_note(std::string_view line)
  {
    if (const auto mode = after(line, "fcm:")) {
      drops_frames_ = lowercase(*mode).starts_with("drop");
    }
    if (group_.empty()) {
      return;
    }
    // A transition has two lines: the shot that it comes from, and the one that it goes to.
    EdlEvent &from = edl_.events[group_.front()];
    EdlEvent &to = edl_.events[group_.back()];
    if (const auto from_name = after(line, "from clip name:")) {
      // A second one is of the event's sound.
      std::string &name = (from.is_black() ? to : from).clip_name;
      name = name.empty() ? *from_name : name;
      named_last_ = &from == &to || !from.is_black() ? group_.front() : group_.back();
    }
    else if (const auto to_name = after(line, "to clip name:")) {
      to.clip_name = *to_name;
      named_last_ = group_.back();
    }
    else if (const auto file =
                 after(line, "source file:").or_else([&] { return after(line, "from clip:"); })) {
      EdlEvent &named = edl_.events[named_last_];
      (named.source_file.empty() ? named : to).source_file = *file;
    }
    else if (after(line, "m2 ")) {
      omissions_["changes of speed are left out, so those strips play at their own"]++;
    }
  }

  void read_event(Words words, int line)
  {
    const std::optional<int> number = whole_number(words.front());
    if (words.size() < 8 || !number) {
      throw Error("an event has a number, a reel, a track, a transition and four timecodes");
    }
    EdlEvent event{.line = line, .number = *number};
    // From the end, since some programs write reels with spaces.
    const auto take = [&] {
      const std::string_view word = words.size() > 2 ? words.back() : "";
      words.resize(std::max<size_t>(words.size() - 1, 2));
      return word;
    };
    for (Timecode *code : {&event.record_out, &event.record_in, &event.source_out, &event.source_in}) {
      *code = parse_timecode(take(), drops_frames_);
    }
    const int length = whole_number(words.back()) ? whole_number(take()).value_or(0) : 0;
    std::string kind = lowercase(take());
    if (kind == "(f)") {
      kind = lowercase(take());
    }
    if (lowercase(words.back()) == "k" && words.size() > 3) {
      kind = lowercase(take()) + kind;
    }
    const std::string track = lowercase(take());
    for (const std::string_view word : words | std::views::drop(1)) {
      event.reel += fmt::format("{}{}", event.reel.empty() ? "" : " ", word);
    }

    if (std::exchange(last_number_, *number) != *number) {
      group_.clear();
    }
    const bool has_picture = track.contains('v') || track == "b";
    if (!has_picture && !track.starts_with('a') && track != "none") {
      throw Error("'{:.40}' is not a track such as V, A, B or AA/V", track);
    }
    if (!has_picture || kind == "k" || kind == "ko") {
      omissions_[has_picture ? "keys are left out, and only their backgrounds kept"
                             : "events with only sound are left out"]++;
      return;
    }
    event.transition = transition_of(kind, length);
    // A list has up to two lines for each strip.
    if (edl_.events.size() >= 2 * size_t(dna::most_strips)) {
      throw Error("there are more events than the {} strips that an edit holds", dna::most_strips);
    }
    group_.push_back(edl_.events.size());
    named_last_ = group_.front();
    edl_.events.push_back(std::move(event));
  }

  dna::Transition transition_of(const std::string &kind, int length)
  {
    const std::optional<int> wipe = kind.starts_with('w') ? whole_number(kind.substr(1)) : std::nullopt;
    if (kind != "c" && kind != "kb" && kind != "d" && !wipe) {
      throw Error("'{:.40}' is not a transition: C, D, W001 and K are", kind);
    }
    if (length == 0 || (kind != "d" && !wipe)) {
      return {};
    }
    // Code 1 travels to the right, and 501 or 1001 is its reverse. No other shape of edge has one depth.
    if (wipe && *wipe % 500 != 1) {
      omissions_["wipes of other shapes are made upright"]++;
    }
    return {.type = wipe ? dna::TransitionType::Wipe : dna::TransitionType::Dissolve,
            .length = std::min(length, dna::largest_frame),
            .direction = wipe > 500 ? dna::WipeDirection::Left : dna::WipeDirection::Right};
  }

  Edl edl_;
  bool drops_frames_ = false;
  int last_number_ = -1;
  /// The picture lines of the latest event, and the one that a comment named last.
  std::vector<size_t> group_;
  size_t named_last_ = 0;
  std::map<std::string, int> omissions_;
};

/// From one timecode to another, which may be past midnight.
int frames_between(const Timecode &from, const Timecode &to, double fps)
{
  const int day = Timecode{.hours = 24, .drops_frames = from.drops_frames}.count(fps);
  const int frames = to.count(fps) - from.count(fps);
  return frames < -day / 2 ? frames + day : frames;
}

/// Whether an event of no length only repeats where the one before it ended.
bool carries_on(const EdlEvent &before, const EdlEvent &event)
{
  return before.reel == event.reel && before.record_out == event.record_in &&
         (event.is_black() || before.source_out == event.source_in);
}

} // namespace

int Timecode::count(double fps) const
{
  const auto nominal = int(std::lround(fps));
  const int all_minutes = 60 * hours + minutes;
  // Two labels in thirty are skipped each minute, but for every tenth.
  const int skipped = drops_frames && nominal % 30 == 0 ? nominal / 15 * (all_minutes - all_minutes / 10) : 0;
  return (60 * all_minutes + seconds) * nominal + frames - skipped;
}

bool EdlEvent::is_black() const
{
  return std::ranges::contains(std::array<std::string_view, 3>{"bl", "blk", "black"}, lowercase(reel));
}

float Edl::likely_fps(float at_least) const
{
  int needed = 0;
  bool drops = false;
  for (const EdlEvent &event : events) {
    needed = std::max({needed, event.record_in.frames + 1, event.record_out.frames + 1});
    drops = drops || event.record_in.drops_frames;
  }
  if (drops) {
    return (needed > 30 || at_least > 50.0f ? 60000.0f : 30000.0f) / 1001.0f;
  }
  for (const float rate : {at_least, 24.0f, 25.0f, 30.0f, 48.0f, 50.0f}) {
    if (std::lround(rate) >= needed) {
      return rate;
    }
  }
  return 60.0f;
}

bool is_edl(const Path &path)
{
  return lowercase_extension(path) == ".edl";
}

Edl parse_edl(std::string_view text)
{
  std::string plain;
  append_plainly(plain, without_byte_order_mark(text));
  // Lists from old systems end in Ctrl-Z.
  text = std::string_view(plain).substr(0, plain.find('\x1a'));
  Parser parser;
  for (int number = 1; !text.empty(); number++) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    try {
      parser.read(trim(line), number);
    }
    catch (const Error &error) {
      throw Error("line {}: {}", number, error.what());
    }
  }
  return parser.finish();
}

Edl read_edl(const Path &path)
{
  Edl edl;
  read_document(path, [&](std::string_view text) { edl = parse_edl(text); }, 16);
  return edl;
}

dna::Edit edit_from_edl(const Edl &edl, float fps, const std::function<Path(const EdlEvent &)> &find)
{
  dna::Edit edit;
  kernel::set(edit, "scene.fps", fps);
  const auto place_of = [&](const EdlEvent &event) {
    return frames_between(edl.events.front().record_in, event.record_in, fps);
  };
  const int origin = edl.events.empty() ? 0 : std::ranges::min(std::views::transform(edl.events, place_of));
  for (size_t index = 0; index < edl.events.size(); index++) {
    const EdlEvent &event = edl.events[index];
    dna::Strip strip{.start = place_of(event) - origin + 1,
                     .length = frames_between(event.record_in, event.record_out, fps),
                     .source_start = event.source_in.count(fps),
                     .transition = event.transition};
    // A transition out of something that did not show before needs a strip of that beneath it.
    if (strip.length == 0 && index + 1 < edl.events.size()) {
      const dna::Transition &next = edl.events[index + 1].transition;
      const bool is_there = index == 0 ? event.is_black() : carries_on(edl.events[index - 1], event);
      strip.length = is_there || next.type == dna::TransitionType::Cut ? 0 : next.length;
    }
    try {
      if (strip.length < 0) {
        throw Error("the event ends before it starts");
      }
      if (std::max(event.record_in.frames, event.record_out.frames) >= std::lround(fps)) {
        throw Error("its timecodes count more frames than the {:g} in a second", fps);
      }
      if (strip.length > 0) {
        strip.path = event.is_black() ? Path() : find(event);
        const std::string name = event.clip_name.empty() ? event.reel : Path(event.clip_name).stem().string();
        kernel::add_strip(edit, event.is_black() ? "Black" : name, strip);
      }
    }
    catch (const Error &error) {
      throw Error("line {}: {}", event.line, error.what());
    }
  }
  return edit;
}

} // namespace horopter::io
