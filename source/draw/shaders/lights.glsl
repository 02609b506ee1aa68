// The scene's lights and their shadows. Lighting::defines() says what there is. The block is laid out
// in lights.hh and lighting.cc.
#include "common.glsl"

struct Sun {
  vec4 direction;
  vec4 irradiance;
  // To the map of the whole scene, and to a finer one around the subject.
  mat4 to_map[2];
  // The metres that a texel of each spans.
  vec4 texel;
};

struct Lamp {
  vec4 position_radius;
  // With the first layer of its shadow maps.
  vec4 intensity_layer;
  vec4 axis_texel;
  // Light falls off as saturate(x * cosine + y) to the power 2 - z.
  vec4 cone;
  vec4 depth_terms;
};

layout(std140) uniform Lights
{
  vec4 sky_harmonics[9];
  // The cosine and sine of its rotation, the strength of its reflections, and their levels.
  vec4 sky;
  // Of all lamps, of the first ones, which have shadow maps, and of the four reads of a shadow. As a constant,
  // the last would unroll a loop that is slow to compile.
  ivec4 counts;
  mat4 to_lamp_grid;
  Sun suns[4];
  Lamp lamps[32];
};

uniform sampler2DArrayShadow sun_maps;
uniform sampler2DArrayShadow lamp_maps;

vec3 to_sky_space(vec3 d)
{
  return vec3(sky.x * d.x + sky.y * d.y, sky.x * d.y - sky.y * d.x, d.z);
}

// What a white matte surface shows under the open sky.
vec3 sky_light(vec3 normal)
{
  vec3 n = to_sky_space(normal);
  vec3 sum = sky_harmonics[0].rgb + sky_harmonics[1].rgb * n.x + sky_harmonics[2].rgb * n.y +
             sky_harmonics[3].rgb * n.z + sky_harmonics[4].rgb * (n.x * n.y) + sky_harmonics[5].rgb * (n.y * n.z) +
             sky_harmonics[6].rgb * (n.x * n.z) + sky_harmonics[7].rgb * (n.x * n.x - n.y * n.y) +
             sky_harmonics[8].rgb * (3.0 * n.z * n.z - 1.0);
  return max(sum, 0.0);
}

#ifdef LAMP_GRID
// Six grids stacked along z: the irradiance on what faces +X, -X, +Y and so on.
uniform sampler3D lamp_grid;

// Of the lamps that are not in `lamps`.
vec3 grid_irradiance(vec3 point, vec3 normal)
{
  vec3 cells = vec3(textureSize(lamp_grid, 0)) / vec3(1.0, 1.0, 6.0);
  vec3 place = (to_lamp_grid * vec4(point, 1.0)).xyz;
  vec3 inside = clamp(place, vec3(0.0), cells - 1.0);
  vec3 sum = vec3(0.0);
  for (int axis = 0; axis < 3; axis++) {
    vec3 at = (inside + 0.5) / cells + vec3(0.0, 0.0, float(2 * axis + int(normal[axis] < 0.0)));
    sum += textureLod(lamp_grid, at / vec3(1.0, 1.0, 6.0), 0.0).rgb * (normal[axis] * normal[axis]);
  }
  float beyond = 1.0 + 4.0 * distance(place, inside) / largest(cells);
  return sum / (beyond * beyond * beyond);
}
#endif

float lit_share(sampler2DArrayShadow maps, vec3 place, float layer)
{
#ifndef VOLUMES
  vec2 reach = 0.5 / vec2(textureSize(maps, 0).xy);
  float sum = 0.0;
  for (int tap = 0; tap < counts.z; tap++) {
    sum += texture(maps, vec4(place.xy + reach * vec2((tap & 1) * 2 - 1, (tap & 2) - 1), layer, place.z));
  }
  return 0.25 * sum;
#else
  return texture(maps, vec4(place.xy, layer, place.z));
#endif
}

// `face` is the surface's own normal, along which the point is lifted clear of its own shadow.
vec3 sun_irradiance(int index, vec3 point, vec3 face)
{
  vec3 irradiance = suns[index].irradiance.rgb;
#if SHADOWED_SUNS > 0
  if (index < SHADOWED_SUNS) {
    vec3 whole = (suns[index].to_map[0] * vec4(point + face * suns[index].texel.x, 1.0)).xyz;
    vec3 fine = (suns[index].to_map[1] * vec4(point + face * suns[index].texel.y, 1.0)).xyz;
    bool is_fine = max(abs(fine.x), abs(fine.y)) < 0.99;
    vec3 place = is_fine ? fine : whole;
    float lit = lit_share(sun_maps, min(place * 0.5 + 0.5, 0.99999), float(2 * index + int(is_fine)));
    irradiance *= max(abs(place.x), abs(place.y)) < 1.0 ? lit : 1.0;
  }
#endif
  return irradiance;
}

vec3 lamp_irradiance(Lamp lamp, vec3 point, out vec3 towards)
{
  vec3 outward = point - lamp.position_radius.xyz;
  float reach = max(length(outward), 1e-9);
  towards = -outward / reach;
  float cone = saturate(lamp.cone.x * dot(-towards, lamp.axis_texel.xyz) + lamp.cone.y);
  cone *= mix(cone, 1.0, lamp.cone.z);
  return lamp.intensity_layer.rgb * cone / (reach * reach + lamp.position_radius.w);
}

float lamp_shadow(Lamp lamp, vec3 point, vec3 face)
{
  vec3 outward = point - lamp.position_radius.xyz;
  vec3 d = outward + face * (length(outward) * lamp.axis_texel.w);
  vec3 size = abs(d);
  float axis = size.x >= max(size.y, size.z) ? 0.0 : size.y >= size.z ? 1.0 : 2.0;
  d = axis == 0.0 ? d.yzx : axis == 1.0 ? d.zxy : d;
  vec3 place = vec3(d.xy, lamp.depth_terms.y) / abs(d.z) + vec3(0.0, 0.0, lamp.depth_terms.x);
  float layer = lamp.intensity_layer.w + 2.0 * axis + float(d.z < 0.0);
  return lit_share(lamp_maps, min(place * 0.5 + 0.5, 1.0), layer);
}
