#pragma once

#include "dna/edit.hh"

namespace horopter::io {

inline constexpr int edit_version = 1;

/// By its extension, `.hedit`.
bool is_edit(const Path &path);

/// Opens no other file. An unknown key, a wrong value or a newer version is an error.
dna::Edit read_edit(const Path &path);
/// The same from a file's text, whose paths are relative to `folder`.
dna::Edit parse_edit(std::string_view text, const Path &folder);

/// Atomically, with every value.
void write_edit(const dna::Edit &edit, const Path &path);

} // namespace horopter::io
