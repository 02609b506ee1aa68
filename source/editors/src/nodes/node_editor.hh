#pragma once

#include "nodes/live_composite.hh"
#include "nodes/node_canvas.hh"
#include "properties/form.hh"
#include "window/editor.hh"

class QLabel;

namespace horopter::editors {

/// The compositor's graph, with the active node's parameters beside it.
class NodeEditor : public Editor {
public:
  explicit NodeEditor(Context &context);

  NodeCanvas &canvas() const { return *canvas_; }
  void add_plate_of(const std::vector<Path> &files);
  /// Selects it, and takes in the whole graph.
  void show_node(const std::string &name);

protected:
  void refresh() override;

private:
  void add_additions();
  void add_node_commands();
  void add_node(const std::string &type, float2 position);
  void paste(const std::string &text, const std::string &label);
  std::vector<std::string> selection() const;

  void compute();
  void show_parameters();
  void offer_eye_split(QMenu &menu, const Row &row);

  NodeCanvas *canvas_;
  Form *form_;
  BindingPointer shot_;
  QLabel *advice_;
  QAction *left_only_ = nullptr;
  QAction *backdrop_ = nullptr;
  QImage left_eye_;
  bool needs_framing_ = true;
  LiveComposite live_;
};

} // namespace horopter::editors
