#pragma once

#include "base/math.hh"
#include "gpu/handle.hh"

#include <map>
#include <string>
#include <string_view>

namespace horopter::gpu {

/// All stages come from one GLSL 4.10 text, compiled once for each with VERTEX, FRAGMENT and, for a
/// tessellating program, CONTROL or EVALUATION defined.
class Program {
public:
  /// Throws the compiler's messages.
  Program(std::string_view name, const std::string &source, bool tessellates = false);

  /// A uniform that the compiler has dropped is ignored.
  void set(std::string_view name, int value) const;
  void set(std::string_view name, float value) const;
  void set(std::string_view name, int2 value) const;
  void set(std::string_view name, float2 value) const;
  void set(std::string_view name, const float3 &value) const;
  void set(std::string_view name, const float4 &value) const;
  /// GLSL's `matrix * v` is then our `v * matrix`.
  void set(std::string_view name, const float3x3 &value) const;
  void set(std::string_view name, const float4x4 &value) const;

private:
  friend class Pass;
  using Slots = std::map<std::string, int, std::less<>>;
  static int find(const Slots &slots, std::string_view name);

  Handle handle_;
  bool tessellates_;
  Slots locations_;
  Slots texture_units_;
  Slots block_bindings_;
};

} // namespace horopter::gpu
