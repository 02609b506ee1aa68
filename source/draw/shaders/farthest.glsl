// Gives each pixel the farthest depth of its four samples. Nothing behind that need be shaded.
#include "cover.glsl"

#ifdef FRAGMENT
uniform sampler2DMS coverage;

void main()
{
  float farthest = 0.0;
  for (int index = 0; index < 4; index++) {
    farthest = max(farthest, texelFetch(coverage, ivec2(gl_FragCoord.xy), index).r);
  }
  gl_FragDepth = min(farthest + 5e-7, 1.0);
}
#endif
