#pragma once

#include "base/files.hh"
#include "rna/json.hh"

#include <functional>
#include <set>

// What the files of shots and of edits have in common.

namespace horopter::io {

struct DocumentFormat {
  const char *name;
  /// As in "shot".
  const char *noun;
  int version;

  /// The keys that a file starts with, then those of `stored`.
  rna::Json file_of(const rna::Json &stored) const
  {
    rna::Json::Object keys{{"format", name}, {"version", version}};
    keys.append_range(stored.object());
    return keys;
  }

  void check(const rna::Json &json) const
  {
    if (!json.is_object() || json["format"] != rna::Json(name)) {
      throw Error(R"(it is not {} {}, which has "format": "{}")", *noun == 'e' ? "an" : "a", noun, name);
    }
    if (json["version"] && !json["version"].is_number()) {
      throw Error(R"(its "version" is not a number)");
    }
    if (const int found = json["version"].integer_or(version); found > version) {
      throw Error("it is a version {} {} from a newer Horopter; this one reads version {}", found, noun,
                  version);
    }
    require_unique_keys(json);
  }

  /// Of two keys with one name, as a bad merge leaves them, one would be dropped.
  static void require_unique_keys(const rna::Json &json)
  {
    if (json.is_array()) {
      std::ranges::for_each(json.array(), require_unique_keys);
    }
    else if (json.is_object()) {
      std::set<std::string_view> seen;
      for (const auto &[key, value] : json.object()) {
        if (!seen.insert(key).second) {
          throw Error("two are called '{:.60}' in one place", key);
        }
        require_unique_keys(value);
      }
    }
  }
};

/// What the paths in a file are relative to.
inline Path folder_of(const Path &file)
{
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file)).parent_path();
}

/// Gives `read` the file's text, and puts the file's name before its errors.
inline void read_document(const Path &path, const std::function<void(std::string_view)> &read,
                          uintmax_t most_megabytes = 256)
{
  require_readable(path);
  try {
    if (std::filesystem::file_size(path) > most_megabytes << 20) {
      throw Error("it is larger than {} MB", most_megabytes);
    }
    read(read_file(path));
  }
  catch (const Error &error) {
    throw Error("{}: {}", path, error.what());
  }
}

} // namespace horopter::io
