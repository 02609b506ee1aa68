// Applies an image::DisplayRecipe to one cell of the window, which holds the first eye or, with BOTH, the two.
#include "cover.glsl"

#ifdef FRAGMENT
#include "common.glsl"

uniform sampler2D first_eye;
uniform sampler2D second_eye;
uniform mat3 first_matrix;
uniform mat3 second_matrix;
uniform ivec2 phases;
uniform ivec2 pattern;
// The cell's corner and size, from the window's top left.
uniform vec4 cell;
uniform int window_height;
// Its tip on the canvas, and its size.
uniform vec3 cursor;
layout(location = 0) out vec4 result;

#ifdef RESIZE
float catmull_rom(float x)
{
  x = abs(x);
  return x < 1.0 ? (1.5 * x - 2.5) * x * x + 1.0 : x < 2.0 ? ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0 : 0.0;
}

// As image::resize(): in linear light, widened when shrinking, and within the range of its samples.
vec3 read(sampler2D canvas, vec2 position)
{
  ivec2 size = textureSize(canvas, 0);
  vec2 widening = max(vec2(size) / cell.zw, 1.0);
  vec2 reach = mix(2.0 * widening - 1e-4, vec2(0.25), equal(vec2(size), cell.zw));
  ivec2 from = max(ivec2(ceil(position - 0.5 - reach)), 0), to = min(ivec2(floor(position - 0.5 + reach)), size - 1);
  vec4 sum = vec4(0.0);
  vec3 least = vec3(1.0), most = vec3(0.0);
  for (int y = from.y; y <= to.y; y++) {
    for (int x = from.x; x <= to.x; x++) {
      vec2 apart = (vec2(x, y) + 0.5 - position) / widening;
      vec3 light = srgb_to_linear(texelFetch(canvas, ivec2(x, y), 0).rgb);
      sum += vec4(light, 1.0) * (catmull_rom(apart.x) * catmull_rom(apart.y));
      least = min(least, light);
      most = max(most, light);
    }
  }
  return linear_to_srgb(clamp(sum.rgb / sum.a, least, most));
}
#else
vec3 read(sampler2D canvas, vec2 position)
{
  return texelFetch(canvas, ivec2(position), 0).rgb;
}
#endif

// A white arrowhead with a black edge.
vec3 under_cursor(vec3 color, vec2 position)
{
  vec2 p = position - cursor.xy;
  float notch = max(dot(p, vec2(-0.6, -0.8)) + 0.8 * cursor.z, dot(p, vec2(0.0, -1.0)) + 0.72 * cursor.z);
  float inside = min(min(p.x, dot(p, vec2(-0.707, 0.707))), notch);
  float edge = cursor.z / 16.0;
  return mix(color, vec3(saturate(inside - 0.5 * edge + 0.5)), saturate(inside + 0.5 * edge + 0.5));
}

vec3 part(sampler2D canvas, mat3 matrix, int phase, ivec2 pixel)
{
  vec2 position = (vec2(pixel) + 0.5 - cell.xy) * (vec2(textureSize(canvas, 0)) / cell.zw);
  vec3 color = read(canvas, position);
#ifdef CURSOR
  color = under_cursor(color, position);
#endif
#ifdef LINEAR_LIGHT
  color = srgb_to_linear(color);
#endif
  return ((pixel.x * pattern.x + pixel.y * pattern.y) & 1) == phase ? matrix * color : vec3(0.0);
}

void main()
{
  ivec2 pixel = ivec2(gl_FragCoord.xy);
#ifdef FROM_BOTTOM
  pixel.y = window_height - 1 - pixel.y;
#endif
  vec3 sum = part(first_eye, first_matrix, phases.x, pixel);
#ifdef BOTH
  sum += part(second_eye, second_matrix, phases.y, pixel);
#endif
#ifdef ABSOLUTE
  sum = abs(sum);
#endif
  sum = clamp(sum, 0.0, 1.0);
#ifdef LINEAR_LIGHT
  sum = linear_to_srgb(sum);
#endif
  result = vec4(sum, 1.0);
}
#endif
