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
      .one_of({{"viewport", "3D Viewport"}, {"image_editor"}, {"edit"}})
      .explain("The editor to show");
  type.add("monitor", &OutputSetup::monitor).explain("The monitor to fill; by default the last one");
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
  const auto named = std::ranges::find(monitors, QString::fromStdString(setup.monitor), &QScreen::name);
  if (!setup.monitor.empty() && named == monitors.end()) {
    throw Error("The monitor {} is not connected", setup.monitor);
  }
  let_go();
  editor_ = &editor;
  addActions(editor.actions());
  QScreen *monitor = setup.monitor.empty() ? monitors.back() : *named;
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
