#pragma once

#include "draw/resources.hh"
#include "scene/lighting.hh"
#include "scene/volumes.hh"

namespace horopter::draw {

struct Resources {
  Shaders shaders;
  StoredScene scene;
  Lighting lighting;
  Volumes volumes;
};

} // namespace horopter::draw
