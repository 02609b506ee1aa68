#include "editors/app.hh"

#include "compositor/node_types.hh"
#include "widgets/theme.hh"
#include "window/main_window.hh"

#include <QApplication>

#include <clocale>

namespace horopter::editors {

void prepare_process()
{
  request_opengl();
  compositor::register_nodes();
  QCoreApplication::setOrganizationName("horopter");
  QCoreApplication::setApplicationName("horopter");
}

void prepare_application()
{
  // Qt takes up the user's locale, in which libraries would read "0.5" in a file as 0.
  std::setlocale(LC_NUMERIC, "C");
  apply_theme();
}

int run_app(const std::vector<Path> &files, const char *version)
{
  prepare_process();
  // Qt takes the class of its windows from the program's name.
  std::string name = "horopter";
  std::array<char *, 2> words{name.data(), nullptr};
  int count = 1;
  const QApplication application(count, words.data());
  QApplication::setApplicationVersion(version);
  prepare_application();

  Context context;
  MainWindow window(context);
  window.start(files);
  return QApplication::exec();
}

} // namespace horopter::editors
