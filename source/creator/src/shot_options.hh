#pragma once

#include "operators/edit.hh"

#include "verb.hh"

// What the verbs that take shots and scenes have in common.

namespace horopter::creator {

inline constexpr const char *shot_inputs_help = "Scene files, and at most one shot that they are added to";

inline constexpr const char *shot_or_edit_help =
    "Scene files, and at most one shot that they are added to; or an edit";

// Options that several verbs word alike.
Option output_option(bool required);
Option to_option();
Option from_option();
Option size_option();
Option warp_option();

/// --set, --clip and --preset, then `more`.
std::vector<Option> shot_options(std::vector<Option> more = {});

/// shot_options(), with -o, --frames, --to, --size and --warp, then `more`.
std::vector<Option> picture_options(std::vector<Option> more = {});

/// --screen, for the verbs that fit or check a budget.
Option screen_option();

/// With --screen, --to, --size and --warp as assignments.
operators::ShotInputs shot_inputs(const Arguments &arguments);

/// Opens shot_inputs(). It shows what it is doing, but leaves the whole bar to the work that follows.
dna::Shot open_shot(const Arguments &arguments, render::Renderer &renderer, const Progress &progress);

/// The same, but a shot whose scene has moved opens without it.
dna::Shot open_shot_as_it_is(const Arguments &arguments, const Progress &progress);

/// Nothing unless the first input is an edit or an edit decision list.
std::optional<operators::OpenEdit> open_edit(const Arguments &arguments, const Progress &progress);

template<typename Number>
std::optional<Number> number_of(const Arguments &arguments, const char *option, double least)
{
  if (!arguments.has(option)) {
    return std::nullopt;
  }
  rna::Property allowed{.name = option, .kind = rna::kind_of<Number>};
  return std::get<Number>(allowed.range(least, dna::largest_frame).parse(arguments.value(option)));
}

/// From --from.
image::DisplayMode layout_of(const Arguments &arguments);

render::Request request_of(const Arguments &arguments);

/// Says where the files are.
void report_files(const std::vector<Path> &files);

} // namespace horopter::creator
