#include "operators/farm.hh"

#include "base/files.hh"
#include "base/log.hh"
#include "base/program.hh"
#include "base/signature.hh"
#include "base/text.hh"
#include "image/source.hh"
#include "io/shot_file.hh"
#include "operators/open.hh"
#include "operators/render.hh"
#include "render/resume.hh"
#include "rna/json.hh"

#include <fmt/ranges.h>

namespace horopter::operators {

namespace {

using rna::Json;
namespace fs = std::filesystem;

/// Slurm's default limit on an array.
constexpr size_t most_tasks = 1000;
constexpr const char *movie_frames = "frames/######.exr";

std::string run_slurm(const std::vector<std::string> &command)
{
  const ProgramResult result = run_program(command, "The farm needs Slurm's sbatch, squeue and scancel");
  if (!result.succeeded) {
    throw Error("{} failed: {}", command.front(), trim(result.err));
  }
  return std::string(trim(result.out));
}

/// What Slurm calls all tasks of the job in a folder.
std::string name_option(const Path &folder, const char *option = "--name")
{
  return fmt::format("{}=horopter-{}", option, digest(fs::weakly_canonical(folder).string()));
}

std::map<std::string, int> queued_tasks(const Path &folder)
{
  std::map<std::string, int> tasks;
  std::istringstream states(
      run_slurm({"squeue", "--noheader", "--array", "--format=%T", name_option(folder)}));
  for (std::string state; states >> state;) {
    tasks[state]++;
  }
  return tasks;
}

/// One word to the shell, whatever it holds.
std::string shell_word(std::string_view text)
{
  std::string word = "'";
  for (const char letter : text) {
    word += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  }
  return word + "'";
}

Json read_job(const Path &folder)
{
  if (!fs::exists(folder / "job.json")) {
    throw Error("{} is not the folder of a farm job: it has no job.json", folder);
  }
  try {
    return Json::parse(read_file(folder / "job.json"));
  }
  catch (const Error &error) {
    throw Error("{}: {}", folder / "job.json", error.what());
  }
}

void write_job(const Path &folder, const dna::Shot &shot, const std::vector<render::Target> &targets,
               const Path &movie)
{
  Json job = Json::Object{{"stamp", targets.front().clip.stamp}, {"movie", movie.string()}};
  std::set inputs(std::from_range, targets.front().clip.inputs);
  inputs.insert(targets.front().destination.warp_mesh);
  for (const auto &[name, source] : shot.sources) {
    inputs.insert(source.path);
  }
  inputs.erase(Path());
  for (const Path &input : inputs) {
    job.edit("inputs").push(
        Json::Object{{"path", fs::absolute(input).string()}, {"state", files_signature({input})}});
  }
  std::map<int, Json> outputs;
  for (const render::Target &target : targets) {
    for (const auto &[frame, files] : render::files_of(target)) {
      Json &output = outputs[frame].push(Json::Array());
      for (const Path &file : files) {
        output.push(fs::absolute(file).string());
      }
    }
  }
  for (const auto &[frame, of_frame] : outputs) {
    job.edit("frames").push(Json::Object{{"frame", frame}, {"outputs", of_frame}});
  }
  write_file(folder / "job.json", job.dump() + "\n");
}

/// What to tell the user if an input is not the one submitted.
std::optional<std::string> change_in(const Json &job)
{
  for (const Json &input : job["inputs"].array()) {
    if (files_signature({Path(input["path"].text())}) != input["state"].text()) {
      return fmt::format("{} has changed since the job was submitted, so its tasks render no more frames. "
                         "Submit it again, to render all frames from the new version",
                         input["path"].text());
    }
  }
  return std::nullopt;
}

void require_same_inputs(const Json &job)
{
  if (const std::optional<std::string> change = change_in(job)) {
    throw Error("{}", *change);
  }
}

std::vector<int> unfinished_frames(const Json &job)
{
  std::vector<int> frames;
  for (const Json &entry : job["frames"].array()) {
    const int frame = entry["frame"].integer();
    const auto is_finished = [&](const Json &output) {
      const std::vector<Path> files(std::from_range, output.array() | std::views::transform(&Json::text));
      return image::have_stamp(files, job["stamp"].text(), frame);
    };
    if (!std::ranges::all_of(entry["outputs"].array(), is_finished)) {
      frames.push_back(frame);
    }
  }
  return frames;
}

/// The frames of a movie are kept as plain linear light, unrounded. The join applies what the output asks
/// for.
dna::Shot for_movie_frames(dna::Shot shot)
{
  shot.output = {};
  shot.output.bit_depth = 32;
  shot.render.output_right.clear();
  if (shot.camera() != nullptr) {
    shot.objects.edit(shot.scene.camera).camera.warp_mesh.clear();
  }
  return shot;
}

/// Returns the job's id.
std::string queue_script(const Path &folder, const std::string &name, const std::string &commands,
                         std::vector<std::string> options)
{
  // The script keeps its own log, since Slurm would take a % in the folder's name for a pattern.
  write_file(folder / (name + ".sh"),
             fmt::format("#!/bin/sh\ncd {} || exit\nexec >>\"logs/{}$SLURM_ARRAY_TASK_ID.log\" 2>&1\n{}\n",
                         shell_word(folder.native()), name, commands));
  options.insert(options.begin(), {"sbatch", "--parsable", "--requeue", "--output=/dev/null"});
  options.insert(options.end(), {name_option(folder, "--job-name"), folder / (name + ".sh")});
  const std::string reply = run_slurm(options);
  return reply.substr(0, reply.find(';'));
}

std::string queue_frames(const Path &folder, const std::vector<int> &frames, const FarmRequest &request)
{
  const size_t each =
      std::max<size_t>(std::max(request.frames_per_task, 1), (frames.size() + most_tasks - 1) / most_tasks);
  std::string commands = "case $SLURM_ARRAY_TASK_ID in\n";
  int tasks = 0;
  for (const auto chunk : std::views::chunk(frames, ptrdiff_t(each))) {
    commands += fmt::format("  {}) frames={} ;;\n", tasks++, fmt::join(chunk, ","));
  }
  commands += fmt::format("esac\nexec {} farm task \"$PWD\" --frames=\"$frames\" "
                          "--threads=\"${{SLURM_CPUS_ON_NODE:-0}}\"",
                          shell_word(request.program.native()));
  std::vector<std::string> options = request.sbatch_options;
  options.push_back(fmt::format("--array=0-{}", tasks - 1));
  std::string id = queue_script(folder, "render", commands, options);
  inform("Queued {} frames in {} tasks as Slurm job {}.", frames.size(), tasks, id);
  return id;
}

} // namespace

Path submit_to_farm(const dna::Shot &original, const FarmRequest &request)
{
  dna::Shot shot = original;
  if (!request.frames.output.empty()) {
    shot.render.output_right = render::destination_of(shot, request.frames).output_right;
    shot.render.output = fs::absolute(request.frames.output);
  }
  std::vector<render::Target> targets = render::targets_of(shot, {.frames = request.frames.frames});
  const std::vector<int> frames = targets.front().clip.frames;
  const std::string title = shot.sources.empty() ? "shot" : shot.sources.name(0);
  const Path folder = fs::absolute(
      request.folder.empty() ? Path("farm") / fmt::format("{}-{:.8}", title, targets.front().clip.stamp)
                             : request.folder);
  if (!queued_tasks(folder).empty()) {
    throw Error("the job in {} is still in the queue: cancel it, or name another folder with --job", folder);
  }

  const Path movie = image::is_movie(shot.render.output) ? shot.render.output : Path();
  fs::create_directories(folder / "logs");
  fs::remove(folder / "joined");
  if (!movie.empty()) {
    // Finds out now whether the movie can be written.
    render::files_of(targets.front());
    io::write_shot(shot, folder / "movie.hshot");
    shot = for_movie_frames(shot);
    shot.render.output = folder / movie_frames;
  }
  io::write_shot(shot, folder / "shot.hshot");
  // The stamp must be the one that the nodes find.
  shot = io::read_shot(folder / "shot.hshot").shot;
  targets = render::targets_of(shot, {.frames = frames});
  for (const render::Target &target : targets) {
    if (image::is_movie(target.destination.output)) {
      throw UsageError("a File Output node cannot write a movie on the farm, as it would to {}",
                       target.destination.output);
    }
  }
  write_job(folder, shot, targets, movie);

  std::vector<std::string> join_options = request.sbatch_options;
  if (const std::vector<int> unfinished = unfinished_frames(read_job(folder)); unfinished.empty()) {
    inform("All {} frames are finished already.", frames.size());
  }
  else {
    join_options.insert(
        join_options.end(),
        {"--dependency=afterok:" + queue_frames(folder, unfinished, request), "--kill-on-invalid-dep=yes"});
  }
  if (!movie.empty()) {
    queue_script(folder, "join",
                 fmt::format("exec {} farm join \"$PWD\"", shell_word(request.program.native())),
                 join_options);
  }
  return folder;
}

FarmStatus farm_status(const Path &folder)
{
  const Json job = read_job(folder);
  // The queue comes first, or a task that ends in between would look lost.
  FarmStatus status{.frames = int(job["frames"].array().size()),
                    .tasks = queued_tasks(folder),
                    .movie = job["movie"].text()};
  status.unfinished = unfinished_frames(job);
  status.is_joined = fs::exists(folder / "joined");
  if (const std::optional<std::string> change = change_in(job); change && !status.unfinished.empty()) {
    status.is_outdated = true;
    warn("{}", *change);
  }
  return status;
}

std::vector<Path> render_farm_frames(const Path &folder, const std::vector<int> &frames,
                                     const Progress &progress)
{
  const Json job = read_job(folder);
  require_same_inputs(job);
  render::Renderer renderer;
  const dna::Shot shot = open_shot({.files = {folder / "shot.hshot"}}, renderer, progress.part(0.0, 0.0));
  // A scene may have been saved while it was read.
  require_same_inputs(job);
  return render_shot(shot, {.frames = frames, .resume = true}, renderer, progress);
}

void cancel_farm_job(const Path &folder)
{
  read_job(folder);
  run_slurm({"scancel", name_option(folder)});
}

std::vector<Path> join_farm_frames(const Path &folder, const Progress &progress)
{
  const Json job = read_job(folder);
  if (job["movie"].text().empty()) {
    throw Error("the job in {} has no movie", folder);
  }
  if (const std::vector<int> unfinished = unfinished_frames(job); !unfinished.empty()) {
    require_same_inputs(job);
    throw Error("the job in {} has {} unfinished frames, from {}", folder, unfinished.size(),
                unfinished.front());
  }
  render::Request request;
  for (const Json &entry : job["frames"].array()) {
    request.frames.push_back(entry["frame"].integer());
  }
  const dna::Shot shot = io::read_shot(folder / "movie.hshot", progress.part(0.0, 0.0)).shot;
  const render::Target movie = render::targets_of(shot, request).front();
  const image::Source frames({folder / movie_frames}, {.passes = false});
  const auto read = [&](int frame, const Progress &) -> image::Frame {
    image::Image picture = frames.image(frame);
    picture.format = movie.clip.format;
    return picture;
  };
  std::vector<Path> files = render::write_frames(movie, read, progress);
  write_file(folder / "joined", "");
  return files;
}

} // namespace horopter::operators
