#pragma once

#include "dna/shot.hh"
#include "rna/access.hh"
#include "widgets/gesture.hh"

class QAction;

namespace horopter::editors {

class Context;

/// A document's keyframes, by path and at the current frame.
struct Keying {
  std::function<rna::Value(const std::string &)> get;
  std::function<bool(const std::string &)> is_animated;
  std::function<bool(const std::string &)> has_key_here;
  std::function<void(const std::string &)> toggle_key;
  std::function<void(const std::string &)> clear_keys;
};

/// A described struct that fields show and change by path.
struct Binding {
  std::function<rna::ConstRef()> root;
  std::function<void(const std::string &, const rna::Value &, Gesture)> set;
  /// Only where the root is a shot or an edit.
  std::optional<Keying> keying = {};

  const rna::Property &property(const std::string &path) const;
  rna::Value get(const std::string &path) const;
};

using BindingPointer = std::shared_ptr<const Binding>;

/// Changes are steps of undo.
BindingPointer bind_shot(Context &context);
BindingPointer bind_edit(Context &context);

/// For settings outside the shot, which must outlive the fields.
BindingPointer bind_struct(rna::Ref settings, std::function<void()> changed);

/// For settings that are another way to put some of the shot's: `read` makes them, and `write` takes them
/// back with the name of the one that changed.
BindingPointer bind_derived(Context &context, std::function<rna::Box(const dna::Shot &)> read,
                            std::function<void(dna::Shot &, const rna::Box &, const std::string &)> write);

/// The settings with each relative path taken from `folder`.
rna::Box with_paths_from(const Path &folder, const rna::Box &settings);

/// One property in a panel.
struct Row {
  BindingPointer binding;
  std::string path;
  /// Empty is the property's own.
  std::string label = {};
  bool enabled = true;
};

/// A panel that folds away under its title. One with no title is always open.
struct Section {
  std::string title;
  std::vector<Row> rows = {};
  /// Shown as buttons, after the rows.
  std::vector<QAction *> actions = {};
  bool enabled = true;
  bool starts_folded = false;
};

using Sections = std::vector<Section>;

/// All that RNA says of the struct at `path`: its values under `title`, then a section for each inner struct.
Sections sections_of(const BindingPointer &binding, const std::string &path, const std::string &title);

/// Takes the rows at or below these paths out of `sections`, in the order given.
std::vector<Row> take_rows(Sections &sections, const std::vector<std::string> &paths);

} // namespace horopter::editors
