#include "movie/mp4_boxes.hh"

#include "binary.hh"

#include <fstream>

namespace horopter::image {
namespace {

constexpr uint64_t box_header = 8;

struct Box {
  uint64_t start = 0;
  uint64_t end = 0;
  std::string type = {};
};

std::string read_at(std::istream &file, uint64_t offset, size_t length)
{
  std::string bytes(length, '\0');
  file.clear();
  file.seekg(std::streamoff(offset)).read(bytes.data(), std::streamsize(length));
  return bytes;
}

/// The boxes that start `skip` bytes into `parent`.
std::vector<Box> children(std::istream &file, const Box &parent, uint64_t skip = box_header)
{
  std::vector<Box> boxes;
  for (uint64_t at = parent.start + skip; at + box_header <= parent.end; at = boxes.back().end) {
    const std::string head = read_at(file, at, 2 * box_header);
    const uint64_t size =
        big_endian(head, 0, 4) == 1 ? big_endian(head, box_header, 8) : big_endian(head, 0, 4);
    if (size < box_header || size > parent.end - at) {
      break;
    }
    boxes.push_back({at, at + size, head.substr(4, 4)});
  }
  return boxes;
}

Box child(std::istream &file, const Box &parent, std::string_view type, uint64_t skip = box_header)
{
  const std::vector<Box> boxes = children(file, parent, skip);
  const auto found = std::ranges::find(boxes, type, &Box::type);
  return found == boxes.end() ? Box() : *found;
}

/// From `moov` down to the first video track's sample entry; empty if there is none.
std::vector<Box> path_to_sample_entry(std::istream &file, const Path &path)
{
  const Box movie = child(file, {0, std::filesystem::file_size(path)}, "moov", 0);
  for (const Box &track : children(file, movie)) {
    const Box media = child(file, track, "mdia");
    const Box information = child(file, media, "minf");
    const Box tables = child(file, information, "stbl");
    const Box descriptions = child(file, tables, "stsd");
    const std::vector<Box> entries = children(file, descriptions, box_header + 8);
    if (!child(file, information, "vmhd").type.empty() && !entries.empty()) {
      return {movie, track, media, information, tables, descriptions, entries.front()};
    }
  }
  return {};
}

} // namespace

std::string make_box(std::string_view type, std::string_view contents)
{
  return to_big_endian(box_header + contents.size(), 4).append(type).append(contents);
}

std::string read_video_box(const Path &path, std::string_view type)
{
  constexpr uint64_t visual_fields = 78;
  constexpr uint64_t longest = 1024;
  std::ifstream file(path, std::ios::binary);
  const std::vector<Box> boxes = path_to_sample_entry(file, path);
  const Box box = boxes.empty() ? Box() : child(file, boxes.back(), type, box_header + visual_fields);
  return box.type.empty()
             ? ""
             : read_at(file, box.start + box_header, std::min(box.end - box.start - box_header, longest));
}

void add_video_boxes(const AtomicFile &target, std::string_view boxes)
{
  std::fstream file(target.temporary_path(), std::ios::binary | std::ios::in | std::ios::out);
  const std::vector<Box> parents = path_to_sample_entry(file, target.temporary_path());
  if (!parents.empty()) {
    const Box &movie = parents.front();
    std::string bytes = read_at(file, movie.start, movie.end - movie.start);
    bytes.insert(parents.back().end - movie.start, boxes);
    for (const Box &parent : parents) {
      bytes.replace(parent.start - movie.start, 4,
                    to_big_endian(parent.end - parent.start + boxes.size(), 4));
    }
    file.seekp(std::streamoff(movie.start)).write(bytes.data(), std::streamsize(bytes.size())).flush();
  }
  if (parents.empty() || !file) {
    throw Error("{}: cannot write its stereo and panorama tags", target.target());
  }
}

} // namespace horopter::image
