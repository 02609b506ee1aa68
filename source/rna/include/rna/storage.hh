#pragma once

#include "rna/collection.hh"
#include "rna/json.hh"

#include <functional>

// Structs to and from JSON. Files are stored relative to `folder`, and are absolute in memory.

namespace horopter::rna {

Json to_json(const Value &value);
/// Checked against the property.
Value from_json(const Property &property, const Json &json);

/// Every property that exists.
Json to_json(ConstRef value, const Path &folder);

/// Only the properties that differ from `baseline`, which has the same type.
Json differences(ConstRef value, ConstRef baseline, const Path &folder);

struct Reading {
  Path folder;
  /// Told the path of each value that is read.
  std::function<void(const std::string &)> on_value;
};

/// What is left out keeps its value, and an item that is null is removed. An unknown key or a wrong value
/// throws an Error that gives its path, which starts with `path`.
void read_json(Ref value, const Json &json, const Reading &reading, const std::string &path = {});

} // namespace horopter::rna
