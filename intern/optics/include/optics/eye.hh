#pragma once

#include <array>
#include <string_view>

namespace horopter::optics {

enum class Eye { Left, Right };

inline constexpr std::array<Eye, 2> both_eyes{Eye::Left, Eye::Right};

constexpr Eye other(Eye eye)
{
  return eye == Eye::Left ? Eye::Right : Eye::Left;
}

/// Left is -1 and right is +1.
constexpr float side(Eye eye)
{
  return eye == Eye::Left ? -1.0f : 1.0f;
}

constexpr std::string_view name(Eye eye)
{
  return eye == Eye::Left ? "left" : "right";
}

template<typename T> struct PerEye {
  T left{};
  T right{};

  constexpr T &operator[](Eye eye) { return eye == Eye::Left ? left : right; }
  constexpr const T &operator[](Eye eye) const { return eye == Eye::Left ? left : right; }
  bool operator==(const PerEye &) const = default;
};

} // namespace horopter::optics
