#pragma once

#include "base/error.hh"
#include "rna/json.hh"

#include <atomic>
#include <cstring>
#include <deque>
#include <optional>

namespace horopter::io::gltf {

using rna::Json;

/// Numbers in rows of `width`.
struct Table {
  std::vector<float> values;
  int width = 1;

  size_t rows() const { return values.size() / width; }

  /// As vectors or matrices of floats. Throws unless that is their width.
  template<typename Row> std::vector<Row> as() const
  {
    if (!values.empty() && width * sizeof(float) != sizeof(Row)) {
      throw Error("an accessor has {} components where {} belong", width, sizeof(Row) / sizeof(float));
    }
    std::vector<Row> result(rows());
    std::ranges::copy(values, reinterpret_cast<float *>(result.data()));
    return result;
  }
};

/// A .gltf or .glb file with its buffers. Safe on any thread. Whatever lies outside them throws.
class Container {
public:
  /// It is read from `from`, and taken to lie at `path`.
  Container(const Path &from, Path path);
  Container(const Container &) = delete;
  Container &operator=(const Container &) = delete;

  const Json &json() const { return json_; }
  const Path &path() const { return path_; }

  /// The name of the file that a URI means, for find_file().
  std::string reference_of(const std::string &uri) const;
  /// The buffers and pictures that lie beside it.
  std::vector<Path> files() const;

  /// The item of a top-level list, such as "meshes".
  const Json &item(const char *list, const Json &index) const;

  /// A buffer view's bytes, decompressed.
  std::string_view view(const Json &index) const;

  /// An accessor's values; none if `index` is null. Normalised integers become fractions.
  Table floats(const Json &index) const;
  std::vector<uint32_t> indices(const Json &index) const;

private:
  void read_buffers(std::string_view embedded);
  void read_views();
  /// Throws once all that was unpacked is out of proportion to the files' size.
  void count_unpacked(size_t bytes) const;
  template<typename Number> std::vector<Number> read_accessor(const Json &accessor, int width) const;

  Path path_;
  Json json_;
  std::deque<std::string> storage_;
  std::vector<std::string_view> buffers_;
  std::vector<std::string_view> views_;
  size_t stored_bytes_ = 0;
  mutable std::atomic<size_t> unpacked_bytes_ = 0;
};

/// The bytes in a `data:` URI; nothing for any other.
std::optional<std::string> data_of(std::string_view uri);

} // namespace horopter::io::gltf
