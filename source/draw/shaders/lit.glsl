// glTF's metallic-roughness material under the scene's lights. Part of surface.glsl.
#include "lights.glsl"

// Metallic, roughness, transmission and the normal map's scale.
uniform vec4 finish;
// Of the dielectric, head on, and at a grazing angle.
uniform vec4 reflectance;
// The sky on an octahedron, blurrier at each level.
uniform sampler2D reflections;
// 0 for a surface too rough to show it.
uniform float mirrors;

#ifdef NORMAL_MAP
// The tangents follow from how the position and the texture coordinates change across the pixel.
vec3 bumped(vec3 normal)
{
  vec2 uv = PLACE(normal_map);
  vec3 bump = (texture(normal_map, uv).xyz * 2.0 - 1.0) * vec3(finish.ww, 1.0);
  vec3 across_x = cross(dFdy(corner.position), normal), across_y = cross(normal, dFdx(corner.position));
  vec3 along_u = across_x * dFdx(uv.x) + across_y * dFdy(uv.x);
  vec3 along_v = across_x * dFdx(uv.y) + across_y * dFdy(uv.y);
  float turn = sign(dot(dFdx(corner.position), across_x));
  along_u *= turn * inversesqrt(max(dot(along_u, along_u), 1e-36));
  along_v *= turn * inversesqrt(max(dot(along_v, along_v), 1e-36));
  // The map's green points up the picture, and v down it.
  return normalize(along_u * bump.x - along_v * bump.y + normal * max(bump.z, 0.05));
}
#endif

struct Shade {
  vec3 normal;
  vec3 view;
  float facing;
  vec3 matte;
  vec3 head_on;
  float grazing;
  float alpha;
};

// Radiance for each unit of irradiance from the unit vector `towards`: Lambert and GGX.
vec3 response(Shade shade, vec3 towards)
{
  vec3 halfway = normalize(towards + shade.view);
  float cosine = saturate(dot(shade.normal, towards));
  float peak = saturate(dot(shade.normal, halfway));
  float alpha2 = shade.alpha * shade.alpha;
  float spread = peak * peak * (alpha2 - 1.0) + 1.0;
  float masking = mix(2.0 * cosine * shade.facing, cosine + shade.facing, shade.alpha);
  float edge = 1.0 - saturate(dot(halfway, shade.view));
  vec3 fresnel = mix(shade.head_on, vec3(shade.grazing), edge * edge * edge * edge * edge);
  return (shade.matte + fresnel * (0.5 * alpha2 / max(spread * spread * masking, 1e-9))) * (cosine / pi);
}

vec3 mirrored_sky(Shade shade, float roughness)
{
  vec3 d = to_sky_space(reflect(-shade.view, shade.normal));
  d /= abs(d.x) + abs(d.y) + abs(d.z);
  vec2 folded = (1.0 - abs(d.yx)) * (step(0.0, d.xy) * 2.0 - 1.0);
  return textureLod(reflections, (d.z < 0.0 ? folded : d.xy) * 0.5 + 0.5, roughness * sky.w).rgb * sky.z;
}

// Premultiplied: glass hides little of what is behind it, but reflects in full.
vec4 lit_color(vec3 base)
{
  float metallic = finish.x, roughness = finish.y;
#ifdef FINISH_MAP
  vec4 texel = texture(finish_map, PLACE(finish_map));
  metallic *= texel.b;
  roughness *= texel.g;
#endif
  vec3 face = face_normal();
  Shade shade;
  shade.normal = shading_normal(face);
#ifdef NORMAL_MAP
  shade.normal = bumped(shade.normal);
#endif
  shade.view = -normalize(corner.position);
  shade.facing = clamp(dot(shade.normal, shade.view), 1e-3, 1.0);
  shade.head_on = mix(reflectance.rgb, base, metallic);
  shade.grazing = mix(reflectance.a, 1.0, metallic);
  shade.alpha = max(roughness * roughness, 0.02);

  // The share of an even sky that the gloss reflects: Schlick's curve, flattened by roughness.
  float edge = 1.0 - shade.facing;
  edge = edge * edge * edge * edge * edge * (1.0 - roughness) * (1.0 - roughness);
  vec3 gloss = mix(shade.head_on, vec3(shade.grazing), edge);
  float under_gloss = (1.0 - metallic) * (1.0 - mix(largest(reflectance.rgb), reflectance.a, edge));
  shade.matte = base * under_gloss * (1.0 - finish.z);

  vec3 ambient = sky_light(shade.normal);
#if defined(MIRROR) && defined(SKY_MAP)
  vec3 color = shade.matte * ambient + gloss * mix(ambient, mirrored_sky(shade, roughness), mirrors * (1.0 - shade.alpha));
#else
  vec3 color = (shade.matte + gloss) * ambient;
#endif

  vec3 point = corner.position + eye;
  for (int index = 0; index < SUNS; index++) {
    color += response(shade, suns[index].direction.xyz) * sun_irradiance(index, point, face);
  }
  // Two loops, since a software renderer takes both sides of a branch.
  vec3 towards;
#ifdef SHADOWED_LAMPS
  for (int index = 0; index < counts.y; index++) {
    vec3 irradiance = lamp_irradiance(lamps[index], point, towards) * lamp_shadow(lamps[index], point, face);
    color += response(shade, towards) * irradiance;
  }
#endif
#ifdef PLAIN_LAMPS
  for (int index = counts.y; index < counts.x; index++) {
    vec3 irradiance = lamp_irradiance(lamps[index], point, towards);
    color += response(shade, towards) * irradiance;
  }
#endif
#ifdef LAMP_GRID
  color += (shade.matte + gloss) * grid_irradiance(point, shade.normal) / pi;
#endif
  // With no refraction to give it away, clear glass is darkened towards its outline.
  float clearness = 0.95 - 0.45 * (1.0 - shade.facing) * (1.0 - shade.facing);
  return vec4(color, 1.0 - finish.z * under_gloss * clearness * (base.r + base.g + base.b) / 3.0);
}
