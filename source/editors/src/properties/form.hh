#pragma once

#include "properties/fields.hh"

#include <QWidget>

class QGridLayout;
class QMenu;
class QScrollArea;
class QToolButton;

namespace horopter::editors {

/// Panels of labelled fields, with tooltips and keyframe buttons, all from RNA.
class Form : public QWidget {
public:
  Form();

  /// Shows the current values, and builds the widgets again only if the rows are not the same as before.
  void show_sections(Sections sections);
  /// Puts the form in a new scroll area.
  QScrollArea *scrolled();

  /// Adds to the menu that a right click on a row opens.
  std::function<void(QMenu &, const Row &)> extend_menu;

private:
  struct Line {
    Row row;
    Field field;
    QWidget *label = nullptr;
    QToolButton *key = nullptr;
  };
  struct Panel {
    QWidget *frame = nullptr;
    QWidget *body = nullptr;
    std::vector<Line> lines;
  };

  Panel build_panel(const Section &section);
  Line build_line(const Row &row, QGridLayout &grid);
  void open_menu(const Row &row);
  static void refresh(const Line &line, bool enabled);

  std::string outline_;
  std::vector<Panel> panels_;
  std::map<std::string, bool> is_folded_;
};

/// A form on settings outside the shot, which keeps itself up to date. `arrange` makes its sections.
Form *settings_form(rna::Ref settings, std::function<void()> changed,
                    std::function<Sections(const BindingPointer &)> arrange);

} // namespace horopter::editors
