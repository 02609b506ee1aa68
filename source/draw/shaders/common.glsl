const float pi = 3.14159265;
// The depth of the sky. Not every driver carries infinity through arithmetic.
const float sky_depth = 1e30;

float saturate(float value)
{
  return clamp(value, 0.0, 1.0);
}

float largest(vec3 v)
{
  return max(v.x, max(v.y, v.z));
}

vec3 srgb_to_linear(vec3 c)
{
  return mix(pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045)));
}

vec3 linear_to_srgb(vec3 c)
{
  return mix(1.055 * pow(max(c, 1e-6), vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThanEqual(c, vec3(0.0031308)));
}
