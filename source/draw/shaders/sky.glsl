// The world's map, behind everything.
#include "cover.glsl"

#ifdef FRAGMENT
#include "viewpoint.glsl"

uniform sampler2D map;
uniform float rotation;
uniform float strength;
layout(location = 0) out vec4 result;

void main()
{
  vec3 d = ray_of(gl_FragCoord.xy).direction;
  vec2 place = vec2(0.5 - (atan(d.y, d.x) - rotation) / (2.0 * pi), atan(length(d.xy), d.z) / pi);
  result = vec4(min(textureLod(map, place, 0.0).rgb * strength, 6e4), 1.0);
}
#endif
