#pragma once

#include "operators/edit.hh"

#include "verb.hh"

// What the verbs that take shots and scenes have in common.

namespace horopter::creator {

inline constexpr const char *shot_inputs_help = "Scene files, and at most one shot that they are added to";

inline constexpr const char *shot_or_edit_help = "Scene files, and at most one shot that they are added to; or an edit";

/// --set and --clip, then `more`.
std::vector<Option> shot_options(std::vector<Option> more = {});

/// shot_options(), with -o, --frames, --to, --size and --warp, then `more`.
std::vector<Option> picture_options(std::vector<Option> more = {});

/// --screen, for the verbs that fit or check a budget.
Option screen_option();

/// With --screen, --to, --size and --warp as assignments.
operators::ShotInputs shot_inputs(const Arguments &arguments);

/// Opens shot_inputs(). It shows what it is doing, but leaves the whole bar to the work that follows.
dna::Shot open_shot(const Arguments &arguments, render::Renderer &renderer, const Progress &progress);

/// Nothing unless the first input is an edit or an edit decision list.
std::optional<operators::OpenEdit> open_edit(const Arguments &arguments, const Progress &progress);

render::Request request_of(const Arguments &arguments);

/// Says where the files are.
void report_files(const std::vector<Path> &files);

} // namespace horopter::creator
