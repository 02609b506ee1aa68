#pragma once

#include "image/source.hh"
#include "window/context.hh"

class QMenu;
class QWidget;

namespace horopter::editors {

/// What the tools need of the image editor.
struct PictureShelf {
  /// The files that it shows, if any, and how it reads them.
  std::function<std::pair<std::vector<Path>, image::SourceSettings>()> shown_files;
  std::function<std::optional<image::Frame>()> shown_picture;
  std::function<void(const std::vector<Path> &)> show_files;
};

/// Convert, Picture Info, and the spherical mirror's mesh and alignment grid.
void add_picture_tools(QWidget &window, QMenu &menu, Context &context, const PictureShelf &shelf);

/// As `--frames` has them. Empty text gives none, which to an operator means all.
std::vector<int> frames_of(const std::string &text);

/// In the status bar, from any thread.
void report_files(const std::vector<Path> &files);

} // namespace horopter::editors
