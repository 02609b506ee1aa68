// One eye from the mono view and its depth.
#include "cover.glsl"

#ifdef FRAGMENT
uniform sampler2D colors;
uniform sampler2D depths;
// A point moves right by x + y / depth pixels.
uniform vec2 shift;
// The largest inverse depth that is searched.
uniform float closest;
uniform int steps;
layout(location = 0) out vec4 result;
layout(location = 1) out float result_depth;

float source_of(float closeness)
{
  return gl_FragCoord.x - shift.x - shift.y * closeness;
}

float closeness_at(float x)
{
  int column = clamp(int(x), 0, textureSize(depths, 0).x - 1);
  return min(1.0 / texelFetch(depths, ivec2(column, gl_FragCoord.y), 0).r, closest);
}

void main()
{
  // Follows this eye's ray through the mono view's depths, from near to far, until it is behind a surface.
  float stride = closest / float(steps);
  float ray = closest, last_ray = ray, surface = closeness_at(source_of(ray)), passed = surface;
  while (surface < ray - 0.05 * stride) {
    last_ray = ray;
    passed = surface;
    ray = max(ray - stride, surface);
    surface = closeness_at(source_of(ray));
  }
  // Either it meets the surface between the last two steps, or it slips behind the edge of something nearer, to
  // what the mono view never saw. That takes the colour of the background beside it.
  bool meets = surface <= last_ray + 0.05 * stride && closeness_at(source_of(surface)) > surface - 0.5 * stride;
  float x = meets ? source_of(surface) : source_of(last_ray) - sign(shift.y);
  result = textureLod(colors, vec2(x, gl_FragCoord.y) / vec2(textureSize(colors, 0)), 0.0);
  result_depth = 1.0 / max(meets ? surface : passed, 1e-30);
}
#endif
