#include "image/image_editor.hh"

#include "image/image_saving.hh"
#include "properties/form.hh"
#include "widgets/dialogs.hh"
#include "widgets/number_field.hh"
#include "widgets/theme.hh"
#include "window/file_types.hh"

#include <QComboBox>
#include <QMenu>
#include <QToolBar>

namespace horopter::editors {

static void describe(rna::Builder<FileReading> &type)
{
  type.add("layout", &FileReading::layout)
      .one_of(rna::type_of<image::DisplaySettings>().find("mode")->items)
      .explain("How the file holds both eyes, if it does not say so itself");
  type.add("swap_eyes", &FileReading::swap_eyes).explain("For a file that has the eyes the wrong way round");
  type.add("color_space", &FileReading::color_space)
      .explain("Of the file; by default sRGB, or linear for floats");
  std::vector<rna::EnumItem> projections = rna::type_of<dna::Camera>().find("type")->items;
  projections.front().label = "Auto";
  type.add("projection", type.defaults().lens.type)
      .one_of(projections)
      .explain("To look around a dome master or a panorama that has no metadata");
}

void ImageEditor::add_menus()
{
  const auto add = [this](QWidget *menu, const Command &command, std::function<void()> change) {
    return add_command(this, menu, command, [this, change = std::move(change)] {
      change();
      refresh();
    });
  };
  QMenu *files = add_menu("Image");
  add(files, {"Open…", "Alt+O", "open"}, [this] {
    choose_files(this, {Pick::Files, "Open a Stereo Picture, or a Left and a Right One", picture_filters()},
                 [this](const std::vector<Path> &chosen) { open(chosen); });
  });
  add(files, {"Reload", "Alt+R"}, [this] {
    if (source_) {
      open(files_, reading_);
    }
  });
  add(files, {"Open as Sequence", "", "movie", "Take the last number in this file's name as the frame"},
      [this] {
        if (source_) {
          open(files_ | std::views::transform(as_sequence) | std::ranges::to<std::vector>(), reading_);
        }
      });
  files->addSeparator();
  add(files, {"Save Pair…", "Alt+S", "save", "Both eyes, whole, in the file type's own stereo layout"},
      [this] { save(false); });
  add(files, {"Save as Shown…", "Alt+Shift+S", "", "With this display mode, eye, pass and exposure"},
      [this] { save(true); });

  using enum dna::EyeChoice;
  QMenu *view = add_menu("View");
  eye_buttons_ = {add(view, {"Stereo", "Space", "stereo", "Switch between stereo and mono"},
                      [this] { choose_eye(stereo_.eye == Both ? mono_eye_ : Both); }),
                  add(view, {"Left Eye", "L"}, [this] { choose_eye(Left); }),
                  add(view, {"Right Eye", "R"}, [this] { choose_eye(Right); })};
  eye_buttons_[1]->setIconText("L");
  eye_buttons_[2]->setIconText("R");
  view->addSeparator();
  const auto set_zoom = [this](float zoom) {
    view_.zoom = zoom;
    view_.pan = float2(0.0f);
  };
  add(view, {"Fit", "Home; F", "fit"}, [set_zoom] { set_zoom(0.0f); });
  add(view, {"Actual Pixels", "1"}, [set_zoom] { set_zoom(1.0f); });
  add(view, {"Zoom In", "+; ="}, [this] { zoom_by(1.25f); });
  add(view, {"Zoom Out", "-"}, [this] { zoom_by(0.8f); });
  view->addSeparator();
  warnings_ = checkable(
      add(view,
          {"Depth Warnings", "D", "histogram", "Tint what is out of budget, and mark edges that cut it off"},
          [] {}));
  add(view, {"Toggle Safe Area"}, [this] { view_.safe_area = !view_.safe_area; });
  add(view, {"Toggle Look Around", "P", "dome", "See a dome master or a panorama as its audience does"},
      [this] { view_.seat.enabled = !view_.seat.enabled; });
  add(view, {"Show Through Warp Mesh…"}, [this] {
    choose_files(this, {Pick::File, "Warp Mesh", warp_mesh_filters()},
                 [this](const std::vector<Path> &meshes) {
                   view_.warp_mesh = meshes.front();
                   refresh();
                 });
  });
  add(view, {"Show Without Warp"}, [this] { view_.warp_mesh.clear(); });
}

void ImageEditor::add_controls()
{
  const auto add_list = [this](const char *name, const char *help) {
    auto *list = new QComboBox;
    list->setObjectName(name);
    list->setToolTip(help);
    list->setFocusPolicy(Qt::NoFocus);
    list->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    list->setMaximumWidth(190);
    allow_narrow(*list);
    header_->addWidget(list);
    return list;
  };
  slots_ = add_list("slot", "The picture to show");
  slots_->addItem(icon("render"), "Render Result");
  slots_->addItem(icon("nodes"), "Viewer");
  connect(slots_, &QComboBox::activated, this, [this](int slot) { attempt([&] { show_slot(Slot(slot)); }); });
  add_popover({"Picture Settings", "", "properties", "How the file is read, and the seat to look from"},
              [this] {
                return settings_form(
                    rna::ref(view_.seat), [this] { refresh(); },
                    [this, reading = bind_struct(rna::ref(reading_), [this] { open(files_, reading_); })](
                        const BindingPointer &seat) {
                      Sections sections = slot_ == Slot::File ? sections_of(reading, "", "File") : Sections();
                      sections.append_range(sections_of(seat, "", "Look Around"));
                      return sections;
                    });
              });
  add_spacer();

  passes_ = add_list("pass", "The pass to show");
  connect(passes_, &QComboBox::activated, this, [this] {
    view_.pass = passes_->currentData().toString().toStdString();
    refresh();
  });
  const BindingPointer color = bind_struct(rna::ref(view_.color), [this] { refresh(); });
  exposure_ = new NumberField(
      {.label = "Exposure", .least = -32, .most = 32, .soft_least = -10, .soft_most = 10},
      [color](double stops, Gesture gesture) { color->set("exposure", float(stops), gesture); });
  exposure_->setObjectName("exposure");
  exposure_->setToolTip(qt(color->property("exposure").help));
  header_->addWidget(exposure_);
  view_transform_ = make_field({color, "view"});
  view_transform_.widget->setToolTip(qt(color->property("view").help));
  auto &transforms = static_cast<QComboBox &>(*view_transform_.widget);
  transforms.setMinimumContentsLength(6);
  allow_narrow(transforms);
  header_->addWidget(&transforms);
  header_->addAction(warnings_);
  header_->addSeparator();
  for (QAction *button : eye_buttons_) {
    header_->addAction(checkable(button));
  }
  add_display_modes(stereo_);
  add_popover({"Stereo Display", "", "chevron_down", "Glasses and swapping"}, [this] {
    return settings_form(
        rna::ref(stereo_), [this] { refresh(); },
        [](const BindingPointer &stereo) { return sections_of(stereo, "", "Stereoscopy"); });
  });
}

void ImageEditor::refresh_controls()
{
  if (source_) {
    if (slots_->count() <= int(Slot::File)) {
      slots_->addItem(icon("image"), {});
    }
    slots_->setItemText(int(Slot::File), to_qt(files_.front().filename()));
  }
  slots_->setCurrentIndex(int(slot_));

  QStringList names{"", "alpha"};
  const std::optional<image::Frame> shown = picture();
  if (const auto *floats = shown ? std::get_if<image::Image>(&*shown) : nullptr) {
    for (const auto &[name, pass] : floats->views().front().passes) {
      names << qt(name);
    }
  }
  if (passes_->property("names") != names) {
    passes_->setProperty("names", names);
    passes_->clear();
    for (const QString &name : names) {
      passes_->addItem(name.isEmpty() ? "Colour" : name.left(1).toUpper() + name.mid(1), name);
    }
  }
  view_.pass = names.contains(qt(view_.pass)) ? view_.pass : "";
  passes_->setCurrentIndex(passes_->findData(qt(view_.pass)));

  exposure_->set_value(view_.color.exposure);
  view_transform_.show(view_.color.view, {});
  for (const auto &[eye, button] : std::views::enumerate(eye_buttons_)) {
    button->setChecked(stereo_.eye == dna::EyeChoice(eye));
  }
}

void ImageEditor::save(bool as_shown)
{
  const std::optional<image::Frame> shown = picture();
  if (!shown) {
    throw Error("There is no picture to save");
  }
  ShownPicture saved{*shown, view_, stereo_,
                     slot_ == Slot::File ? source_->clip().inputs : std::vector<Path>()};
  const int frame = context_.shown_frame();
  const Path suggested = slot_ == Slot::File ? name_for_copy(*source_, frame, as_shown ? "shown" : "pair")
                                             : context_.named_after_shot(fmt::format("_{:04}.png", frame));
  choose_files(this,
               {Pick::Save, as_shown ? "Save as Shown" : "Save Pair", still_output_filters(), suggested},
               [this, saved, as_shown](const std::vector<Path> &files) {
                 (as_shown ? save_as_shown : save_pair)(this, context_, saved, files.front());
               });
}

} // namespace horopter::editors
