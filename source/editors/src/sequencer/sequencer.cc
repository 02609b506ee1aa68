#include "sequencer/sequencer.hh"

#include "image/shown_files.hh"
#include "io/shot_file.hh"
#include "properties/settings_dialog.hh"
#include "sequencer/strip_canvas.hh"
#include "widgets/dialogs.hh"
#include "widgets/number_field.hh"
#include "widgets/theme.hh"
#include "window/file_types.hh"

#include <QBoxLayout>
#include <QMenu>
#include <QToolBar>

namespace horopter::editors {

namespace {

struct StripName {
  std::string name;
};

void describe(rna::Builder<StripName> &type)
{
  type.named("rename_strip", "Reports and property paths use the name.");
  type.add("name", &StripName::name).explain("It is made unique");
}

} // namespace

Sequencer::Sequencer(Context &context, Sequence &sequence)
    : Editor(context), sequence_(sequence), canvas_(new StripCanvas(context, sequence))
{
  layout_->addWidget(canvas_, 1);
  setFocusProxy(canvas_);
  add_view_menu();
  add_add_menu();
  add_strip_menu();
  add_depth_menu();
  add_spacer();
  add_transport();
  add_spacer();
  QAction *snap = add_command(
      this, header_,
      {"Snap", "Shift+Tab", "snap", "Snap to other strips and the playhead; Ctrl does the opposite"},
      [this] { canvas_->snaps = !canvas_->snaps; });
  checkable(snap)->setChecked(true);
  frame_ = new NumberField({.label = "Frame", .whole = true, .least = 1, .most = dna::largest_frame},
                           [this](double frame, Gesture) { context_.set_frame(int(frame)); });
  frame_->setObjectName("Frame");
  header_->addWidget(frame_);
  add_play_key(Reel::Edit);
  follow(changed::sequence | changed::strip_selection | changed::script | changed::frame | changed::playback);
}

void Sequencer::add_view_menu()
{
  QMenu *menu = add_menu("View");
  add_command(this, menu, {"Frame All", "Home", "fit"}, [this] { canvas_->frame_all(); });
  add_command(this, menu, {"Select All", "A"}, [this] { sequence_.select(sequence_.edit().strips.names()); });
  add_command(this, menu, {"Select None", "Alt+A"}, [this] { sequence_.select({}); });
  menu->addSeparator();
  add_command(this, menu,
              {"Reload Files", "Alt+R", "", "Look for shots that have changed, and for finished renders"},
              [this] { sequence_.reload(); });
}

void Sequencer::add_add_menu()
{
  QMenu *menu = add_menu("Add");
  const auto add_files = [&](const Command &command, Pick pick, const QString &filters,
                             const std::function<void(const std::vector<Path> &)> &add) {
    add_command(this, menu, command,
                [=, this] { choose_files(this, {pick, "Add " + command.text.chopped(1), filters}, add); });
  };
  const auto add = [this](const std::vector<Path> &files) { sequence_.add_strips(files); };
  add_files({"Shots…", "", "scene"}, Pick::Files, shot_filter(), add);
  add_files({"Movies or Stills…", "", "movie"}, Pick::Files, picture_filters(), add);
  add_files({"Image Sequence…", "", "image", "Choose any one of its frames"}, Pick::File, picture_filters(),
            [add](const std::vector<Path> &files) { add({as_sequence(files.front())}); });
  add_files({"Flat Pictures…", "", "", "Titles and other mono pictures, which lie on the screen"},
            Pick::Files, picture_filters(),
            [this](const std::vector<Path> &files) { sequence_.add_strips(files, true); });
  add_command(this, menu, {"Black", "", "", "To fade to"}, [add] { add({Path()}); });
  add_command(this, nullptr, {"Add Strip", "Shift+A"}, [menu] { menu->popup(QCursor::pos()); });
}

void Sequencer::add_strip_menu()
{
  QMenu *menu = add_menu("Strip");
  connect(canvas_, &QWidget::customContextMenuRequested, this, [menu] { menu->popup(QCursor::pos()); });
  const auto for_each = [&](const Command &command,
                            const std::function<void(dna::Edit &, const std::string &)> &change) {
    add_command(this, menu, command,
                [=, this] { sequence_.change_selected(command.text.toStdString(), change); });
  };
  add_command(this, menu, {"Move", "G", "move"}, [this] { canvas_->grab(); });
  for_each({"Move to Playhead", "Shift+S"}, [this](dna::Edit &edit, const std::string &name) {
    kernel::move_strips(edit, {&name, 1}, context_.frame() - edit.strips.at(name).start);
  });
  for (const auto &[command, which] :
       {std::pair(Command{"Trim Start to Playhead", "["}, kernel::StripEnd::Start),
        std::pair(Command{"Trim End to Playhead", "]"}, kernel::StripEnd::End)}) {
    for_each(command, [this, which](dna::Edit &edit, const std::string &name) {
      operators::trim_strip(edit, sequence_.footage(name).get(), name, which, context_.frame());
    });
  }
  add_command(this, menu, {"Split", "K", "split"}, [this] { sequence_.split(); });
  add_command(this, menu, {"Close Gaps", "Backspace"},
              [this] { context_.sequence.change("Close Gaps", kernel::close_gaps); });
  menu->addSeparator();
  using enum dna::TransitionType;
  for (const auto &[command, type] :
       {std::pair(Command{"Dissolve In", "D", "", "With both subjects at one depth meanwhile"}, Dissolve),
        std::pair(Command{"Wipe In", "W", "", "With an edge in front of both shots"}, Wipe),
        std::pair(Command{"Cut In", "C"}, Cut)}) {
    for_each(command, [type](dna::Edit &edit, const std::string &name) {
      edit.strips.edit(name).transition.type = type;
    });
  }
  menu->addSeparator();
  add_command(this, menu, {"Duplicate", "Shift+D", "duplicate"}, [this] {
    std::vector<std::string> copies;
    sequence_.change_selected("Duplicate", [&](dna::Edit &edit, const std::string &name) {
      copies.push_back(kernel::duplicate_strip(edit, name));
    });
    sequence_.select(copies);
    canvas_->grab();
  });
  for_each({"Mute or Unmute", "H", "hidden"}, [](dna::Edit &edit, const std::string &name) {
    edit.strips.edit(name).muted = !edit.strips.at(name).muted;
  });
  add_command(this, menu, {"Rename…", "F2"}, [this] { rename(); });
  for_each({"Delete", "X; Del", "delete"}, kernel::remove_strip);
  menu->addSeparator();
  add_command(this, menu,
              {"Open Shot", "Tab", "open", "Work on the strip's shot; a double click does so too"}, [this] {
                const dna::Strip *strip = sequence_.edit().strips.find(sequence_.active());
                if (strip == nullptr || !io::is_shot(strip->path)) {
                  throw Error("Select a shot's strip first");
                }
                sequence_.open_shot(strip->path);
              });
}

void Sequencer::add_depth_menu()
{
  QMenu *menu = add_menu("Depth");
  add_command(this, menu,
              {"Ease Cut", "E", "solve", "Make the subjects meet at the cut nearest to the playhead"},
              [this] { sequence_.ease(false); });
  add_command(this, menu, {"Ease All Jumps", "Shift+E"}, [this] { sequence_.ease(true); });
  add_command(this, menu, {"Key Shift", "I", "key_here", "Insert a keyframe for the strip's shift"}, [this] {
    sequence_.change_selected("Insert Keyframe",
                              [frame = float(context_.frame())](dna::Edit &edit, const std::string &name) {
                                const std::string path = kernel::strip_path(name, "shift");
                                kernel::set_key(edit, path, {frame, kernel::get(edit, path, frame)});
                              });
  });
  add_command(this, menu,
              {"Clear Shift", "Alt+I", "", "Take away the strip's shift, with its keyframes and easing"},
              [this] {
                sequence_.change_selected("Clear Shift", [](dna::Edit &edit, const std::string &name) {
                  kernel::set(edit, kernel::strip_path(name, "shift"), 0.0f);
                });
              });
  menu->addSeparator();
  add_command(this, menu,
              {"Check Edit", "", "inspect", "Find what will hurt, on every frame and at every cut"},
              [this] { sequence_.check(); });
}

void Sequencer::add_transport()
{
  const auto add = [this](const Command &command, std::function<void()> run) {
    return add_command(this, header_, command, std::move(run));
  };
  add({"Start of Edit", "", "first_frame"}, [this] { context_.set_frame(context_.range().first); });
  add({"Previous Cut", "PgDown", "previous_key"}, [this] { sequence_.jump_to_cut(-1); });
  play_ = add({"Play Edit", "", "play"}, [this] { context_.play_or_pause(Reel::Edit); });
  add({"Next Cut", "PgUp", "next_key"}, [this] { sequence_.jump_to_cut(1); });
  add({"End of Edit", "", "last_frame"}, [this] { context_.set_frame(context_.range().last); });
}

void Sequencer::rename()
{
  const StripName old{sequence_.require_active()};
  open_settings_dialog(this, rna::Box(rna::ref(old)), "Rename", [this, old](const rna::Box &settings) {
    std::string name = old.name;
    context_.sequence.change("Rename Strip", [&](dna::Edit &edit) {
      name = kernel::rename_strip(edit, old.name, settings.as<StripName>().name);
    });
    sequence_.select({name});
  });
}

void Sequencer::refresh()
{
  play_->setIcon(icon(context_.is_playing() ? "pause" : "play"));
  frame_->set_value(context_.frame());
  canvas_->refresh();
}

} // namespace horopter::editors
