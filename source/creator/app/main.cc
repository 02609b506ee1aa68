#include "editors/app.hh"

int main(int count, char **words)
{
  return horopter::editors::run_app(count, words, HOROPTER_VERSION);
}
