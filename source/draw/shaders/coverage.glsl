// Colours for the four samples of a pixel, when only depth was multisampled and each pixel was shaded once.
// A sample takes the colour of whichever pixel, its own or a neighbour, shows the surface that it lies on.

uniform sampler2DMS coverage;
// At each pixel's centre: the stored depth and its slopes. Negative for a cut-out, which `coverage` lacks.
uniform sampler2D planes;
// A column for each sample: its offset from the pixel's centre.
uniform mat4 sample_offsets;

vec3 plane_at(ivec2 pixel)
{
  return texelFetch(planes, clamp(pixel, ivec2(0), textureSize(planes, 0) - 1), 0).xyz;
}

vec4 sample_color(ivec2 pixel, int index)
{
  vec2 offset = sample_offsets[index].xy;
  float depth = texelFetch(coverage, pixel, index).r;
  vec3 own = plane_at(pixel);
  // A neighbour in the same block of 2x2 pixels has read its own plane already. The other two are read without a
  // branch, so that the samples share the reads.
  ivec2 outward = 2 * (pixel & 1) - 1;
  bvec2 is_outer = greaterThan(offset * vec2(outward), vec2(0.0));
  vec3 beside = mix(own - float(outward.x) * dFdx(own), plane_at(pixel + ivec2(outward.x, 0)), bvec3(is_outer.x));
  vec3 above = mix(own - float(outward.y) * dFdy(own), plane_at(pixel + ivec2(0, outward.y)), bvec3(is_outer.y));
  vec2 side = sign(offset);

  // A neighbour must fit clearly better than rounding and gentle curves explain, or textures would blur.
  float own_miss = abs(own.x + dot(own.yz, offset) - depth) - 0.03 * (abs(own.y) + abs(own.z)) - 3e-7;
  float beside_miss = abs(beside.x + dot(beside.yz, offset - vec2(side.x, 0.0)) - depth);
  float above_miss = abs(above.x + dot(above.yz, offset - vec2(0.0, side.y)) - depth);
  bool borrows = own.x >= 0.0 && 2.0 * min(beside_miss, above_miss) < own_miss;
  ivec2 lender = pixel + ivec2(beside_miss < above_miss ? vec2(side.x, 0.0) : vec2(0.0, side.y));
  return texelFetch(color_samples, borrows ? clamp(lender, ivec2(0), textureSize(planes, 0) - 1) : pixel, 0);
}
