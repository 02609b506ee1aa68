#pragma once

#include "io/scene_file.hh"
#include "rna/json.hh"

namespace horopter::io {

rna::Json curve_json(const rna::Curve &curve);
rna::Curve read_curve(const rna::Property &property, const rna::Json &keys);

/// The curves that differ from the imported ones, by path; one that was removed is an empty list.
rna::Json keyframes_json(const dna::Shot &shot);

void read_keyframes(dna::Shot &shot, const rna::Json &json, Given &given);

} // namespace horopter::io
