#pragma once

#include "base/progress.hh"
#include "dna/edit.hh"
#include "image/remap.hh"

#include <atomic>
#include <mutex>

namespace horopter::render {

/// What a strip's files hold.
struct Footage {
  /// Differs whenever files are read again.
  uint64_t id = 0;
  /// Without any strip's tweak.
  std::optional<dna::Shot> shot;
  /// Null for a shot.
  std::shared_ptr<const image::Source> pictures;
  /// For pictures of a dome or panorama, to the view of its front that an edit shows.
  std::optional<image::Remap> to_front;
  /// Whether it is a shot with a scene to draw, and not only a graph of plates.
  bool is_scene = false;
  image::Format format;
  bool is_stereo = true;
  int first = 1;
  int last = 1;
  /// Scenes and stills have a picture for any frame.
  bool is_endless = false;
  bool is_movie = false;
  /// Unless its files record none.
  std::optional<float> fps;
  bool has_sound = false;
  std::vector<Path> inputs;

  /// The frame that a strip shows at a frame of the edit. Under a transition, its last one may have to hold.
  int frame_for(const dna::Strip &strip, int frame) const;
  /// Of pictures, in `format`.
  image::Frame picture(int frame) const;
  /// The shot with the strip's tweak.
  dna::Shot shot_for(const dna::Strip &strip) const;
  /// Differs between strips whose pictures may, at the same source frame.
  std::string key_for(const dna::Strip &strip) const;
};

/// The size of a picture once it is fitted into a frame of square pixels.
int2 fitted_size(const image::Format &picture, int2 frame);

/// The files of an edit's strips, each opened once and when first needed. Safe on any thread.
class Media {
public:
  using OpenShot = std::function<dna::Shot(const Path &, const Progress &)>;

  explicit Media(OpenShot open_shot) : open_shot_(std::move(open_shot)) {}

  /// For a strip that is not black. Throws, naming the file, if it cannot be read, is a shot for a dome, or
  /// lacks an eye and the strip is not flat.
  std::shared_ptr<const Footage> footage(const dna::Strip &strip, const Progress &progress = {});

  struct Known {
    std::shared_ptr<const Footage> footage;
    std::string error;
  };
  /// What footage() has found so far, if anything. Never waits for a file.
  Known known(const dna::Strip &strip) const;

  /// Forgets files that have changed or could not be read.
  void refresh();
  /// The same for one strip's files.
  void refresh(const dna::Strip &strip);
  /// Counts the refreshes, after which finished renders are looked for again.
  uint64_t generation() const { return generation_; }

private:
  struct Entry : Known {
    std::string signature;
  };

  Footage open(const dna::Strip &strip, const Progress &progress) const;

  OpenShot open_shot_;
  std::mutex opening_;
  mutable std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::atomic<uint64_t> generation_ = 0;
};

} // namespace horopter::render
