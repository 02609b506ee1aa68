#include "gl/output_window.hh"

#include <QApplication>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QScreen>

namespace horopter::editors {

void describe(rna::Builder<OutputSetup> &type)
{
  type.named("stereo_output", "Shows an editor on a 3D television or a projector, where you can work in it. "
                              "Esc there closes it.");
  type.add("shows", &OutputSetup::shows)
      .one_of({{"viewport", "3D Viewport"}, {"image_editor"}})
      .explain("The editor to show");
  type.add("monitor", &OutputSetup::monitor).range(0, 16).explain("Counting from 1; 0 is the last one");
  type.add("full_screen", &OutputSetup::full_screen).explain("Fill the monitor, as its stereo modes need");
  type.add("stereo", &OutputSetup::stereo).labelled("Stereoscopy").explain("What the display expects");
}

OutputWindow::OutputWindow(QWidget *parent, Context &context)
    : QWidget(parent, Qt::Window), surface_(new Surface(context.drawing, true))
{
  setWindowTitle("Stereo Output");
  auto *layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(surface_);
}

void OutputWindow::open(StereoEditor &editor, const OutputSetup &setup)
{
  const QList<QScreen *> monitors = QApplication::screens();
  if (setup.monitor > monitors.size()) {
    throw Error("There is no monitor {}: this computer has {}", setup.monitor, monitors.size());
  }
  let_go();
  editor_ = &editor;
  addActions(editor.actions());
  QScreen *monitor = setup.monitor == 0 ? monitors.back() : monitors[setup.monitor - 1];
  const QRect whole = monitor->geometry();
  setScreen(monitor);
  setGeometry(setup.full_screen ? whole : QRect(whole.topLeft() + QPoint(80, 80), whole.size() / 2));
  setup.full_screen ? showFullScreen() : showNormal();
  activateWindow();
  surface_->setFocus();
  surface_->set_stereo(setup.stereo);
  surface_->set_subject(&editor);
  editor.mirror_to(surface_);
}

void OutputWindow::let_go()
{
  surface_->set_subject(nullptr);
  for (QAction *action : actions()) {
    removeAction(action);
  }
  if (editor_) {
    std::exchange(editor_, nullptr)->mirror_to(nullptr);
  }
}

void OutputWindow::closeEvent(QCloseEvent * /*event*/)
{
  let_go();
}

void OutputWindow::keyPressEvent(QKeyEvent *event)
{
  if (event->key() == Qt::Key_Escape) {
    close();
  }
}

} // namespace horopter::editors
