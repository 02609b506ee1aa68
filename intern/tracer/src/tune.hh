#pragma once
#include <cstdlib>
inline float tune_value(const char *n, float d)
{
  const char *v = std::getenv(n);
  return v ? float(std::atof(v)) : d;
}
#define TUNE(name, value) const float name = tune_value(#name, value)
