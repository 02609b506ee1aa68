#include "timeline/timeline.hh"

#include "kernel/properties.hh"
#include "timeline/dope_sheet.hh"
#include "widgets/number_field.hh"
#include "widgets/theme.hh"

#include <QBoxLayout>
#include <QMenu>
#include <QToolBar>

namespace horopter::editors {

Timeline::Timeline(Context &context) : Editor(context), sheet_(new DopeSheet(context))
{
  layout_->addWidget(sheet_, 1);

  QMenu *keys = add_menu("Keyframes");
  add_command(this, keys, {"Select All", "A"}, [this] { sheet_->select_all(); });
  add_command(this, keys, {"Delete", "X; Del", "delete"}, [this] { sheet_->delete_selected(); });
  keys->addSeparator();
  using enum rna::Interpolation;
  for (const auto &[name, kind] : {std::pair("Constant", Constant), {"Linear", Linear}, {"Smooth", Smooth}}) {
    add_command(this, keys, {name}, [this, kind] { sheet_->set_interpolation(kind); });
  }
  keys->addSeparator();
  add_command(this, keys, {"Frame All", "Home", "fit"}, [this] { sheet_->frame_all(); });
  set_context_menu(*sheet_, *keys);

  add_spacer();
  add_transport();
  add_spacer();
  frame_ = add_frame_field("Frame", [this](int frame, Gesture) { context_.set_frame(frame, Reel::Shot); });
  header_->addSeparator();
  const auto set_limit = [this](const char *path) {
    return [this, path](int frame, Gesture gesture) {
      context_.edit("Change Frame Range", [&](dna::Shot &shot) { kernel::set(shot, path, frame); }, gesture);
    };
  };
  start_ = add_frame_field("Start", set_limit("scene.frame_start"));
  end_ = add_frame_field("End", set_limit("scene.frame_end"));
  add_play_key();
  follow(changed::shot | changed::frame | changed::selection | changed::playback);
}

void Timeline::add_transport()
{
  const auto add = [this](const Command &command, std::function<void(Reel)> run, bool has_button = true) {
    QAction *action =
        add_command(this, has_button ? header_ : nullptr, command, [this, run = std::move(run)] {
          // These keys work in every editor, and in the others they move the edit while it shows.
          run(underMouse() || header_->underMouse() ? Reel::Shot : context_.active_reel());
        });
    action->setShortcutContext(Qt::ApplicationShortcut);
    return action;
  };
  add({"First Frame", "Shift+Left", "first_frame"},
      [this](Reel reel) { context_.set_frame(context_.range(reel).first, reel); });
  add({"Previous Keyframe", "Down", "previous_key"}, [this](Reel reel) { jump_to_key(reel, -1); });
  play_ = add({"Play or Pause", "Shift+Space", "play"}, [this](Reel reel) { context_.play_or_pause(reel); });
  add({"Next Keyframe", "Up", "next_key"}, [this](Reel reel) { jump_to_key(reel, 1); });
  add({"Last Frame", "Shift+Right", "last_frame"},
      [this](Reel reel) { context_.set_frame(context_.range(reel).last, reel); });
  add(
      {"Previous Frame", "Left"}, [this](Reel reel) { context_.set_frame(context_.frame(reel) - 1, reel); },
      false);
  add(
      {"Next Frame", "Right"}, [this](Reel reel) { context_.set_frame(context_.frame(reel) + 1, reel); },
      false);
}

NumberField *Timeline::add_frame_field(const QString &label, std::function<void(int, Gesture)> changed)
{
  auto *field = new NumberField(
      {.label = label, .whole = true, .least = -dna::largest_frame, .most = dna::largest_frame},
      [changed = std::move(changed)](double frame, Gesture gesture) { changed(int(frame), gesture); });
  field->setObjectName(label);
  header_->addWidget(field);
  return field;
}

void Timeline::jump_to_key(Reel reel, int direction)
{
  std::optional<int> nearest;
  const rna::Animation &animation =
      reel == Reel::Edit ? context_.sequence.state().animation : context_.shot().animation;
  for (const auto &[path, curve] : animation.curves()) {
    for (const rna::Key &key : *curve) {
      const int distance = (int(std::lround(key.frame)) - context_.frame(reel)) * direction;
      nearest = distance > 0 ? std::min(distance, nearest.value_or(distance)) : nearest;
    }
  }
  context_.set_frame(context_.frame(reel) + nearest.value_or(0) * direction, reel);
}

void Timeline::refresh()
{
  play_->setIcon(icon(context_.is_playing() ? "pause" : "play"));
  frame_->set_value(context_.shown_frame());
  start_->set_value(context_.range(Reel::Shot).first);
  end_->set_value(context_.range(Reel::Shot).last);
  start_->setEnabled(!context_.clip_range());
  end_->setEnabled(!context_.clip_range());
  sheet_->refresh();
}

} // namespace horopter::editors
