#pragma once

#include "render/depth_script.hh"
#include "rna/json.hh"

namespace horopter::operators {

/// A jump is at a cut of an edit.
enum class FaultKind { Budget, Divergence, Window, Vertical, Color, Flat, Swapped, Missing, Jump };

/// As reports have it.
std::string_view name(FaultKind kind);

struct Fault {
  int frame = 1;
  FaultKind kind = FaultKind::Budget;
  std::string message;
};

struct CheckedFrame {
  int frame = 1;
  optics::DepthReport depth;
  /// Why the frame could not be judged, if it could not.
  std::string note;
  /// In an edit: the strip that shows, and the parallax of its subject in percent of the width.
  std::string strip;
  std::optional<float> subject;
};

struct Check {
  /// What was checked.
  std::string title;
  optics::Screen screen;
  std::vector<CheckedFrame> frames;
  /// In order of frame.
  std::vector<Fault> faults;
  /// Of an edit.
  std::vector<render::ScriptCut> cuts;
  /// A frame as a pair, for a report to show. It may throw.
  std::function<image::Image(int frame)> picture;
};

/// Through the scene's geometry or, for a graph that renders nothing, in its finished pictures. No frames
/// means all. The renderer must outlive the result's `picture`.
Check check_shot(const dna::Shot &shot, std::vector<int> frames, render::Renderer &renderer,
                 const Progress &progress = {});

struct PictureInputs {
  std::vector<Path> files;
  image::SourceSettings settings;
  /// Replaces the projection that the files give.
  std::optional<image::Lens> lens;
};

/// Throws if the files cannot be read at all. An eye or a frame that is missing is a fault.
Check check_pictures(const PictureInputs &inputs, std::vector<int> frames, const optics::Screen &screen,
                     const Progress &progress = {});
/// One picture in memory.
Check check_picture(const image::Image &picture, int frame, const optics::Screen &screen);

/// Why a picture that is warped for a projector has no figures.
inline constexpr const char *warped_note =
    "warped for a projector, which bends parallax. Check the shot or its dome masters";

/// Whether the eyes' rows are far enough apart to be a fault, in a picture of this height.
bool rows_are_apart(const optics::DepthReport &depth, int height);

/// "cardboard" or "stretched" for a roundness that an audience would notice, and otherwise empty.
std::string_view roundness_remark(float roundness);

/// For people. Runs of frames with the same kind of fault make one entry.
std::string check_summary(const Check &check);
rna::Json check_json(const Check &check);
/// One page that needs no other file, with a chart of depth over time and the worst frames.
std::string check_html(const Check &check);

} // namespace horopter::operators
