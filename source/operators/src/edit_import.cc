#include "operators/edit.hh"

#include "base/files.hh"
#include "base/log.hh"
#include "base/text.hh"
#include "io/edl.hh"
#include "io/shot_file.hh"

#include <fmt/ranges.h>

namespace horopter::operators {

namespace {

namespace fs = std::filesystem;

constexpr int deepest_folder = 4;
constexpr int most_files_searched = 500'000;

bool is_footage(const Path &path)
{
  return io::is_shot(path) || image::is_picture(path);
}

/// The last name of a path from any system, in lower case, without an extension or a range such as [1-48].
std::string clip_key(std::string name)
{
  name = name.substr(name.find_last_of("/\\") + 1);
  const std::string extension = Path(name).extension();
  const bool has_extension =
      extension.size() <= 6 && extension.find_first_not_of(".0123456789") != std::string::npos;
  name = name.substr(
      0, std::min(name.find_first_of("[#"), name.size() - (has_extension ? extension.size() : 0)));
  return lowercase(name.substr(0, name.find_last_not_of("._- ") + 1));
}

/// The shots, pictures and movies below a folder, by the names that a list may have for them.
class ClipIndex {
public:
  explicit ClipIndex(const Path &folder)
  {
    std::error_code unreadable;
    fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, unreadable);
    if (unreadable) {
      throw Error("cannot read {}: {}", folder, unreadable.message());
    }
    for (int count = 0; entry != end(entry) && count < most_files_searched;
         entry.increment(unreadable), count++) {
      if (entry.depth() >= deepest_folder || entry->path().filename().native().starts_with('.')) {
        entry.disable_recursion_pending();
      }
      if (is_footage(entry->path())) {
        note(entry->path(), entry.depth());
      }
    }
  }

  std::optional<Path> find(const std::string &name) const
  {
    // What looks like an extension may be a part of the name, as in take.v2.
    const std::string whole = clip_key(name + ".mov");
    const auto found = clips_.find(clips_.contains(whole) ? whole : clip_key(name));
    if (found == clips_.end() || name.empty()) {
      return std::nullopt;
    }
    const std::string exact = lowercase(name.substr(name.find_last_of("/\\") + 1));
    const auto is_exact = [&](const Candidate &clip) {
      return lowercase(clip.second.filename().native()) == exact;
    };
    const auto named = std::ranges::find_if(found->second, is_exact);
    return (named != found->second.end() ? named : found->second.begin())->second;
  }

private:
  /// The least rank is the best.
  using Candidate = std::pair<int, Path>;

  void note(const Path &path, int depth)
  {
    std::string stem = path.stem();
    const int rank = (io::is_shot(path) ? 0 : image::is_movie(path) ? 100 : 300) + depth;
    clips_[clip_key(path.filename())].emplace(rank, path);
    // Either eye's file brings in the other's, and a frame stands for its sequence.
    std::string eye;
    if (const std::string ending = lowercase(stem); ending.ends_with("_l") || ending.ends_with("_left")) {
      eye = stem.substr(stem.rfind('_'));
      stem.resize(stem.size() - eye.size());
      clips_[lowercase(stem)].emplace(rank, path);
    }
    const size_t digits = stem.size() - (stem.find_last_not_of("0123456789") + 1);
    if (rank >= 300 && digits >= 3) {
      stem.replace(stem.size() - digits, digits, digits, '#');
      const Path pattern = path.parent_path() / (stem + eye + path.extension().native());
      clips_[clip_key(pattern.filename())].emplace(200 + depth, pattern);
      if (stem.contains("_L.") || stem.contains("_l.")) {
        clips_[lowercase(stem.substr(0, lowercase(stem).rfind("_l.")))].emplace(200 + depth, pattern);
      }
    }
  }

  std::map<std::string, std::set<Candidate>> clips_;
};

/// Timecode says nothing of where a file starts. The usual origins are tried in turn: zero, the file's own
/// frame numbers, a whole hour, and failing those the earliest use of the clip.
int origin_of(const std::vector<const dna::Strip *> &uses, const render::Footage &footage, int hour)
{
  int earliest = std::numeric_limits<int>::max();
  int latest = 0;
  for (const dna::Strip *strip : uses) {
    earliest = std::min(earliest, strip->source_start);
    latest = std::max(latest, strip->source_start + strip->length - 1);
  }
  for (const int origin : {0, footage.first, earliest / hour * hour}) {
    if (earliest >= origin && latest - origin <= footage.last - footage.first) {
      return origin;
    }
  }
  if (footage.is_endless) {
    return footage.first == footage.last ? earliest : earliest / hour * hour;
  }
  warn(
      "the timecodes of {} lie outside it, so its earliest use starts on its first frame: check source_start",
      uses.front()->path);
  return earliest;
}

std::shared_ptr<const render::Footage> try_to_open(const Path &path, render::Media &media,
                                                   const Progress &progress)
{
  try {
    progress.check();
    progress.set_status(fmt::format("Reading {}", path.filename()));
    return media.footage({path}, progress.part(0.0, 0.0));
  }
  catch (const Error &error) {
    warn("{}", error.what());
    return nullptr;
  }
}

} // namespace

dna::Edit import_edl(const Path &path, const EdlOptions &options, render::Media &media,
                     const Progress &progress)
{
  const io::Edl edl = io::read_edl(path);
  const Path folder =
      fs::absolute(options.media_folder.empty() ? fs::absolute(path).parent_path() : options.media_folder)
          .lexically_normal();
  const ClipIndex index(folder);
  std::set<std::string> missing;
  std::map<Path, std::shared_ptr<const render::Footage>> opened;
  std::optional<Path> first_found;
  const auto find = [&](const io::EdlEvent &event) {
    std::error_code ignored;
    const Path given = (folder / event.source_file).lexically_normal();
    const std::optional<Path> found =
        is_footage(given) && fs::is_regular_file(given, ignored)
            ? given
            : index.find(event.source_file).or_else([&] { return index.find(event.clip_name); }).or_else([&] {
                return index.find(event.reel);
              });
    if (!found) {
      const std::string &name = event.clip_name.empty() ? event.reel : event.clip_name;
      missing.insert(name);
      return folder / Path(name).filename();
    }
    if (!opened.contains(*found)) {
      opened[*found] = try_to_open(*found, media, progress);
    }
    first_found = first_found || !opened[*found] ? first_found : found;
    return *found;
  };
  for (const io::EdlEvent &event : edl.events) {
    if (!event.is_black() && !first_found && event.record_in != event.record_out) {
      find(event);
    }
  }

  // The first clip gives the size, as when it is added by hand.
  dna::Edit model;
  if (first_found) {
    add_strip(model, media, {*first_found});
  }
  dna::Edit edit;
  try {
    edit = io::edit_from_edl(edl, options.fps > 0.0f ? options.fps : edl.likely_fps(model.scene.fps), find);
  }
  catch (const Error &error) {
    throw Error("{}: {}", path, error.what());
  }
  edit.render = model.render;
  edit.scene.screen = model.scene.screen;

  const int hour =
      std::max(io::Timecode{.hours = 1, .drops_frames = edl.events.front().source_in.drops_frames}.count(
                   edit.scene.fps),
               1);
  const rna::Collection<dna::Strip> listed = edit.strips;
  std::map<Path, std::vector<const dna::Strip *>> uses;
  for (const auto &[name, strip] : listed) {
    uses[strip.path].push_back(&strip);
  }
  std::map<Path, int> offsets;
  for (const auto &[file, strips] : uses) {
    const std::shared_ptr<const render::Footage> footage = opened[file];
    offsets[file] = footage ? footage->first - origin_of(strips, *footage, hour)
                            : 1 - strips.front()->source_start / hour * hour;
  }
  for (const auto &[name, strip] : listed) {
    edit.strips.edit(name).source_start += offsets[strip.path];
  }
  if (!missing.empty()) {
    warn("{} holds nothing for {}. Each keeps its strip, whose path you can set", folder,
         fmt::join(missing, ", "));
  }
  return edit;
}

} // namespace horopter::operators
