// One perspective frustum. Positions count from the eye, which keeps them exact far from the world's origin.
#include "common.glsl"

uniform vec3 eye;
uniform mat4 to_clip;
// From a pixel's (x, y, 1) to the position that it shows at depth 1.
uniform mat3 from_pixel;
uniform vec2 clip_range;

float depth_of(float stored)
{
  float near = clip_range.x, far = clip_range.y;
  return stored >= 1.0 ? sky_depth : near * far / (far * (1.0 - stored) + near * stored);
}

#ifdef RING
// Omnidirectional stereo, as optics::View has it: each line of sight starts from its own point on a ring.
uniform vec3 ring_axis;
uniform float ring_radius;
uniform float inverse_convergence;
uniform vec2 pole_merge;

vec3 eye_offset(vec3 sight)
{
  float elevation = asin(min(abs(dot(sight, ring_axis)), 1.0));
  float radius = ring_radius * cos(0.5 * pi * saturate((elevation - pole_merge.x) / pole_merge.y));
  vec3 across = cross(sight, ring_axis);
  return across * radius * inversesqrt(max(dot(across, across), 1e-12));
}

// Moves a point to where the ring's centre sees it in the direction that the eye does.
vec4 project(vec3 position)
{
  float reach = max(length(position), 1e-9);
  vec3 sight = position / reach;
  for (int turn = 0; turn < 3; turn++) {
    sight = normalize(position - eye_offset(sight) * (1.0 - dot(position, sight) * inverse_convergence));
  }
  return to_clip * vec4(sight * reach, 1.0);
}
#else
const float inverse_convergence = 0.0;

vec3 eye_offset(vec3 sight)
{
  return vec3(0.0);
}

vec4 project(vec3 position)
{
  return to_clip * vec4(position, 1.0);
}
#endif

struct Ray {
  vec3 origin;
  vec3 direction;
  // Distance along the ray for each unit of depth.
  float stretch;
};

Ray ray_of(vec2 pixel)
{
  vec3 sight = from_pixel * vec3(pixel, 1.0);
  float stretch = length(sight);
  sight /= stretch;
  vec3 offset = eye_offset(sight);
  return Ray(eye + offset, normalize(sight - offset * inverse_convergence), stretch);
}
