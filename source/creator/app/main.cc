#include "editors/app.hh"

extern "C" int horopter_app(int count, char **words)
{
  return horopter::editors::run_app(count, words, HOROPTER_VERSION);
}
