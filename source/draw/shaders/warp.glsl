// Draws a warp mesh as a lookup for develop.glsl.
#ifdef VERTEX
layout(location = 0) in vec2 position;
layout(location = 1) in vec3 source;
out vec3 place;

void main()
{
  place = source;
  gl_Position = vec4(position, 0.0, 1.0);
}
#endif

#ifdef FRAGMENT
in vec3 place;
layout(location = 0) out vec4 result;

void main()
{
  result = vec4(place, 1.0);
}
#endif
