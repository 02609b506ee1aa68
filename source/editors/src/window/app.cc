#include "editors/app.hh"

#include "compositor/node_types.hh"
#include "widgets/theme.hh"
#include "window/main_window.hh"

#include <QApplication>
#include <QComboBox>

#include <clocale>

namespace horopter::editors {

namespace {

/// Keeps keys for an open list, from which the shortcuts that work everywhere would take its arrows.
class ListKeys : public QObject {
public:
  using QObject::QObject;

  bool eventFilter(QObject * /*watched*/, QEvent *event) override
  {
    if (event->type() == QEvent::ShortcutOverride && QApplication::activePopupWidget() &&
        qobject_cast<QComboBox *>(QApplication::activePopupWidget()->parentWidget())) {
      event->accept();
    }
    return false;
  }
};

} // namespace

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
  qApp->installEventFilter(new ListKeys(qApp));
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
  MainWindow window(context, files);
  return QApplication::exec();
}

} // namespace horopter::editors
