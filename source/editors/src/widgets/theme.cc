#include "widgets/theme.hh"

#include <QApplication>
#include <QFile>
#include <QHash>
#include <QPalette>
#include <QStyleHints>

namespace horopter::editors {

namespace {

QPalette dark_palette()
{
  QPalette palette(color::control, color::panel);
  palette.setColor(QPalette::Base, color::well);
  palette.setColor(QPalette::AlternateBase, color::stripe);
  palette.setColor(QPalette::Highlight, color::accent);
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::PlaceholderText, color::disabled);
  palette.setColor(QPalette::Link, color::accent.lighter());
  for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, color::text);
    palette.setColor(QPalette::Disabled, role, color::disabled);
  }
  return palette;
}

QString style_sheet()
{
  QFile file(":/theme.qss");
  QString sheet = file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
  const std::pair<const char *, QColor> colors[] = {{"@gap", color::gap},
                                                    {"@well", color::well},
                                                    {"@panel", color::panel},
                                                    {"@stripe", color::stripe},
                                                    {"@header", color::header},
                                                    {"@outline", color::outline},
                                                    {"@control", color::control},
                                                    {"@hover", color::hover},
                                                    {"@disabled", color::disabled},
                                                    {"@muted", color::muted},
                                                    {"@text", color::text},
                                                    {"@accent", color::accent},
                                                    {"@selection", color::selection}};
  for (const auto &[word, value] : colors) {
    sheet.replace(word, value.name());
  }
  return sheet;
}

} // namespace

void apply_theme()
{
  QApplication::setStyle("Fusion");
  QApplication::styleHints()->setColorScheme(Qt::ColorScheme::Dark);
  QApplication::setPalette(dark_palette());
  QFont font(QStringList{"Inter", "Ubuntu", "Noto Sans"});
  font.setPointSizeF(9.5);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  QApplication::setFont(font);
  QApplication::setWindowIcon(icon("horopter"));
  qApp->setStyleSheet(style_sheet());
}

QIcon icon(std::string_view name)
{
  static QHash<QString, QIcon> icons;
  QIcon &found = icons[qt(name)];
  if (found.isNull()) {
    found = QIcon(":/icons/" + qt(name) + ".svg");
  }
  return found;
}

} // namespace horopter::editors
