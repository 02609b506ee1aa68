#include "operators/farm.hh"

#include "base/text.hh"

#include <fmt/ranges.h>

#include "shot_options.hh"

namespace horopter::creator {

namespace {

constexpr const char *job_help = "The folder that `farm submit` printed";

const Path &job_of(const Arguments &arguments)
{
  if (arguments.inputs.size() != 1) {
    throw UsageError("give one job's folder");
  }
  return arguments.inputs.front();
}

int submit(const Arguments &arguments, const Progress &progress)
{
  const operators::FarmRequest request{
      request_of(arguments), arguments.value("--job"), number_of<int>(arguments, "--chunk", 1).value_or(1),
      arguments.values("--sbatch"), std::filesystem::read_symlink("/proc/self/exe")};
  render::Renderer renderer;
  print(operators::submit_to_farm(open_shot(arguments, renderer, progress), request).string() + "\n");
  return 0;
}

int status(const Arguments &arguments, const Progress & /*progress*/)
{
  const operators::FarmStatus found = operators::farm_status(job_of(arguments));
  print(fmt::format("{} of {} frames finished\n", found.frames - std::ssize(found.unfinished), found.frames));
  for (const auto &[state, count] : found.tasks) {
    print(fmt::format("{} {} {}\n", count, count == 1 ? "task" : "tasks", lowercase(state)));
  }
  if (!found.movie.empty()) {
    print(fmt::format("{} is {}\n", found.movie, found.is_joined ? "finished" : "not made yet"));
  }
  if (!found.is_done() && found.tasks.empty()) {
    throw Error("the job stopped without {}. Its logs are in {}{}",
                found.unfinished.empty()
                    ? "its movie"
                    : fmt::format("frames {}{}", fmt::join(found.unfinished | std::views::take(20), ","),
                                  found.unfinished.size() > 20 ? " and more" : ""),
                job_of(arguments) / "logs",
                found.is_outdated ? "" : "; submit it again to make only what is missing");
  }
  return 0;
}

int cancel(const Arguments &arguments, const Progress & /*progress*/)
{
  operators::cancel_farm_job(job_of(arguments));
  return 0;
}

int task(const Arguments &arguments, const Progress &progress)
{
  report_files(operators::render_farm_frames(job_of(arguments),
                                             render::parse_frames(arguments.value("--frames")), progress));
  return 0;
}

int join(const Arguments &arguments, const Progress &progress)
{
  report_files(operators::join_farm_frames(job_of(arguments), progress));
  return 0;
}

const std::array registrations{
    Registration({.name = "farm",
                  .summary = "Render frames as a Slurm job array",
                  .example = "horopter farm submit room.hshot --frames 1-240 -o room.mp4"}),
    Registration(
        {.name = "farm submit",
         .summary = "Queue the frames that are not finished, and print the job's folder",
         .example = "horopter farm submit room.hshot -o out/%V/room.####.exr --sbatch=--cpus-per-task=16",
         .inputs = shot_inputs_help,
         .options = picture_options(
             {{"--job", "FOLDER", "For the frozen shot, the scripts and the logs; by default under farm/"},
              {"--chunk", "N", "Frames in each task; 1 by default"},
              {"--sbatch", "OPTION", "An option for sbatch. Repeats", true}}),
         .run = submit}),
    Registration({.name = "farm status",
                  .summary = "Count finished frames and queued tasks; exit 1 if the job stopped short",
                  .example = "horopter farm status farm/room-1f2e3d4c",
                  .inputs = job_help,
                  .run = status}),
    Registration({.name = "farm cancel",
                  .summary = "Stop a job, keeping its finished frames",
                  .example = "horopter farm cancel farm/room-1f2e3d4c",
                  .inputs = job_help,
                  .run = cancel}),
    Registration({.name = "farm task",
                  .summary = "Render some of a job's frames here, as its tasks do",
                  .example = "horopter farm task farm/room-1f2e3d4c --frames 7",
                  .inputs = job_help,
                  .options = {{"--frames", "RANGE", "As in 7, 1-48 or 1,5,10-12"}},
                  .run = task}),
    Registration({.name = "farm join",
                  .summary = "Make a job's movie from its frames, as its last task does",
                  .example = "horopter farm join farm/room-1f2e3d4c",
                  .inputs = job_help,
                  .run = join})};

} // namespace

} // namespace horopter::creator
