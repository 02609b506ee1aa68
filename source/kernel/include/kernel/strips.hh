#pragma once

#include "dna/edit.hh"
#include "kernel/properties.hh"

#include <span>

// Changing an edit, with its keyframes kept in step. Wrong names, paths and values throw a UsageError.

namespace horopter::kernel {

/// As in `strips.NAME.shift`.
std::string strip_path(std::string_view strip, std::string_view property);

// These do what their namesakes do for a shot.
const rna::Property &property(const dna::Edit &edit, std::string_view path);
rna::Value get(const dna::Edit &edit, std::string_view path, double frame);
bool is_animated(const dna::Edit &edit, std::string_view path);
void set(dna::Edit &edit, std::string_view path, const rna::Value &value);
void set_at(dna::Edit &edit, std::string_view path, const rna::Value &value, float frame);
void set_key(dna::Edit &edit, std::string_view path, rna::Key key);
void remove_key(dna::Edit &edit, std::string_view path, float frame);
const rna::Curve *keys(const dna::Edit &edit, std::string_view path);
void assign(dna::Edit &edit, const Assignment &assignment);

/// With its keyframes applied.
dna::Strip strip_at(const dna::Edit &edit, const std::string &strip, double frame);

/// Throws unless the strip, and the part of its source that it shows, lie within the limits.
void require_within_limits(const std::string &name, const dna::Strip &strip);

/// Under a free name, which it returns. Like moved strips, it rises to a free channel if its own is taken.
std::string add_strip(dna::Edit &edit, std::string_view wanted_name, const dna::Strip &strip);

/// Together, and no further than the first frame and the channels allow.
void move_strips(dna::Edit &edit, std::span<const std::string> strips, int frames, int channels = 0);

enum class StripEnd { Start, End };

/// Makes `frame` the strip's first or last, or comes as near as its neighbours allow. What is left of the
/// strip stays where it was.
void trim_strip(dna::Edit &edit, const std::string &strip, StripEnd which, int frame);

/// The strip ends before `frame`, and a new one, whose name is returned, carries on.
std::string split_strip(dna::Edit &edit, const std::string &strip, int frame);

std::string duplicate_strip(dna::Edit &edit, const std::string &strip);
void remove_strip(dna::Edit &edit, const std::string &strip);
/// Returns the new name, which is made unique.
std::string rename_strip(dna::Edit &edit, const std::string &strip, const std::string &wanted);
/// Moves strips earlier until no frame is empty.
void close_gaps(dna::Edit &edit);

} // namespace horopter::kernel
