#include "gl/stereo_editor.hh"

#include "widgets/theme.hh"

#include <QAbstractItemView>
#include <QComboBox>
#include <QToolBar>
#include <QWheelEvent>

namespace horopter::editors {

namespace {

constexpr int quad_buffer_item = -1;

} // namespace

StereoEditor::StereoEditor(Context &context) : Editor(context), surface_(new Surface(context.drawing, false))
{
  setFocusProxy(surface_);
}

void StereoEditor::mirror_to(Surface *output)
{
  output_ = output;
  shown_changed();
  refresh();
}

void StereoEditor::redraw()
{
  surface_->redraw();
  if (output_) {
    output_->redraw();
  }
}

void StereoEditor::shown_changed()
{
  surface_->set_subject(is_shown() ? this : nullptr);
}

void StereoEditor::allow_narrow(QComboBox &list)
{
  list.setMinimumWidth(56);
  list.view()->setMinimumWidth(190);
}

void StereoEditor::add_display_modes(dna::ViewStereo &stereo)
{
  modes_ = new QComboBox;
  modes_->setObjectName("display_mode");
  modes_->setToolTip("How this window shows the two eyes");
  modes_->setFocusPolicy(Qt::NoFocus);
  modes_->setMaxVisibleItems(20);
  modes_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  modes_->setMinimumContentsLength(6);
  allow_narrow(*modes_);
  const std::vector<rna::EnumItem> &items = rna::type_of<image::DisplaySettings>().find("mode")->items;
  for (int mode = int(image::DisplayMode::Anaglyph); mode < int(items.size()); mode++) {
    modes_->addItem(qt(items[mode].label), mode);
    modes_->setItemData(modes_->count() - 1, qt(items[mode].help), Qt::ToolTipRole);
  }
  modes_->addItem("Quad-Buffer", quad_buffer_item);
  header_->addWidget(modes_);
  connect(modes_, &QComboBox::activated, this, [this, &stereo] {
    const int item = modes_->currentData().toInt();
    stereo.eye = dna::EyeChoice::Both;
    stereo.quad_buffer = item == quad_buffer_item;
    if (!stereo.quad_buffer) {
      stereo.display.mode = image::DisplayMode(item);
    }
    attempt([this] { refresh(); });
  });
}

void StereoEditor::apply_stereo(dna::ViewStereo &stereo)
{
  if (!surface_->set_stereo(stereo)) {
    stereo.quad_buffer = false;
  }
  modes_->setCurrentIndex(modes_->findData(stereo.quad_buffer ? quad_buffer_item : int(stereo.display.mode)));
}

std::optional<Scroll> scroll_of(const QEvent &event, double pixel_ratio)
{
  if (event.type() == QEvent::NativeGesture) {
    const auto &gesture = static_cast<const QNativeGestureEvent &>(event);
    return Scroll{gesture.gestureType() == Qt::ZoomNativeGesture ? 1.0f + float(gesture.value()) : 1.0f};
  }
  if (event.type() != QEvent::Wheel) {
    return std::nullopt;
  }
  const auto &wheel = static_cast<const QWheelEvent &>(event);
  const bool is_trackpad =
      wheel.deviceType() == QInputDevice::DeviceType::TouchPad && !wheel.pixelDelta().isNull();
  if (is_trackpad && !wheel.modifiers().testFlag(Qt::ControlModifier)) {
    return Scroll{.slide = float2(wheel.pixelDelta().x(), wheel.pixelDelta().y()) * float(pixel_ratio)};
  }
  return Scroll{std::pow(1.2f, float(wheel.angleDelta().y()) / 120.0f)};
}

} // namespace horopter::editors
