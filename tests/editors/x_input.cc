#include "x_input.hh"

#include <csignal>
#include <sstream>
#include <thread>

#include <X11/XKBlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>

namespace horopter::test {

struct VirtualDisplay::Connection {
  Display *display = nullptr;

  void send_key(KeySym symbol, bool down) const
  {
    XTestFakeKeyEvent(display, XKeysymToKeycode(display, symbol), down, CurrentTime);
    XSync(display, False);
  }
};

VirtualDisplay::VirtualDisplay(int width, int height) : connection_(std::make_unique<Connection>())
{
  // The server takes a free display, and says which once it is ready. It ends with its last client.
  server_.emplace(std::vector<std::string>{"Xvfb", "-displayfd", "2", "-nolisten", "tcp", "-terminate",
                                           "-dpi", "96", "-screen", "0",
                                           fmt::format("{}x{}x24", width, height)});
  for (int tries = 0; tries < 3000 && !connection_->display; tries++) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    std::istringstream said(server_->err_so_far());
    for (std::string line; std::getline(said, line) && !said.eof();) {
      if (!line.empty() && std::ranges::all_of(line, [](char letter) { return std::isdigit(letter); })) {
        setenv("DISPLAY", (":" + line).c_str(), 1);
        connection_->display = XOpenDisplay(nullptr);
      }
    }
  }
  if (!connection_->display) {
    throw Error("Xvfb did not start: {}", server_->err_so_far());
  }
  XAutoRepeatOff(connection_->display);
}

VirtualDisplay::~VirtualDisplay()
{
  XCloseDisplay(connection_->display);
  server_->signal(SIGTERM);
  server_->wait();
}

std::string VirtualDisplay::focus_pointed_window() const
{
  Display *display = connection_->display;
  Window root = 0;
  Window window = 0;
  int unused = 0;
  unsigned buttons = 0;
  XQueryPointer(display, DefaultRootWindow(display), &root, &window, &unused, &unused, &unused, &unused,
                &buttons);
  XTextProperty name{};
  if (window == 0 || XGetWMName(display, window, &name) == 0) {
    return {};
  }
  XSetInputFocus(display, window, RevertToPointerRoot, CurrentTime);
  std::string title(name.value, name.value + name.nitems);
  XFree(name.value);
  return title;
}

void VirtualDisplay::move_pointer(int x, int y) const
{
  XTestFakeMotionEvent(connection_->display, 0, x, y, CurrentTime);
  XSync(connection_->display, False);
}

void VirtualDisplay::set_button(int button, bool down) const
{
  XTestFakeButtonEvent(connection_->display, button, down, CurrentTime);
  XSync(connection_->display, False);
}

void VirtualDisplay::set_key(const std::string &name, bool down) const
{
  connection_->send_key(XStringToKeysym(name.c_str()), down);
}

void VirtualDisplay::type(char character) const
{
  const auto symbol = KeySym(static_cast<unsigned char>(character));
  Display *display = connection_->display;
  const bool needs_shift = XkbKeycodeToKeysym(display, XKeysymToKeycode(display, symbol), 0, 0) != symbol;
  if (needs_shift) {
    set_key("Shift_L", true);
  }
  connection_->send_key(symbol, true);
  connection_->send_key(symbol, false);
  if (needs_shift) {
    set_key("Shift_L", false);
  }
}

} // namespace horopter::test
