#pragma once

#include "rna/type.hh"

#include <optional>

namespace horopter::rna {

/// Throws a UsageError that says what the property takes instead.
[[noreturn]] void refuse(const Property &property, std::string_view given);

/// Nothing if their count or range is wrong for the property.
std::optional<Value> from_numbers(const Property &property, const std::vector<double> &all);

/// A message that offers the nearest name. `parent` is the struct's path.
std::string unknown_member(ConstRef value, std::string_view parent, std::string_view name);

/// Joins with a dot, unless `parent` is empty.
std::string child_path(std::string_view parent, std::string_view name);

} // namespace horopter::rna
