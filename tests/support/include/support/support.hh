#pragma once

#include "base/error.hh"
#include "base/log.hh"

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

namespace horopter::test {

/// A new empty folder, removed with all that it holds.
class TemporaryFolder {
public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;
  ~TemporaryFolder();

  const Path &path() const { return path_; }
  Path operator/(const Path &name) const { return path_ / name; }
  /// Relative paths of all files below the folder, hidden ones too, sorted.
  std::vector<std::string> files() const;

private:
  Path path_;
};

/// Collects warnings while it lives.
class Warnings {
public:
  Warnings();
  Warnings(const Warnings &) = delete;
  Warnings &operator=(const Warnings &) = delete;
  ~Warnings();

  std::vector<std::string> messages;

private:
  MessageSink previous_;
};

/// A file of the optional folder of real scenes, plates and measurements, such as "data/plates/demo.jps".
Path shared_file(const Path &name);

/// Passes if `action` throws an Error whose message holds all of `parts`.
testing::AssertionResult fails_with(const std::function<void()> &action,
                                    const std::vector<std::string> &parts);

} // namespace horopter::test

#define SKIP_WITHOUT_SHARED_FILES()                                                                          \
  if (!std::filesystem::exists(horopter::test::shared_file("data"))) {                                       \
    GTEST_SKIP() << "needs the real files of ../shared";                                                     \
  }
