#pragma once

#include "window/main_window.hh"

#include "x_input.hh"

#include <QImage>

class QApplication;

namespace horopter::test {

using namespace editors;

/// The whole app on an X server of its own, driven through that server's mouse and keyboard.
/// Positions are the screen's, in Qt's units.
class App : public testing::Test {
protected:
  void SetUp() override;
  void TearDown() override;
  /// Closes the window without asking, and opens another with the same settings.
  void restart(const std::vector<Path> &files = {});

  /// Closes the window, and opens `file` in the real program. There it presses `key` with the pointer at
  /// `place`, waits for the recovery copy, and ends the program with SIGKILL.
  void crash_after(const Path &file, QPoint place, char key);

  /// Runs the app until `condition` holds, or for a long time. Returns whether it does.
  static bool eventually(const std::function<bool()> &condition);
  static void run_for(int milliseconds);
  /// Until jobs have ended and the visible surfaces show the shot as it is.
  void settle();

  /// A visible widget, by its object name or the text on its button. Throws if none turns up.
  static QWidget &widget(const QString &name);
  static QPoint middle_of(QWidget &widget);
  void move_to(QPoint position);
  void press(int button = 1);
  void release(int button = 1);
  void click(QPoint position, int button = 1);
  void click(const QString &name) { click(middle_of(widget(name))); }
  void drag(QPoint from, QPoint to, int button = 1);
  /// X's names, as in "Control_L+z".
  void keys(const std::string &combination);
  void hold(const std::string &key, bool down);
  void type(const std::string &text);
  /// Replaces the text of a field.
  void enter(const QString &field, const std::string &text);
  /// Picks from the menu or list that is open.
  void choose(const QString &text);
  void answer_file_dialog(const Path &path);
  /// Through the search.
  void run_command(const std::string &text);
  void go_to_workspace(Workspaces::Name name);

  /// In physical pixels.
  static QImage screenshot();
  QRgb color_at(QPoint position) const;
  QString message() const;

  const dna::Shot &shot() const { return context_->shot(); }
  float number(const std::string &path) const;
  /// Where a point of the scene appears in the viewport.
  QPoint in_viewport(const float3 &point, std::optional<optics::Eye> eye = std::nullopt) const;
  /// The starting shot, quick to render.
  Path write_small_shot();
  Path recovery_folder() const { return folder_ / "data/horopter/horopter/recovery"; }

  const char *scale_factor_ = "1";
  TemporaryFolder folder_;
  std::optional<VirtualDisplay> display_;
  std::shared_ptr<QApplication> application_;
  std::optional<Context> context_;
  std::optional<MainWindow> window_;

private:
  /// Runs the app until it has had what `send` does.
  static void deliver(const std::function<void()> &send);
};

} // namespace horopter::test
