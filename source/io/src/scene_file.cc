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

} // namespace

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

std::optional<int> chosen_clip(const dna::Source &source)
{
  if (source.clips.empty()) {
    return std::nullopt;
  }
  const auto found =
      source.clip.empty() ? source.clips.begin() : std::ranges::find(source.clips, source.clip);
  if (found == source.clips.end()) {
    throw Error("there is no clip '{}', only {}", source.clip, fmt::join(source.clips, ", "));
  }
  return int(found - source.clips.begin());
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
    throw message.contains(file.source.path.native()) ? Error("{}", message) : Error("{}: {}", path, message);
  }
  progress.set(1.0);
  return file;
}

} // namespace horopter::io
