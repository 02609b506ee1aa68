#include "viewport/transform_tool.hh"

#include "kernel/objects.hh"
#include "widgets/arithmetic.hh"

#include <QKeyEvent>

namespace horopter::editors {

namespace {

/// Those with no selected ancestor, since children follow their parents.
std::vector<std::string> topmost(const dna::Shot &shot, const std::vector<std::string> &objects)
{
  const std::set<std::string> selected(std::from_range, objects);
  std::vector<std::string> result;
  for (const std::string &name : objects) {
    const dna::Object *object = shot.objects.find(name);
    while (object && !selected.contains(object->parent)) {
      object = shot.objects.find(object->parent);
    }
    if (!object) {
      result.push_back(name);
    }
  }
  return result;
}

} // namespace

TransformTool::TransformTool(Context &context, const draw::Gizmo &gizmo, draw::Handle handle,
                             const draw::Framing &framing, const draw::Pointer &start)
    : context_(context),
      drag_(gizmo, handle, framing, start),
      label_(std::array{"Move", "Rotate", "Scale"}.at(size_t(gizmo.tool))),
      before_(context.shot()),
      objects_(topmost(before_, context.selection())),
      constraint_(handle)
{
}

void TransformTool::move_to(const draw::Pointer &pointer, bool snap)
{
  drag_.move_to(pointer, snap);
  apply(Gesture::Moving);
}

void TransformTool::press(const QKeyEvent &key)
{
  if (key.key() >= Qt::Key_X && key.key() <= Qt::Key_Z) {
    const auto first = key.modifiers().testFlag(Qt::ShiftModifier) ? draw::Handle::YZ : draw::Handle::X;
    const auto handle = draw::Handle(int(first) + key.key() - Qt::Key_X);
    constraint_ = handle == constraint_ ? draw::Handle::Free : handle;
    drag_.constrain(constraint_);
  }
  else if (key.key() == Qt::Key_Backspace && !typed_.empty()) {
    typed_.pop_back();
  }
  else if (key.key() == Qt::Key_Minus) {
    typed_ = typed_.starts_with('-') ? typed_.substr(1) : "-" + typed_;
  }
  else if (key.text().size() == 1 && QStringView(u"0123456789.,/*").contains(key.text())) {
    typed_ += key.text().toStdString();
  }
  drag_.type_amount(evaluate_arithmetic(typed_, {}));
  apply(Gesture::Moving);
}

void TransformTool::end(Gesture gesture)
{
  apply(drag_.change() == float4x4() ? Gesture::Abandoned : gesture);
}

void TransformTool::apply(Gesture gesture)
{
  const auto frame = float(context_.shown_frame());
  const auto transform = [&](dna::Shot &shot) {
    for (const std::string &name : objects_) {
      kernel::set_world_pose(shot, name, kernel::world_pose(before_, name, frame) * drag_.change(), frame);
    }
  };
  context_.edit(label_, transform, gesture);
}

std::string TransformTool::describe() const
{
  return drag_.describe() + "      X, Y, Z: axis    Ctrl: snap    type a number    Esc: cancel";
}

} // namespace horopter::editors
