#include "file_type.hh"

#include "base/files.hh"
#include "image/clip.hh"

namespace horopter::image {
namespace {

const std::vector<FileType> &file_types()
{
  using enum FileType::Kind;
  using enum FileType::Holds;
  static const std::vector<FileType> types = [] {
    std::vector<FileType> all{
        {".exr", Exr, {16, 32}, true},
        {".sxr", Exr, {16, 32}, true},
        {".png", Png, {8, 16}, true},
        {".pns", Png, {8, 16}, true, Packed},
        {".jpg", Jpeg, {8}},
        {".jpeg", Jpeg, {8}},
        {".jps", Jpeg, {8}, false, Packed},
        {".mpo", Jpeg, {8}, false, TwoViews},
        {".tif", Tiff, {8, 16, 32}, true},
        {".tiff", Tiff, {8, 16, 32}, true},
        {".dpx", Other, {10, 8, 12, 16}, true},
        {".tga", Other, {8}, true},
        {".bmp", Other, {8}},
        {".webp", Other, {8}, true},
        {".ppm", Other, {8, 16}},
        {".hdr", Other, {32}},
        {".mp4", Movie},
        {".m4v", Movie},
        {".mov", Movie},
        {".mkv", Movie},
        {".mk3d", Movie},
    };
    for (const char *extension : {".avi", ".webm", ".mxf", ".ts", ".mts", ".m2ts"}) {
      all.push_back({extension, MovieInput});
    }
    for (const char *extension :
         {".arw",  ".avif", ".cin", ".cr2", ".cr3", ".dds", ".dng", ".fits", ".gif", ".heic",
          ".heif", ".iff",  ".j2k", ".jp2", ".jxl", ".nef", ".orf", ".pbm",  ".pfm", ".pgm",
          ".pic",  ".pnm",  ".psd", ".raf", ".rgb", ".rla", ".rw2", ".sgi",  ".tx"}) {
      all.push_back({extension, StillInput});
    }
    return all;
  }();
  return types;
}

} // namespace

const FileType *find_file_type(const Path &path)
{
  const auto found = std::ranges::find(file_types(), lowercase_extension(path), &FileType::extension);
  return found == file_types().end() ? nullptr : &*found;
}

std::string writable_extensions()
{
  std::string list;
  for (const FileType &type : file_types()) {
    if (type.is_writable()) {
      list += fmt::format("{}{}", list.empty() ? "" : " ", type.extension);
    }
  }
  return list;
}

bool is_movie(const Path &path)
{
  const FileType *type = find_file_type(path);
  return type && (type->kind == FileType::Kind::Movie || type->kind == FileType::Kind::MovieInput);
}

bool can_keep_passes(const Path &path)
{
  const FileType *type = find_file_type(path);
  return type && type->kind == FileType::Kind::Exr;
}

bool is_picture(const Path &path)
{
  return find_file_type(path) != nullptr;
}

} // namespace horopter::image
