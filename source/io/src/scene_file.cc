#include "io/scene_file.hh"

#include "base/files.hh"
#include "base/parallel.hh"

#include <fmt/ranges.h>

#include "importers.hh"

namespace horopter::io {

namespace {

using Importer = void (*)(SceneFile &, const Progress &);

const std::map<std::string, Importer> importers{
    {".gltf", read_gltf},          {".glb", read_gltf},          {".fbx", read_with_assimp},
    {".obj", read_with_assimp},    {".ply", read_with_assimp},   {".stl", read_with_assimp},
    {".blend", read_with_blender}, {".usd", read_with_blender},  {".usda", read_with_blender},
    {".usdc", read_with_blender},  {".usdz", read_with_blender}, {".abc", read_with_blender},
    {".vdb", read_volume},
};

using Date = std::filesystem::file_time_type;

/// With overflow, and with a date of its own for a file that is missing.
Date plus_dates(Date date, std::span<const Path> files)
{
  auto sum = uint64_t(date.time_since_epoch().count());
  for (const Path &file : files) {
    std::error_code missing;
    const Date modified = std::filesystem::last_write_time(file, missing);
    sum += missing ? 1 : uint64_t(modified.time_since_epoch().count());
  }
  return Date(Date::duration(int64_t(sum)));
}

} // namespace

std::optional<Date> dates_of(const dna::Source &source)
{
  std::error_code missing;
  const Date own = std::filesystem::last_write_time(source.path, missing);
  // A sequence of volumes has a pattern for its path.
  const bool is_gone = missing && lowercase_extension(source.path) != ".vdb";
  return is_gone ? std::nullopt : std::optional(plus_dates(own, source.files));
}

uint64_t stamp_of_sources(const dna::Shot &shot)
{
  std::string text;
  for (const auto &[name, source] : shot.sources) {
    text += fmt::format("{} {} {} ", source.path, source.clip,
                        dates_of(source).value_or(Date()).time_since_epoch().count());
  }
  return std::hash<std::string>()(text);
}

bool is_scene(const Path &path)
{
  return importers.contains(lowercase_extension(path));
}

std::vector<std::string> scene_extensions()
{
  return std::views::keys(importers) | std::ranges::to<std::vector>();
}

void run_jobs(const std::vector<std::function<void()>> &jobs, const Progress &progress)
{
  std::atomic<size_t> next = 0;
  parallel_for(thread_count(), [&](int) {
    for (size_t job = next++; job < jobs.size(); job = next++) {
      progress.check();
      jobs[job]();
      progress.set(double(job) / double(jobs.size()));
    }
  });
}

std::vector<int> clips_to_play(const dna::Source &source, const std::vector<std::set<std::string>> &moved_by)
{
  if (!source.clip.empty() && !source.clips.empty()) {
    const auto found = std::ranges::find(source.clips, source.clip);
    if (found == source.clips.end()) {
      throw Error("there is no clip '{}', only {}", source.clip, fmt::join(source.clips, ", "));
    }
    return {int(found - source.clips.begin())};
  }
  std::vector<int> played;
  std::set<std::string> moved;
  for (const auto &[clip, names] : std::views::enumerate(moved_by)) {
    if (std::ranges::none_of(names, [&](const std::string &name) { return moved.contains(name); })) {
      played.push_back(int(clip));
      moved.insert_range(names);
    }
  }
  return played;
}

SceneFile read_scene(const Path &path, const std::string &clip, const Progress &progress)
{
  if (!is_scene(path)) {
    throw Error("{} is not a scene or a shot: those end in .hshot, {}", path,
                fmt::join(scene_extensions(), ", "));
  }
  SceneFile file;
  std::error_code is_pattern;
  file.source.path = file.source.path_read = std::filesystem::absolute(path).lexically_normal();
  file.source.clip = file.source.clip_read = clip;
  file.source.modified = std::filesystem::last_write_time(path, is_pattern);
  try {
    importers.at(lowercase_extension(path))(file, progress);
  }
  catch (const Error &error) {
    const std::string_view message = error.what();
    throw message.contains(file.source.path.native() + ": ") ? Error("{}", message)
                                                             : Error("{}: {}", path, message);
  }
  file.source.modified = plus_dates(file.source.modified, file.source.files);
  progress.set(1.0);
  return file;
}

} // namespace horopter::io
