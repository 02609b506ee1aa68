#include "support/support.hh"

#include <algorithm>
#include <cstdlib>

namespace horopter::test {
namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder()
{
  std::string name = fs::temp_directory_path() / "horopter-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw Error("{}: cannot make a temporary folder", name);
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder()
{
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::vector<std::string> TemporaryFolder::files() const
{
  std::vector<std::string> names;
  for (const auto &entry : fs::recursive_directory_iterator(path_)) {
    if (!entry.is_directory()) {
      names.push_back(entry.path().lexically_relative(path_));
    }
  }
  std::ranges::sort(names);
  return names;
}

Warnings::Warnings()
    : previous_(set_message_sink([this](Severity severity, const std::string &message) {
        if (severity == Severity::Warning) {
          messages.push_back(message);
        }
      }))
{
}

Warnings::~Warnings()
{
  set_message_sink(std::move(previous_));
}

Path shared_file(const Path &name)
{
  static const Path folder = fs::absolute("../shared");
  return folder / name;
}

testing::AssertionResult fails_with(const std::function<void()> &action,
                                    const std::vector<std::string> &parts)
{
  try {
    action();
  }
  catch (const Error &error) {
    for (const std::string &part : parts) {
      if (!std::string_view(error.what()).contains(part)) {
        return testing::AssertionFailure() << '"' << error.what() << "\" lacks \"" << part << '"';
      }
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "no error";
}

} // namespace horopter::test
