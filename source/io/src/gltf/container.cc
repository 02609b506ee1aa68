#include "container.hh"

#include "base/base64.hh"
#include "base/files.hh"

#include <meshoptimizer.h>

#include <charconv>

#include "textures.hh"

namespace horopter::io::gltf {

namespace {

size_t size_of(const Json &json)
{
  const double size = json.number_or(0.0);
  if (size < 0.0 || size > 0x1p40) {
    throw Error("a size or offset is {}", size);
  }
  return size_t(size);
}

std::string_view slice(std::string_view bytes, size_t offset, size_t size)
{
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw Error("it is cut off or damaged: it needs {} bytes where there are {}", offset + size,
                bytes.size());
  }
  return bytes.substr(offset, size);
}

template<typename Number> Number number_at(std::string_view bytes, size_t offset)
{
  Number number;
  std::memcpy(&number, &bytes[offset], sizeof(Number));
  return number;
}

/// A URI with its %20 and the like decoded.
std::string path_of(std::string_view uri)
{
  std::string path;
  for (size_t i = 0; i < uri.size(); i++) {
    uint8_t code = 0;
    const char *digits = uri.data() + i + 1;
    const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                           std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    path.push_back(is_escape ? char(code) : uri[i]);
    i += is_escape ? 2 : 0;
  }
  return path;
}

/// The JSON and the binary chunk.
std::pair<std::string_view, std::string_view> chunks_of(std::string_view glb)
{
  const auto word = [&](size_t offset) { return size_t(number_at<uint32_t>(slice(glb, offset, 4), 0)); };
  if (word(4) != 2) {
    throw Error("it is glTF {}, and only version 2 is read", word(4));
  }
  const std::string_view json = slice(glb, 20, word(12));
  const size_t next = 20 + json.size();
  return {json,
          next + 8 <= std::max(word(8), glb.size()) ? slice(glb, next + 8, word(next)) : std::string_view()};
}

std::string unpack_meshopt(const Json &packing, std::string_view packed)
{
  const size_t count = size_of(packing["count"]);
  const size_t stride = size_of(packing["byteStride"]);
  const std::string &mode = packing["mode"].text();
  const std::string filter = packing["filter"].text_or("NONE");
  const bool stride_fits = mode != "ATTRIBUTES"     ? (stride == 2 || stride == 4) && filter == "NONE"
                           : filter == "QUATERNION" ? stride == 8
                           : filter == "OCTAHEDRAL" || filter == "COLOR"
                               ? stride == 4 || stride == 8
                               : stride > 0 && stride <= 256 && stride % 4 == 0;
  if (!stride_fits || (mode == "TRIANGLES" && count % 3 != 0)) {
    throw Error("a meshopt buffer cannot hold {} items of {} bytes", count, stride);
  }
  std::string bytes(count * stride, '\0');
  const auto *const from = reinterpret_cast<const unsigned char *>(packed.data());
  const int failure =
      mode == "ATTRIBUTES"  ? meshopt_decodeVertexBuffer(bytes.data(), count, stride, from, packed.size())
      : mode == "TRIANGLES" ? meshopt_decodeIndexBuffer(bytes.data(), count, stride, from, packed.size())
                            : meshopt_decodeIndexSequence(bytes.data(), count, stride, from, packed.size());
  if (failure != 0) {
    throw Error("a meshopt buffer is damaged");
  }
  const std::map<std::string, void (*)(void *, size_t, size_t)> filters{
      {"OCTAHEDRAL", meshopt_decodeFilterOct},
      {"QUATERNION", meshopt_decodeFilterQuat},
      {"EXPONENTIAL", meshopt_decodeFilterExp},
      {"COLOR", meshopt_decodeFilterColor}};
  if (filters.contains(filter)) {
    filters.at(filter)(bytes.data(), count, stride);
  }
  return bytes;
}

/// Where rows of numbers lie in a buffer view.
struct Layout {
  std::string_view bytes;
  size_t offset;
  /// 0 is packed.
  size_t stride;
  size_t rows;
  int width;
  bool normalized;
};

template<typename Stored, typename Number> std::vector<Number> convert(const Layout &layout)
{
  const size_t row_size = layout.width * sizeof(Stored);
  const size_t stride = layout.stride != 0 ? layout.stride : row_size;
  if (stride < row_size || stride > 4096) {
    throw Error("rows of {} bytes cannot lie {} apart", row_size, stride);
  }
  const std::string_view bytes =
      slice(layout.bytes, layout.offset, layout.rows == 0 ? 0 : (layout.rows - 1) * stride + row_size);
  std::vector<Number> values(layout.rows * layout.width);
  for (size_t row = 0; row < layout.rows; row++) {
    for (int i = 0; i < layout.width; i++) {
      values[row * layout.width + i] = Number(number_at<Stored>(bytes, row * stride + i * sizeof(Stored)));
    }
  }
  if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Number>) {
    for (size_t i = 0; layout.normalized && i < values.size(); i++) {
      values[i] = std::max(values[i] / Number(std::numeric_limits<Stored>::max()), Number(-1));
    }
  }
  return values;
}

template<typename Number> std::vector<Number> convert(const Json &component_type, const Layout &layout)
{
  const int type = component_type.integer();
  if (type == 5121 || type == 5123 || type == 5125) {
    return type == 5121   ? convert<uint8_t, Number>(layout)
           : type == 5123 ? convert<uint16_t, Number>(layout)
                          : convert<uint32_t, Number>(layout);
  }
  // Indices are never signed.
  if constexpr (std::is_floating_point_v<Number>) {
    if (type == 5120 || type == 5122 || type == 5126) {
      return type == 5120   ? convert<int8_t, Number>(layout)
             : type == 5122 ? convert<int16_t, Number>(layout)
                            : convert<float, Number>(layout);
    }
  }
  throw Error("an accessor has the component type {}", type);
}

} // namespace

Container::Container(const Path &from, Path path) : path_(std::move(path))
{
  const std::string_view bytes = storage_.emplace_back(read_file(from));
  const auto [text, embedded] =
      bytes.starts_with("glTF") ? chunks_of(bytes) : std::pair(bytes, std::string_view());
  json_ = Json::parse(text);
  const Json &version = json_["asset"]["version"];
  if (!version.is_text() || !version.text().starts_with('2')) {
    throw Error("it is not glTF 2");
  }
  read_buffers(embedded);
  for (const std::string &stored : storage_) {
    stored_bytes_ += stored.size();
  }
  read_views();
}

void Container::count_unpacked(size_t bytes) const
{
  constexpr size_t allowance = size_t(128) << 20;
  constexpr size_t ratio = 1000;
  if ((unpacked_bytes_ += bytes) > allowance + ratio * stored_bytes_) {
    throw Error("it would unpack to more than {} times its size", ratio);
  }
}

void Container::read_buffers(std::string_view embedded)
{
  for (const Json &buffer : json_["buffers"].array()) {
    const Json &extensions = buffer["extensions"];
    const bool is_fallback = extensions["EXT_meshopt_compression"]["fallback"].bool_or(false) ||
                             extensions["KHR_meshopt_compression"]["fallback"].bool_or(false);
    if (!buffer["uri"] || is_fallback) {
      buffers_.push_back(buffers_.empty() ? embedded : std::string_view());
      continue;
    }
    const std::string &uri = buffer["uri"].text();
    if (std::optional<std::string> data = data_of(uri)) {
      buffers_.emplace_back(storage_.emplace_back(*std::move(data)));
      continue;
    }
    const std::optional<Path> file = find_file(path_.parent_path(), reference_of(uri));
    if (!file) {
      throw Error("its buffer {} is missing", path_of(uri));
    }
    buffers_.emplace_back(storage_.emplace_back(read_file(*file)));
    if (buffers_.back().size() < size_of(buffer["byteLength"])) {
      throw Error("its buffer {} is cut off: it has {} of {} bytes", path_of(uri), buffers_.back().size(),
                  size_of(buffer["byteLength"]));
    }
  }
}

void Container::read_views()
{
  const auto bytes_of = [&](const Json &range) {
    item("buffers", range["buffer"]);
    return slice(buffers_[range["buffer"].integer()], size_of(range["byteOffset"]),
                 size_of(range["byteLength"]));
  };
  for (const Json &view : json_["bufferViews"].array()) {
    const Json &extensions = view["extensions"];
    const Json &packing = extensions[extensions["KHR_meshopt_compression"] ? "KHR_meshopt_compression"
                                                                           : "EXT_meshopt_compression"];
    count_unpacked(size_of(packing["count"]) * std::min<size_t>(size_of(packing["byteStride"]), 256));
    views_.push_back(packing ? storage_.emplace_back(unpack_meshopt(packing, bytes_of(packing)))
                             : bytes_of(view));
  }
}

std::string Container::reference_of(const std::string &uri) const
{
  // Some exporters leave a % in a file's name as it is.
  const std::string decoded = path_of(uri);
  const Path folder = path_.parent_path();
  return decoded != uri && !find_file(folder, decoded) && find_file(folder, uri) ? uri : decoded;
}

std::vector<Path> Container::files() const
{
  std::vector<Path> found;
  for (const char *list : {"buffers", "images"}) {
    for (const Json &entry : json_[list].array()) {
      if (entry["uri"] && !entry["uri"].text().starts_with("data:")) {
        found.push_back(expected_file(path_.parent_path(), reference_of(entry["uri"].text())));
      }
    }
  }
  return found;
}

const Json &Container::item(const char *list, const Json &index) const
{
  const Json::Array &items = json_[list].array();
  if (!index.is_number() || index.integer() < 0 || size_t(index.integer()) >= items.size()) {
    throw Error("it refers to item {} of its {} {}", index.dump(), items.size(), list);
  }
  return items[index.integer()];
}

std::string_view Container::view(const Json &index) const
{
  item("bufferViews", index);
  return views_[index.integer()];
}

template<typename Number> std::vector<Number> Container::read_accessor(const Json &accessor, int width) const
{
  const auto layout = [&](const Json &place, size_t rows, int columns) {
    return Layout{view(place["bufferView"]),
                  size_of(place["byteOffset"]),
                  size_of(item("bufferViews", place["bufferView"])["byteStride"]),
                  rows,
                  columns,
                  accessor["normalized"].bool_or(false)};
  };
  const size_t rows = size_of(accessor["count"]);
  count_unpacked(rows * width * sizeof(Number));
  std::vector<Number> values = accessor["bufferView"]
                                   ? convert<Number>(accessor["componentType"], layout(accessor, rows, width))
                                   : std::vector<Number>(rows * width);
  if (const Json &sparse = accessor["sparse"]) {
    const size_t count = size_of(sparse["count"]);
    const auto places =
        convert<uint32_t>(sparse["indices"]["componentType"], layout(sparse["indices"], count, 1));
    const auto changes = convert<Number>(accessor["componentType"], layout(sparse["values"], count, width));
    for (size_t i = 0; i < count; i++) {
      if (places[i] >= rows) {
        throw Error("a sparse accessor changes item {} of {}", places[i], rows);
      }
      std::copy_n(&changes[i * width], width, &values[size_t(places[i]) * width]);
    }
  }
  return values;
}

Table Container::floats(const Json &index) const
{
  if (!index) {
    return {};
  }
  static const std::map<std::string, int> widths{
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  const Json &accessor = item("accessors", index);
  const auto width = widths.find(accessor["type"].text());
  if (width == widths.end()) {
    throw Error("an accessor has the type {}", accessor["type"].text());
  }
  return {read_accessor<float>(accessor, width->second), width->second};
}

std::vector<uint32_t> Container::indices(const Json &index) const
{
  return read_accessor<uint32_t>(item("accessors", index), 1);
}

std::optional<std::string> data_of(std::string_view uri)
{
  if (!uri.starts_with("data:")) {
    return std::nullopt;
  }
  return from_base64(std::string(uri.substr(uri.find(',') + 1)));
}

} // namespace horopter::io::gltf
