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

int run_app(int count, char **words, const char *version)
{
  const std::vector<Path> files(words + 1, words + count);
  prepare_process();
  int only_the_name = 1;
  const QApplication application(only_the_name, words);
  QApplication::setApplicationVersion(version);
  prepare_application();

  Context context;
  MainWindow window(context);
  window.start(files);
  return QApplication::exec();
}

} // namespace horopter::editors
