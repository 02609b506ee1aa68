#include "launch_app.hh"

namespace horopter::creator {

int launch_app(const std::vector<Path> & /*files*/)
{
  throw UsageError("this build has no app: give a verb. See `horopter --help`");
}

} // namespace horopter::creator
