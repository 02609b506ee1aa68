// A dome or panorama from cube faces.
#include "cover.glsl"

#ifdef FRAGMENT
#include "common.glsl"

// For each pixel: its place on a face from -1 to 1, the face's layer, and how much of it the picture covers.
uniform sampler2D places;
uniform sampler2DArray faces;
uniform sampler2DArray face_depths;
// The share of a face's texture inside its rim.
uniform float inside_rim;
uniform vec4 outside;
layout(location = 0) out vec4 result;
#ifdef WITH_DEPTH
layout(location = 1) out float result_depth;
#endif

void main()
{
  vec4 place = texelFetch(places, ivec2(gl_FragCoord.xy), 0);
  vec3 at = vec3(place.xy * (0.5 * inside_rim) + 0.5, place.z);
  result = place.w > 0.0 ? mix(outside, textureLod(faces, at, 0.0), place.w) : outside;
#ifdef WITH_DEPTH
  ivec2 texel = ivec2(at.xy * vec2(textureSize(face_depths, 0).xy));
  vec2 texel_place = ((vec2(texel) + 0.5) / vec2(textureSize(face_depths, 0).xy) * 2.0 - 1.0) / inside_rim;
  float depth = texelFetch(face_depths, ivec3(texel, place.z), 0).r * length(vec3(texel_place, 1.0));
  result_depth = place.w > 0.0 ? min(depth, sky_depth) : sky_depth;
#endif
}
#endif
