find_package(Qt6 6.8 REQUIRED COMPONENTS Widgets)

# The editors only react to the user, and take far longer to optimise than to run.
horopter_precompile(precompiled_qt OPTIONS -O0 LIBRARIES Qt6::Widgets
  HEADERS <QAction> <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QKeyEvent> <QLabel> <QLineEdit> <QMenu>
          <QPainter> <QPainterPath> <QPointer> <QPushButton> <QTimer> <QToolBar> <QToolButton>)

horopter_module(editors USES gpu draw compositor operators PUBLIC Qt6::Widgets PRECOMPILED precompiled_qt)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/release/icons/*.svg)
qt_add_resources(horopter_editors icons PREFIX /icons BASE ${PROJECT_SOURCE_DIR}/release/icons FILES ${icons})
qt_add_resources(horopter_editors theme PREFIX / BASE src/widgets FILES src/widgets/theme.qss)
