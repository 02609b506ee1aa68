#include "editors/app.hh"

extern "C" int horopter_app(const std::vector<horopter::Path> &files)
{
  return horopter::editors::run_app(files, HOROPTER_VERSION);
}
