// Marches through all VOLUMES at once, so that overlapping ones add. Each pixel stands for 2x2 of the view.
#include "cover.glsl"

#ifdef FRAGMENT
#include "lights.glsl"
#include "samples.glsl"

// Laid out in volumes.cc.
struct Volume {
  mat4 to_box;
  vec4 extinction_steps;
  vec4 scatter_anisotropy;
  vec4 emission_is_sphere;
};

layout(std140) uniform Volumes
{
  Volume volumes[VOLUMES];
};

// A cube for each volume, stacked along z: its density, and the density times length that lies towards the first
// sun and, on average, all around.
uniform sampler3D voxels;
layout(location = 0) out vec4 result_light;
layout(location = 1) out vec4 result_transmittance;

vec2 span_in(Volume volume, vec3 origin, vec3 direction)
{
  vec3 slowness = 1.0 / (direction + vec3(equal(direction, vec3(0.0))) * 1e-20);
  vec3 middle = (0.5 - origin) * slowness, reach = 0.5 * abs(slowness);
  vec2 in_box = vec2(largest(middle - reach), -largest(-middle - reach));
  float squared = dot(direction, direction), closest = dot(0.5 - origin, direction) / squared;
  vec3 miss = origin + direction * closest - 0.5;
  float chord = sqrt(max(0.25 - dot(miss, miss), 0.0) / squared);
  return volume.emission_is_sphere.w > 0.0 ? vec2(closest - chord, closest + chord) : in_box;
}

vec3 voxel_at(int index, vec3 place)
{
  float rim = 0.5 / float(textureSize(voxels, 0).x);
  return textureLod(voxels, vec3(place.xy, (clamp(place.z, rim, 1.0 - rim) + float(index)) / float(VOLUMES)), 0.0).rgb;
}

float phase(float g, float cosine)
{
  float base = 1.0 + g * g - 2.0 * g * cosine;
  return (1.0 - g * g) / (4.0 * pi * base * sqrt(base));
}

struct Medium {
  vec3 extinction;
  vec3 scatter;
  vec3 emission;
  float anisotropy;
  // Optical depths.
  vec3 to_sun;
  vec3 around;
};

// Light that has scattered many times is taken to fade as it diffuses, far slower than the direct beam.
vec3 diffused(Medium medium, vec3 depth)
{
  vec3 albedo = medium.scatter / max(medium.extinction, 1e-12);
  return exp(-depth * (1.0 - albedo)) / (1.0 + 0.25 * (1.0 - medium.anisotropy) * depth * albedo);
}

vec3 scattered_from(Lamp lamp, Medium medium, vec3 point, vec3 direction)
{
  vec3 towards;
  vec3 irradiance = lamp_irradiance(lamp, point, towards);
  vec3 depth = min(medium.extinction * distance(point, lamp.position_radius.xyz), 2.0 * medium.around);
  return irradiance * diffused(medium, depth) * phase(medium.anisotropy, dot(towards, direction));
}

vec3 scattered_light(Medium medium, vec3 point, vec3 direction)
{
  vec3 light = sky_harmonics[0].rgb * exp(-medium.around * (1.0 - medium.scatter / max(medium.extinction, 1e-12)));
  for (int index = 0; index < SUNS; index++) {
    vec3 depth = index == 0 ? medium.to_sun : medium.around;
    vec3 direct = exp(-depth);
    light += sun_irradiance(index, point, vec3(0.0)) *
             (direct * phase(medium.anisotropy, dot(suns[index].direction.xyz, direction)) +
              (diffused(medium, depth) - direct) * (0.5 / pi));
  }
#ifdef SHADOWED_LAMPS
  for (int index = 0; index < counts.y; index++) {
    light += scattered_from(lamps[index], medium, point, direction) * lamp_shadow(lamps[index], point, vec3(0.0));
  }
#endif
#ifdef PLAIN_LAMPS
  for (int index = counts.y; index < counts.x; index++) {
    light += scattered_from(lamps[index], medium, point, direction);
  }
#endif
#ifdef LAMP_GRID
  // Light that is the same all around has the irradiance of pi times its radiance.
  light += (grid_irradiance(point, vec3(0.57735)) + grid_irradiance(point, vec3(-0.57735))) / (2.0 * pi) *
           diffused(medium, medium.around);
#endif
  return light;
}

void main()
{
  ivec2 cell = ivec2(gl_FragCoord.xy);
  Ray ray = ray_of(2.0 * gl_FragCoord.xy);
  float depth = depth_at(2 * cell);
  float end = min(depth, clip_range.y) * ray.stretch;
  // Neighbours sample at four different places in a step, and are averaged later. Noise would differ between the
  // eyes, and shimmer.
  float stagger = 0.125 + 0.5 * float((cell.x ^ cell.y) & 1) + 0.25 * float(cell.y & 1);

  vec3 origins[VOLUMES], directions[VOLUMES];
  vec2 spans[VOLUMES];
  float t = end, last = 0.0;
  for (int index = 0; index < VOLUMES; index++) {
    origins[index] = (volumes[index].to_box * vec4(ray.origin, 1.0)).xyz;
    directions[index] = mat3(volumes[index].to_box) * ray.direction;
    vec2 span = clamp(span_in(volumes[index], origins[index], directions[index]), clip_range.x * ray.stretch, end);
    spans[index] = span.y > span.x ? span : vec2(end, 0.0);
    t = min(t, spans[index].x);
    last = max(last, spans[index].y);
  }

  vec3 light = vec3(0.0), transmittance = vec3(1.0);
  for (int count = 0; count < 400 && t < last && largest(transmittance) > 0.002; count++) {
    float next = last;
    for (int index = 0; index < VOLUMES; index++) {
      vec2 span = spans[index];
      float stride = (span.y - span.x) / volumes[index].extinction_steps.w;
      next = min(next, t < span.x ? span.x : t < span.y ? min(t + stride, span.y) : last);
    }
    float here = mix(t, next, stagger);

    Medium medium = Medium(vec3(0.0), vec3(0.0), vec3(0.0), 0.0, vec3(0.0), vec3(0.0));
    for (int index = 0; index < VOLUMES; index++) {
      vec3 voxel = voxel_at(index, origins[index] + directions[index] * here);
      voxel *= float(t >= spans[index].x && t < spans[index].y);
      vec3 scatter = volumes[index].scatter_anisotropy.rgb * voxel.x;
      medium.extinction += volumes[index].extinction_steps.rgb * voxel.x;
      medium.scatter += scatter;
      medium.emission += volumes[index].emission_is_sphere.rgb * voxel.x;
      medium.anisotropy += volumes[index].scatter_anisotropy.w * dot(scatter, vec3(1.0));
      medium.to_sun += volumes[index].extinction_steps.rgb * voxel.y;
      medium.around += volumes[index].extinction_steps.rgb * voxel.z;
    }
    medium.anisotropy /= max(dot(medium.scatter, vec3(1.0)), 1e-12);

    vec3 source = medium.emission + medium.scatter * scattered_light(medium, ray.origin + ray.direction * here, ray.direction);
    vec3 thickness = medium.extinction * (next - t);
    vec3 passed = exp(-thickness);
    vec3 mean_passed = mix((1.0 - passed) / max(thickness, 1e-9), 1.0 - 0.5 * thickness, lessThan(thickness, vec3(0.01)));
    light += transmittance * source * mean_passed * (next - t);
    transmittance *= passed;
    t = next;
  }
  result_light = vec4(min(light, 6e4), inversesqrt(depth / clip_range.x));
  result_transmittance = vec4(transmittance, 1.0);
}
#endif
