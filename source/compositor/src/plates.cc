#include "plates.hh"

#include "base/signature.hh"

namespace horopter::compositor {

Key stamp_of(const std::vector<Path> &files)
{
  Key stamp = combine(0, files_signature(files));
  for (const Path &file : files) {
    stamp = combine(stamp, file.native());
  }
  return stamp;
}

void Plates::Entry::reopen()
{
  source = std::make_shared<const image::Source>(paths, settings);
  stamp = stamp_now();
}

Key Plates::Entry::stamp_now() const
{
  return stamp_of(source->files(source->clip().frames.front()));
}

Plates::Plate Plates::open(const std::vector<Path> &paths, const image::SourceSettings &settings)
{
  Key identity = combine(combine(Key(settings.layout), settings.swap_eyes), settings.color_space);
  for (const Path &path : paths) {
    identity = combine(identity, path.native());
  }
  Entry &entry = entries_.try_emplace(identity, paths, settings).first->second;
  if (!entry.source || entry.stamp != entry.stamp_now()) {
    entry.reopen();
  }
  entry.is_in_use = true;
  return {entry.source, identity};
}

Key Plates::frame_key(Plate &plate, int frame, bool look_again)
{
  Entry &entry = entries_.at(plate.identity);
  const std::vector<int> &frames = entry.source->clip().frames;
  const bool is_new = !entry.source->is_still() && (frame < frames.front() || frame > frames.back());
  if (is_new && look_again) {
    entry.reopen();
  }
  plate.source = entry.source;
  entry.source->require_frames({&frame, 1});
  return combine(combine(plate.identity, stamp_of(entry.source->files(frame))), frame);
}

void Plates::close_idle()
{
  std::erase_if(entries_, [](const auto &entry) { return !entry.second.is_in_use; });
  for (auto &[identity, entry] : entries_) {
    entry.is_in_use = false;
  }
}

} // namespace horopter::compositor
