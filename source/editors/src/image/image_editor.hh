#pragma once

#include "gl/stereo_editor.hh"
#include "image/shown_files.hh"
#include "properties/fields.hh"
#include "stereography/live_depth.hh"

namespace horopter::editors {

class DepthBar;
class NumberField;

/// Shows renders, the compositor's Viewer, and stills, sequences and movies. The header is built in
/// image_header.cc.
class ImageEditor : public StereoEditor {
public:
  enum class Slot { RenderResult, Viewer, File };

  explicit ImageEditor(Context &context);

  /// One file, a left and a right one, a pattern, or several frames of one sequence.
  void open(const std::vector<Path> &files, const FileReading &reading = {});
  void show_slot(Slot slot);
  /// The files that are showing, if any.
  std::vector<Path> files() const { return slot_ == Slot::File ? files_ : std::vector<Path>(); }
  FileReading reading() const { return slot_ == Slot::File ? reading_ : FileReading(); }
  std::optional<image::Frame> picture() const;

  DrawCall draw_call(Surface &surface) override;
  bool handle(Surface &surface, QEvent &event) override;

protected:
  void refresh() override;
  void shown_changed() override;

private:
  void add_menus();
  void add_controls();
  void refresh_controls();
  void choose_eye(dna::EyeChoice eye);
  void zoom_by(float factor);
  bool follows_render() const;
  void read_frame();
  void tell_needs();
  void refresh_depth();
  std::string readout() const;
  void save(bool as_shown);

  Slot slot_ = Slot::RenderResult;
  draw::ImageView view_;
  dna::ViewStereo stereo_;
  dna::EyeChoice mono_eye_ = dna::EyeChoice::Left;
  image::ColorSettings shot_color_;
  /// In the picture, under the pointer.
  std::optional<int2> probed_;
  std::optional<draw::Pointer> dragged_from_;

  std::vector<Path> files_;
  FileReading reading_;
  std::shared_ptr<const image::Source> source_;
  std::optional<int> requested_frame_;
  std::optional<image::Frame> file_picture_;
  Worker reader_;

  QComboBox *slots_ = nullptr;
  QComboBox *passes_ = nullptr;
  std::array<QAction *, 3> eye_buttons_{};
  NumberField *exposure_ = nullptr;
  Field view_transform_;
  QAction *warnings_ = nullptr;
  DepthBar *depth_bar_;
  PictureDepth depth_{[this] { refresh(); }};
};

} // namespace horopter::editors
