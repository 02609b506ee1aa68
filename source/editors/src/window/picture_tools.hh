#pragma once

#include "image/shown_files.hh"
#include "window/context.hh"

class QMenu;
class QWidget;

namespace horopter::editors {

/// What the tools need of the image editor.
struct PictureShelf {
  /// The files that it shows, if any, and how it reads them.
  std::function<ShownFiles()> shown_files;
  std::function<std::optional<image::Frame>()> shown_picture;
  std::function<void(const ShownFiles &)> show_files;
  /// In the compositor.
  std::function<void(const std::string &)> show_node;
};

/// Picture Info, Mend Pair and Convert.
void add_picture_tools(QWidget &window, QMenu &menu, Context &context, const PictureShelf &shelf);

/// The Convert dialog, filled in so far.
void ask_to_convert(QWidget &window, Context &context, const ShownFiles &input, const Path &output = {},
                    const image::OutputSettings &encoding = {}, const std::string &frames = {});

/// As `--frames` has them. Empty text gives none, which to an operator means all.
std::vector<int> frames_of(const std::string &text);

/// In the status bar, from any thread.
void report_files(const std::vector<Path> &files);

} // namespace horopter::editors
