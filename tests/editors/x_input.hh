#pragma once

#include "support/process.hh"

#include <memory>

namespace horopter::test {

/// An X server of the test's own, and its mouse and keyboard. X11's headers stay in here, away from Qt's.
class VirtualDisplay {
public:
  /// Sets DISPLAY.
  VirtualDisplay(int width, int height);
  ~VirtualDisplay();

  /// Gives the keyboard to the window under the pointer, as a window manager would, and returns its title.
  std::string focus_pointed_window() const;
  void move_pointer(int x, int y) const;
  /// 1 is left, 2 middle, 3 right, and 4 and 5 the wheel.
  void set_button(int button, bool down) const;
  /// By X's name for it, as in "Return", "a" or "KP_0".
  void set_key(const std::string &name, bool down) const;
  /// Presses and releases what gives this ASCII character.
  void type(char character) const;

private:
  struct Connection;
  std::optional<Process> server_;
  std::unique_ptr<Connection> connection_;
};

} // namespace horopter::test
