#include "base/files.hh"
#include "support/support.hh"

#include "targets.hh"

namespace horopter::fuzz {

namespace {

/// A file whose name starts with `found` once made a parser crash or hang. The others are valid.
TEST(Parsers, TakeTheirValidInputsAndSurviveThoseThatOnceBrokeThem)
{
  const test::Warnings quiet;
  for (const auto &[name, target] : targets()) {
    for (const Path &file :
         std::vector<Path>(std::filesystem::directory_iterator("tests/fuzz/inputs/" + name), {})) {
      SCOPED_TRACE(file);
      EXPECT_TRUE(accepts(target, read_file(file)) || file.filename().native().starts_with("found"));
    }
  }
}

} // namespace

} // namespace horopter::fuzz
