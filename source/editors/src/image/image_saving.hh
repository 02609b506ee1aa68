#pragma once

#include "window/context.hh"

namespace horopter::editors {

struct ShownPicture {
  image::Frame picture;
  draw::ImageView view;
  dna::ViewStereo stereo;
  /// Never overwritten.
  std::vector<Path> inputs;
};

/// A name to suggest for a still of a source: that of its file without the eye, with the frame of a movie,
/// and then `word`.
Path name_for_copy(const image::Source &source, int frame, const std::string &word);

// These write in the background, and ask before replacing any file but `path`.
void save_pair(QWidget *parent, Context &context, const ShownPicture &shown, const Path &path);
void save_as_shown(QWidget *parent, Context &context, const ShownPicture &shown, const Path &path);

} // namespace horopter::editors
