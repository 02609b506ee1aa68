#pragma once

#include "base/error.hh"
#include "base/math.hh"

#include <map>
#include <string>
#include <variant>
#include <vector>

namespace horopter::rna {

/// The control points of a curve.
using Points = std::vector<float2>;

/// What a property holds. An enum is the name of its item, and a file is its path.
using Value = std::variant<bool, int, float, int2, float2, float3, float4, Points, std::string>;

/// Texts by name, such as the inputs of a node.
using Links = std::map<std::string, std::string, std::less<>>;

/// Other values for some properties of a struct, by name.
using Overrides = std::map<std::string, Value, std::less<>>;

/// The numbers in a value, in order. A text has none.
std::vector<double> numbers(const Value &value);

/// A value of the same alternative as `like`, rounded if that holds integers. The count must fit.
Value with_numbers(const Value &like, const std::vector<double> &numbers);

/// As `--set` takes it: `true`, `0.065`, `1,2,3`. Numbers read back exactly.
std::string to_text(const Value &value);

} // namespace horopter::rna
