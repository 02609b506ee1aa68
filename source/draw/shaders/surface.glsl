// Meshes. DEPTH, STUDIO or LIT says how they are shaded; with none they are flat.
#include "viewpoint.glsl"

#define CORNER Corner { vec3 position; vec3 normal; vec4 uvs; vec4 color; }

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 uvs;
layout(location = 3) in vec4 root_color;
layout(location = 4) in mat4x3 pose;
out CORNER corner;
invariant gl_Position;

void main()
{
  corner.position = mat3(pose) * position + (pose[3] - eye);
  // The cofactors are the inverse transpose but for a factor, and exist even when an axis is scaled to nothing.
  vec3 turned = mat3(cross(pose[1], pose[2]), cross(pose[2], pose[0]), cross(pose[0], pose[1])) * normal;
  corner.normal = turned * inversesqrt(max(dot(turned, turned), 1e-36));
  corner.uvs = uvs;
  corner.color = root_color * root_color;
  gl_Position = project(corner.position);
}
#endif

#ifdef CONTROL
// The ring bends straight edges, so they are divided by the angle that they span.
layout(vertices = 3) out;
in CORNER corners[];
out CORNER kept[];
uniform float pieces_per_radian;

float pieces(float span, float reach)
{
  return clamp(pieces_per_radian * span / max(reach, 1e-6), 1.0, 64.0);
}

float edge_pieces(vec3 a, vec3 b)
{
  // The same whichever end comes first, or neighbours would part.
  vec3 middle = 0.5 * (a + b), half_edge = 0.5 * (b - a);
  float along = clamp(-dot(middle, half_edge) / max(dot(half_edge, half_edge), 1e-20), -1.0, 1.0);
  return pieces(2.0 * length(half_edge), length(middle + half_edge * along));
}

void main()
{
  kept[gl_InvocationID].position = corners[gl_InvocationID].position;
  kept[gl_InvocationID].normal = corners[gl_InvocationID].normal;
  kept[gl_InvocationID].uvs = corners[gl_InvocationID].uvs;
  kept[gl_InvocationID].color = corners[gl_InvocationID].color;

  vec3 a = corners[0].position, b = corners[1].position, c = corners[2].position;
  vec3 outer = vec3(edge_pieces(b, c), edge_pieces(c, a), edge_pieces(a, b));
  float span = largest(vec3(distance(a, b), distance(b, c), distance(c, a)));
  vec3 face = cross(b - a, c - a);
  float reach = max(abs(dot(a, face)) / max(length(face), 1e-20), length(a + b + c) / 3.0 - 0.7 * span);
  gl_TessLevelOuter[0] = outer.x;
  gl_TessLevelOuter[1] = outer.y;
  gl_TessLevelOuter[2] = outer.z;
  gl_TessLevelInner[0] = max(largest(outer), pieces(span, reach));
}
#endif

#ifdef EVALUATION
layout(triangles, equal_spacing) in;
in CORNER kept[];
out CORNER corner;
invariant gl_Position;

#define BLEND_OF(field) (gl_TessCoord.x * kept[0].field + gl_TessCoord.y * kept[1].field + gl_TessCoord.z * kept[2].field)

void main()
{
  precise vec3 position = BLEND_OF(position);
  corner.position = position;
  corner.normal = BLEND_OF(normal);
  corner.uvs = BLEND_OF(uvs);
  corner.color = BLEND_OF(color);
  gl_Position = project(position);
}
#endif

#ifdef FRAGMENT
in CORNER corner;
layout(location = 0) out vec4 result;
#ifdef PLANES
layout(location = 1) out vec4 plane;
#endif

uniform vec4 base_color;
uniform vec3 emission;
// Negative for a material that is no cut-out.
uniform float alpha_cutoff;

// A texture's place has a column for u and one for v, which weigh both sets of coordinates.
#define TEXTURE(name) uniform sampler2D name; uniform mat4 name##_place
#define PLACE(name) (vec2(dot(name##_place[0], corner.uvs), dot(name##_place[1], corner.uvs)) + name##_place[2].xy)
TEXTURE(base_map);
TEXTURE(finish_map);
TEXTURE(normal_map);
TEXTURE(emission_map);

// Turned to the eye.
vec3 face_normal()
{
  vec3 face = cross(normalize(dFdx(corner.position)), normalize(dFdy(corner.position)));
  face *= inversesqrt(max(dot(face, face), 1e-30));
  return dot(face, corner.position) > 0.0 ? -face : face;
}

vec3 shading_normal(vec3 face)
{
  float squared = dot(corner.normal, corner.normal);
  vec3 normal = squared > 1e-12 ? corner.normal * inversesqrt(squared) : face;
  return dot(normal, face) < 0.0 ? -normal : normal;
}

#ifdef LIT
#include "lit.glsl"
#endif

#ifdef STUDIO
// Lamps that turn with the camera and not with the eye, so that both eyes and all cube faces agree.
uniform mat3 to_camera;

vec3 studio_light(vec3 color)
{
  vec3 normal = shading_normal(face_normal());
  vec3 n = to_camera * normal;
  float key = saturate(dot(n, vec3(-0.40, 0.62, 0.675)));
  float fill = saturate(dot(n, vec3(0.78, 0.05, 0.62)));
  float facing = saturate(-dot(normal, normalize(corner.position)));
  return color * (0.07 + 0.04 * normal.z + 0.46 * key * key + 0.14 * fill + 0.2 * facing) + 0.02 * facing;
}
#endif

void main()
{
  vec4 base = base_color;
#ifdef VERTEX_COLORS
  base *= clamp(corner.color, 0.0, 1.0);
#endif
#ifdef BASE_MAP
  vec4 texel = texture(base_map, PLACE(base_map));
#ifndef STUDIO
  base.rgb *= srgb_to_linear(texel.rgb);
#endif
  base.a *= texel.a;
#endif
  vec3 glow = emission;
#ifdef EMISSION_MAP
  glow *= srgb_to_linear(texture(emission_map, PLACE(emission_map)).rgb);
#endif

#if defined(LIT)
  vec4 color = lit_color(base.rgb);
#elif defined(STUDIO)
  vec4 color = vec4(studio_light(base.rgb), 1.0);
#else
  vec4 color = vec4(base.rgb, 1.0);
#endif
  // Half floats end at 65504.
  color.rgb = min(color.rgb + glow, 6e4);

#ifdef PLANES
  plane = alpha_cutoff < 0.0 ? vec4(gl_FragCoord.z, dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z), 0.0) : vec4(-1.0, 0.0, 0.0, 0.0);
#endif
#ifdef CUTOUT
  if (base.a < alpha_cutoff) {
    discard;
  }
#endif
#ifdef BLEND
  color *= base.a;
#endif
#ifndef DEPTH
  result = color;
#endif
}
#endif
