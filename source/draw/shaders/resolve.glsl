// From samples to pixels, with the volumes laid over them.
#include "cover.glsl"

#ifdef FRAGMENT
#include "samples.glsl"

uniform Samples color_samples;
layout(location = 0) out vec4 result;
#ifdef WITH_DEPTH
layout(location = 1) out float result_depth;
#endif

#ifdef VOLUMES
// At half size. The alpha of the first is the inverse square root of the depth that it was marched to.
uniform sampler2D volume_light;
uniform sampler2D volume_transmittance;

vec4 through_volumes(vec4 color, ivec2 pixel)
{
  float closeness = inversesqrt(depth_at(pixel) / clip_range.x);
  vec3 light = vec3(0.0), transmittance = vec3(0.0);
  float total = 0.0;
  // These weights give each of the four staggered marches an equal say.
  vec2 first = 0.375 - 0.25 * vec2(pixel & 1);
  for (int y = -1; y <= 1; y++) {
    for (int x = -1; x <= 1; x++) {
      ivec2 at = clamp(pixel / 2 + ivec2(x, y), ivec2(0), textureSize(volume_light, 0) - 1);
      vec4 marched = texelFetch(volume_light, at, 0);
      vec2 weights = vec2(x == 0 ? 0.5 : x < 0 ? first.x : 0.5 - first.x, y == 0 ? 0.5 : y < 0 ? first.y : 0.5 - first.y);
      float apart = abs(marched.a - closeness) / (marched.a + closeness + 1e-4);
      float weight = weights.x * weights.y / (1.0 + 4000.0 * apart * apart);
      light += marched.rgb * weight;
      transmittance += texelFetch(volume_transmittance, at, 0).rgb * weight;
      total += weight;
    }
  }
  transmittance /= total;
  return vec4(color.rgb * transmittance + light / total, 1.0 - (1.0 - color.a) * dot(transmittance, vec3(1.0 / 3.0)));
}
#endif

#ifdef COVERAGE
#include "coverage.glsl"
#else
vec4 sample_color(ivec2 pixel, int index)
{
  return texelFetch(color_samples, pixel, index);
}
#endif

void main()
{
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int index = 0; index < COLOR_SAMPLES; index++) {
    vec4 color = sample_color(pixel, index);
    // One sample far beyond white would otherwise whiten the pixel, and bring the jagged edge back.
    float weight = 1.0 / max(largest(color.rgb), 1.0);
    sum += color * weight;
    total += weight;
  }
  result = sum / total;
#ifdef VOLUMES
  result = through_volumes(result, pixel);
#endif
#ifdef WITH_DEPTH
  result_depth = depth_at(pixel);
#endif
}
#endif
