#pragma once

#include "rna/collection.hh"

#include <cstdint>
#include <functional>

// A path is names joined by dots, as in `materials.Fog.volume.density`. The name of an item may hold dots
// itself. A wrong path throws a UsageError with the nearest name, and a wrong value one with what is allowed.

namespace horopter::rna {

const Property &property(ConstRef root, std::string_view path);
bool has_path(ConstRef root, std::string_view path);

Value get(ConstRef root, std::string_view path);
void set(Ref root, std::string_view path, const Value &value);

/// The struct at a path: a Struct property, an item of a collection, or with an empty path the root.
ConstRef struct_at(ConstRef root, std::string_view path);

/// A property that exists, with the struct that holds it.
struct Member {
  const Property &property;
  const void *owner;
};

/// Of one struct, with those of its Variant after that Variant. What a panel shows.
std::vector<Member> members(ConstRef value);

/// The struct that a Variant of `value` holds; its type is null if there is none.
ConstRef variant_of(ConstRef value);

/// Calls `visit` for each value at any depth, with its path.
void for_each_value(ConstRef root,
                    const std::function<void(const std::string &, const Property &, const Value &)> &visit);

/// Whether all properties and all names of items are the same.
bool equal(ConstRef a, ConstRef b);

/// Of all but the cosmetic properties. The same in every run.
uint64_t hash(ConstRef value);

} // namespace horopter::rna
