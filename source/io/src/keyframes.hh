#pragma once

#include "dna/edit.hh"
#include "io/scene_file.hh"
#include "rna/json.hh"

namespace horopter::io {

/// The curves that differ from the imported ones, by path; one that was removed is an empty list.
rna::Json keyframes_json(const dna::Shot &shot);
rna::Json keyframes_json(const dna::Edit &edit);

void read_keyframes(dna::Shot &shot, const rna::Json &json, Given &given);
void read_keyframes(dna::Edit &edit, const rna::Json &json);

} // namespace horopter::io
