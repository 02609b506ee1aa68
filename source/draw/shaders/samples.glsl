// The multisampled depths of a drawn view.
#include "viewpoint.glsl"

#if SAMPLES > 1
#define Samples sampler2DMS
#else
#define Samples sampler2D
#endif

uniform Samples depth_samples;

// At the pixel's centre where one surface covers it, and of the nearest at an edge.
float depth_at(ivec2 pixel)
{
  float nearest = 1.0, sum = 0.0;
  for (int index = 0; index < SAMPLES; index++) {
    float stored = texelFetch(depth_samples, pixel, index).r;
    nearest = min(nearest, stored);
    sum += stored;
  }
  float front = depth_of(nearest), middle = depth_of(sum / float(SAMPLES));
  return middle < 1.02 * front ? middle : front;
}
