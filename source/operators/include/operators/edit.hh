#pragma once

#include "kernel/strips.hh"
#include "operators/check.hh"
#include "operators/open.hh"
#include "render/frames.hh"

// What a user does with an edit, where its strips' files matter. The rest is in kernel/strips.hh.

namespace horopter::operators {

using MediaPointer = std::shared_ptr<render::Media>;

/// Opens shots as open_shot() does, each with the clip and the assignments of `for_shots`.
MediaPointer make_media(const ShotInputs &for_shots = {});

/// By its extension: an edit, or a list that becomes one.
bool is_edit_input(const Path &path);

struct OpenEdit {
  dna::Edit edit;
  MediaPointer media;
};

/// An edit or an edit decision list, if the first file is one, with a strip added for each other file. An
/// assignment to a path that an edit lacks goes to each shot for as long as the media lasts, or is refused
/// if the edit is `to_be_saved`.
OpenEdit open_edit(const ShotInputs &inputs, bool to_be_saved = false, const Progress &progress = {});

/// Throws a UsageError unless `path` ends in .hedit.
void require_edit_path(const Path &path);
void save_edit(const dna::Edit &edit, const Path &path);

struct EdlOptions {
  /// Where to look for the clips, in its folders too. Empty is the list's own folder.
  Path media_folder;
  /// Zero goes by the timecodes and the clips.
  float fps = 0.0f;
};

/// Clips are found by name, whatever their extension, and a shot is preferred. Those that are missing are
/// named in a warning, and keep their strips.
dna::Edit import_edl(const Path &path, const EdlOptions &options, render::Media &media,
                     const Progress &progress = {});

struct AddOptions {
  /// By default after the edit's end.
  std::optional<int> start;
  /// The strip runs from the first of these frames of the footage to the last. None means all of it.
  std::vector<int> frames;
  /// By default the file's.
  std::string name;
};

/// Adds what `strip` has the path of, and returns its name.
/// The first strip gives an edit its size and rate, and its screen if it is a shot.
std::string add_strip(dna::Edit &edit, render::Media &media, dna::Strip strip, const AddOptions &options = {},
                      const Progress &progress = {});

/// As kernel::trim_strip(), but no further than the footage goes, if that is known.
void trim_strip(dna::Edit &edit, const render::Footage *footage, const std::string &strip,
                kernel::StripEnd which, int frame);

/// Draws shots as the viewport does, and returns the files written. Call it on a thread that has no OpenGL
/// context in use. Both throw before the first frame if any footage is missing.
std::vector<Path> preview_edit(const dna::Edit &edit, const MediaPointer &media,
                               const render::Request &request, const Progress &progress = {});
/// Path-traces and composites the frames of shots that have no finished render.
std::vector<Path> render_edit(const dna::Edit &edit, const MediaPointer &media,
                              const render::Request &request, const Progress &progress = {});

/// Each frame as it is shifted and fitted, against the edit's screen, and each cut. No frames means all.
Check check_edit(const dna::Edit &edit, const MediaPointer &media, std::vector<int> frames = {},
                 const Progress &progress = {});

/// The edit's properties, and what each strip's files hold or why they cannot be read.
rna::Json edit_info(const dna::Edit &edit, render::Media &media);
std::string edit_summary(const dna::Edit &edit, render::Media &media);

} // namespace horopter::operators
