#include "scene/variants.hh"

#include <ranges>

namespace horopter::draw {

namespace {

constexpr double large_share = 0.2;
/// These read no texture.
constexpr Variant nearly_free = does::cutout | does::vertex_colors;

Variant manner_of(Variant variant)
{
  return variant & (does::cutout - 1);
}

} // namespace

Defines defines_of(Variant variant)
{
  static constexpr std::array names{"LIT",        "STUDIO",        "DEPTH",    "BLEND",
                                    "CUTOUT",     "VERTEX_COLORS", "BASE_MAP", "FINISH_MAP",
                                    "NORMAL_MAP", "EMISSION_MAP",  "MIRROR"};
  Defines defines;
  for (const auto [bit, name] : std::views::enumerate(names)) {
    defines.flag(name, (variant >> bit & 1) != 0);
  }
  return defines;
}

SharedVariants::SharedVariants(const std::map<Variant, double> &areas)
{
  const double total = std::ranges::fold_left(std::views::values(areas), 0.0, std::plus());
  const auto is_large = [&](double area) { return area >= large_share * total; };
  std::map<Variant, Variant> by_manner;
  for (const auto &[variant, area] : areas) {
    by_manner[manner_of(variant)] |= is_large(area) ? 0 : variant;
  }
  for (const auto &[variant, area] : areas) {
    const Variant shared = by_manner[manner_of(variant)];
    const bool is_as_quick = shared == (variant | (shared & nearly_free));
    if (!is_large(area) || is_as_quick) {
      shared_[variant] = shared;
    }
  }
}

Variant SharedVariants::operator[](Variant needed) const
{
  const auto found = shared_.find(needed);
  return found == shared_.end() ? needed : found->second;
}

} // namespace horopter::draw
