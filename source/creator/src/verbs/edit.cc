#include "base/log.hh"
#include "operators/edit_depth.hh"

#include "shot_options.hh"

namespace horopter::creator {

namespace {

using operators::OpenEdit;
using Change = std::function<void(OpenEdit &, const Arguments &, const Progress &)>;

/// The inputs after the edit.
std::vector<std::string> named_strips(const dna::Edit &edit, const Arguments &arguments)
{
  if (arguments.inputs.size() < 2) {
    throw UsageError("name a strip after the edit; `horopter info {}` lists them", arguments.inputs.front());
  }
  std::vector<std::string> names(arguments.inputs.begin() + 1, arguments.inputs.end());
  for (const std::string &name : names) {
    edit.strips.require(name);
  }
  return names;
}

void each_strip(OpenEdit &open, const Arguments &arguments,
                const std::function<void(const std::string &)> &change)
{
  std::ranges::for_each(named_strips(open.edit, arguments), change);
}

void add(OpenEdit &open, const Arguments &arguments, const Progress &progress)
{
  std::vector<Path> files(arguments.inputs.begin() + 1, arguments.inputs.end());
  if (arguments.has("--black")) {
    files.emplace_back();
  }
  if (files.empty() || (arguments.has("--right") && files.size() > 1)) {
    throw UsageError("{}", files.empty() ? "name a shot, pictures or a movie after the edit"
                                         : "--right goes with one file, the left eye's");
  }
  operators::AddOptions options{number_of<int>(arguments, "--at", 1), request_of(arguments).frames,
                                arguments.value("--name")};
  for (const Path &file : files) {
    dna::Strip strip{.path = file,
                     .right_path = arguments.value("--right"),
                     .channel = number_of<int>(arguments, "--channel", 1).value_or(1),
                     .flat = arguments.has("--flat")};
    strip.input.layout = layout_of(arguments);
    const std::string name = operators::add_strip(open.edit, *open.media, strip, options, progress);
    options.start = open.edit.strips.at(name).end();
    inform("Added '{}' on frames {} to {}", name, open.edit.strips.at(name).start, *options.start - 1);
  }
}

void move(OpenEdit &open, const Arguments &arguments, const Progress & /*progress*/)
{
  const std::vector<std::string> names = named_strips(open.edit, arguments);
  const dna::Strip &first = open.edit.strips.at(names.front());
  kernel::move_strips(open.edit, names,
                      number_of<int>(arguments, "--at", 1).value_or(first.start) - first.start +
                          number_of<int>(arguments, "--by", -dna::largest_frame).value_or(0),
                      number_of<int>(arguments, "--channel", 1).value_or(first.channel) - first.channel);
}

void trim(OpenEdit &open, const Arguments &arguments, const Progress &progress)
{
  each_strip(open, arguments, [&](const std::string &name) {
    const dna::Strip strip = open.edit.strips.at(name);
    const auto footage = strip.path.empty() ? nullptr : open.media->footage(strip, progress);
    for (const auto &[option, which] :
         {std::pair("--start", kernel::StripEnd::Start), std::pair("--end", kernel::StripEnd::End)}) {
      if (const std::optional<int> frame = number_of<int>(arguments, option, 1)) {
        operators::trim_strip(open.edit, footage.get(), name, which, *frame);
      }
    }
    inform("'{}' runs from frame {} to {}", name, open.edit.strips.at(name).start,
           open.edit.strips.at(name).end() - 1);
  });
}

void split(OpenEdit &open, const Arguments &arguments, const Progress & /*progress*/)
{
  each_strip(open, arguments, [&](const std::string &name) {
    inform("The rest of '{}' is '{}'", name,
           kernel::split_strip(open.edit, name, *number_of<int>(arguments, "--at", 1)));
  });
}

void duplicate(OpenEdit &open, const Arguments &arguments, const Progress & /*progress*/)
{
  each_strip(open, arguments, [&](const std::string &name) {
    inform("The copy of '{}' is '{}'", name, kernel::duplicate_strip(open.edit, name));
  });
}

void remove(OpenEdit &open, const Arguments &arguments, const Progress & /*progress*/)
{
  each_strip(open, arguments, [&](const std::string &name) { kernel::remove_strip(open.edit, name); });
}

void rename(OpenEdit &open, const Arguments &arguments, const Progress & /*progress*/)
{
  each_strip(open, arguments, [&](const std::string &name) {
    inform("'{}' is now '{}'", name, kernel::rename_strip(open.edit, name, arguments.value("--name")));
  });
}

void transition(OpenEdit &open, const Arguments &arguments, const Progress & /*progress*/)
{
  each_strip(open, arguments, [&](const std::string &name) {
    for (const char *property : {"type", "length", "direction"}) {
      if (const std::string option = fmt::format("--{}", property); arguments.has(option)) {
        kernel::assign(open.edit, {.path = kernel::strip_path(name, fmt::format("transition.{}", property)),
                                   .value = arguments.value(option)});
      }
    }
  });
}

void ease(OpenEdit &open, const Arguments &arguments, const Progress &progress)
{
  print(operators::ease_cuts(
      open.edit, open.media,
      {number_of<int>(arguments, "--at", 1), number_of<int>(arguments, "--length", 1).value_or(0)},
      progress));
}

void tweak(OpenEdit &open, const Arguments &arguments, const Progress &progress)
{
  const dna::RigDistances wanted{number_of<float>(arguments, "--interocular", 1e-6).value_or(0.0f),
                                 number_of<float>(arguments, "--convergence", 1e-4).value_or(0.0f)};
  each_strip(open, arguments, [&](const std::string &name) {
    if (arguments.has("--clear")) {
      open.edit.strips.edit(name).tweak = {};
    }
    const auto footage = open.media->footage(open.edit.strips.at(name), progress);
    const int frame = number_of<int>(arguments, "--at", 1).value_or(open.edit.strips.at(name).start);
    operators::tweak_strip(open.edit, *footage, name, wanted, frame);
    const dna::RigDistances now = operators::strip_rig(open.edit.strips.at(name), *footage, frame);
    inform("'{}' has an interocular distance of {:.4g} m and converges at {:.4g} m", name,
           now.interocular_distance, now.convergence_distance);
  });
}

void save_tweak(OpenEdit &open, const Arguments &arguments, const Progress &progress)
{
  using enum operators::OnConflict;
  const dna::Edit before = open.edit;
  each_strip(open, arguments, [&](const std::string &name) {
    if (open.edit.strips.at(name).tweak.is_empty() && !before.strips.at(name).tweak.is_empty()) {
      return; // It went with its twin's.
    }
    try {
      operators::save_tweak(open.edit, *open.media, name,
                            arguments.has("--combine")     ? Combine
                            : arguments.has("--overwrite") ? Overwrite
                                                           : Refuse,
                            progress);
    }
    catch (const operators::TweakConflict &conflict) {
      throw Error("{}. Give --combine to apply both changes, or --overwrite", conflict.what());
    }
    inform("Wrote {}", open.edit.strips.at(name).path);
  });
}

int import_list(const Arguments &arguments, const Progress &progress)
{
  const Path output = arguments.value("--output");
  operators::require_edit_path(output);
  if (arguments.inputs.size() != 1) {
    throw UsageError("give one list");
  }
  const operators::EdlOptions options{arguments.value("--media"),
                                      number_of<float>(arguments, "--fps", 1).value_or(0.0f)};
  operators::save_edit(
      operators::import_edl(arguments.inputs.front(), options, *operators::make_media(), progress), output);
  report_files({output});
  return 0;
}

/// What follows the edit on the command line.
enum class Then { Nothing, Strips, Files };

/// A verb that changes an edit in place. --set comes first, and so cannot name a strip that is yet to be
/// made.
Registration changing(Verb verb, const Change &change, Then then = Then::Strips)
{
  verb.inputs = then == Then::Nothing ? "An edit"
                : then == Then::Strips
                    ? "An edit, then the names of strips"
                    : "An edit, which is made if need be; then shots, stereo pictures, patterns or movies";
  verb.options.push_back(
      {"--set", "PATH=VALUE",
       "Sets a property first, as in strips.NAME.shift=0.5; PATH@FRAME=VALUE sets a keyframe. Repeats",
       true});
  verb.options.push_back(
      {"-o,--output", "EDIT", "Writes the changed edit here, and leaves the first as it is"});
  verb.run = [change, then](const Arguments &arguments, const Progress &progress) {
    const Path &file = arguments.inputs.front();
    const Path output = arguments.has("--output") ? Path(arguments.value("--output")) : file;
    operators::require_edit_path(file);
    operators::require_edit_path(output);
    if (then == Then::Nothing && arguments.inputs.size() > 1) {
      throw UsageError("give only the edit, and not {}", arguments.inputs[1]);
    }
    const bool is_new = then == Then::Files && !std::filesystem::exists(file);
    OpenEdit open = operators::open_edit({std::vector(is_new ? 0 : 1, file), arguments.values("--set")}, true,
                                         progress.part(0.0, 0.0));
    change(open, arguments, progress);
    operators::save_edit(open.edit, output);
    report_files({output});
    return 0;
  };
  return Registration(std::move(verb));
}

const std::array registrations{
    Registration({.name = "edit",
                  .summary = "Cut shots and pictures together, and manage depth across the cuts",
                  .example = "horopter edit add film.hedit garden.hshot hall.hshot plate.mp4"}),
    changing({.name = "edit add",
              .summary = "Add strips, by default one after another at the end",
              .example = "horopter edit add film.hedit garden.hshot --frames 10-60",
              .options = {{"--at", "FRAME", "Where in the edit the first one starts"},
                          {"--channel", "N", "Higher channels hide lower ones"},
                          {"--frames", "RANGE", "The part of the shot or pictures to use, as in 10-60"},
                          {"--name", "NAME", "By default the file's"},
                          {"--right", "FILE", "The right eye's pictures, if they have a name of their own"},
                          from_option(),
                          {"--flat", "", "Lets a mono picture, such as a title, go to both eyes"},
                          {"--black", "", "Adds a black strip, to fade to"}}},
             add, Then::Files),
    changing({.name = "edit move",
              .summary = "Move strips with their keyframes",
              .example = "horopter edit move film.hedit hall --at 49 --channel 2",
              .options = {{"--at", "FRAME", "Where the first one is to start"},
                          {"--by", "FRAMES", "Or how much later"},
                          {"--channel", "N", "The channel that the first one goes to"}}},
             move),
    changing(
        {.name = "edit trim",
         .summary = "Move a strip's ends, as far as its footage and its neighbours allow",
         .example = "horopter edit trim film.hedit garden --end 48",
         .options = {{"--start", "FRAME", "Its first frame in the edit"}, {"--end", "FRAME", "Its last"}}},
        trim),
    changing({.name = "edit split",
              .summary = "Cut strips in two",
              .example = "horopter edit split film.hedit garden --at 25",
              .options = {{"--at", "FRAME", "The first frame of the second part", false, true}}},
             split),
    changing({.name = "edit duplicate",
              .summary = "Copy strips into a free channel",
              .example = "horopter edit duplicate film.hedit garden"},
             duplicate),
    changing({.name = "edit remove",
              .summary = "Take strips out",
              .example = "horopter edit remove film.hedit hall"},
             remove),
    changing({.name = "edit rename",
              .summary = "Give a strip another name",
              .example = "horopter edit rename film.hedit garden --name opening",
              .options = {{"--name", "NAME", "The new name", false, true}}},
             rename),
    changing(
        {.name = "edit close-gaps",
         .summary = "Move strips earlier until no frame is empty",
         .example = "horopter edit close-gaps film.hedit"},
        [](OpenEdit &open, const Arguments &, const Progress &) { kernel::close_gaps(open.edit); },
        Then::Nothing),
    changing(
        {.name = "edit set",
         .summary = "Set properties and keyframes",
         .example =
             "horopter edit set film.hedit --set strips.hall.shift@49=0 --set strips.hall.shift@72=0.5"},
        [](OpenEdit &, const Arguments &, const Progress &) {}, Then::Nothing),
    changing(
        {.name = "edit transition",
         .summary = "Bring strips in with a dissolve that matches depth, or a wipe in front of both shots",
         .example = "horopter edit transition film.hedit hall --type dissolve --length 24",
         .options = {{"--type", "TYPE", "cut, dissolve or wipe", false, true},
                     {"--length", "FRAMES", "12 unless it was set before"},
                     {"--direction", "WAY", "A wipe's: right or left"}}},
        transition),
    changing({.name = "edit ease",
              .summary = "Ease depth across cuts, so that the subjects meet",
              .example = "horopter edit ease film.hedit --at 49",
              .options = {{"--at", "FRAME", "The cut; by default each one that jumps too far"},
                          {"--length", "FRAMES", "On each side of it; half a second by default"}}},
             ease, Then::Nothing),
    changing(
        {.name = "edit tweak",
         .summary = "Give a shot another rig, in one strip only",
         .example = "horopter edit tweak film.hedit garden --interocular 0.05 --convergence 4",
         .options = {{"--interocular", "METRES", "The distance between the eyes"},
                     {"--convergence", "METRES", "The distance of the screen plane"},
                     {"--at", "FRAME", "Where an animated rig is to have them; by default the strip's start"},
                     {"--clear", "", "Goes back to the shot's own rig"}}},
        tweak),
    changing(
        {.name = "edit save-tweak",
         .summary = "Merge a strip's tweak into its shot's own file",
         .example = "horopter edit save-tweak film.hedit garden",
         .options = {{"--combine", "", "If the same distance has changed there too, applies both changes"},
                     {"--overwrite", "", "Or lets the tweak win"}}},
        save_tweak),
    Registration(
        {.name = "edit import",
         .summary = "Make an edit from a CMX 3600 edit decision list",
         .example = "horopter edit import reel1.edl --media shots -o reel1.hedit",
         .inputs = "An .edl file",
         .options = {{"-o,--output", "EDIT", "The .hedit file", false, true},
                     {"--media", "FOLDER", "Where to look for the clips; by default beside the list"},
                     {"--fps", "RATE", "The list's frame rate; by default from its timecodes and clips"}},
         .run = import_list})};

} // namespace

} // namespace horopter::creator
