#include "optics/screen.hh"

#include <utility>

namespace horopter::optics {

namespace {

constexpr std::array presets{
    Screen{ScreenPreset::Monitor, 0.6f, 0.7f, -1.5f, 2.0f},
    Screen{},
    Screen{ScreenPreset::Cinema, 10.0f, 15.0f, -2.0f, 0.6f},
    Screen{ScreenPreset::Headset, 2.4f, 2.0f, -2.0f, 2.5f},
    Screen{ScreenPreset::Console, 1.2f, 2.2f, -1.0f, 100.0f / 30.0f, true},
};

} // namespace

DepthBudget Screen::budget(bool panoramic) const
{
  return {panoramic ? radians(dome_in_front) : 0.01f * in_front,
          std::min(panoramic ? radians(dome_behind) : 0.01f * behind, divergence(panoramic))};
}

void apply_preset(Screen &screen)
{
  if (screen.preset != ScreenPreset::Custom) {
    const Screen before = std::exchange(screen, presets[size_t(screen.preset)]);
    screen.dome_in_front = before.dome_in_front;
    screen.dome_behind = before.dome_behind;
  }
}

void recognise_preset(Screen &screen)
{
  for (const Screen &preset : presets) {
    screen.preset = preset.preset;
    Screen named = screen;
    apply_preset(named);
    if (named == screen) {
      return;
    }
  }
  screen.preset = ScreenPreset::Custom;
}

} // namespace horopter::optics
