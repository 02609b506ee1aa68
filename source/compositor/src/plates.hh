#pragma once

#include "image/source.hh"
#include "layer.hh"

namespace horopter::compositor {

/// Changes when one of the files does.
Key stamp_of(const std::vector<Path> &files);

/// The files that Image nodes read, kept open from one evaluation to the next.
class Plates {
public:
  struct Plate {
    std::shared_ptr<const image::Source> source;
    /// The same for the same paths and settings.
    Key identity;
  };

  /// Anew, if its files have been replaced.
  Plate open(const std::vector<Path> &paths, const image::SourceSettings &settings);

  /// Changes when a file of the frame does. With `look_again`, the plate is opened anew for a frame that was
  /// not there before. Throws if it is missing.
  Key frame_key(Plate &plate, int frame, bool look_again);

  /// Closes those that have not been opened since the last call.
  void close_idle();

private:
  struct Entry {
    std::vector<Path> paths;
    image::SourceSettings settings;
    std::shared_ptr<const image::Source> source;
    /// Of the first frame's files, from which the source has its format, or of the movie that it holds open.
    Key stamp = 0;
    bool is_in_use = true;

    void reopen();
    Key stamp_now() const;
  };
  std::map<Key, Entry> entries_;
};

} // namespace horopter::compositor
