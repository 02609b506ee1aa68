#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <stdexcept>

/// Paths print bare, with no quotes.
template<> struct fmt::formatter<std::filesystem::path> : fmt::formatter<fmt::string_view> {
  auto format(const std::filesystem::path &path, format_context &context) const
  {
    return formatter<string_view>::format(path.native(), context);
  }
};

namespace horopter {

using Path = std::filesystem::path;

/// A job that failed. The message is for the user: it names the file and the cause.
class Error : public std::runtime_error {
public:
  template<typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args &&...args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...))
  {
  }
};

/// A request that is wrong whatever the files hold: exit status 2 on the command line.
class UsageError : public Error {
public:
  using Error::Error;
};

/// The user stopped the job.
class Cancelled : public std::runtime_error {
public:
  Cancelled() : std::runtime_error("cancelled") {}
};

} // namespace horopter
