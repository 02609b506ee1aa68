// Lines and patches, already projected onto the canvas.
#include "common.glsl"

#define INK Ink { vec4 color; vec4 shape; }

#ifdef VERTEX
layout(location = 0) in vec2 position;
layout(location = 1) in vec4 color;
// The inverse depth, the distance from the line's middle, half its width, and its opacity where it is hidden.
layout(location = 2) in vec4 shape;
uniform vec2 canvas_size;
out INK ink;

void main()
{
  ink.color = color;
  ink.shape = shape;
  gl_Position = vec4(position / canvas_size * 2.0 - 1.0, 0.0, 1.0);
}
#endif

#ifdef FRAGMENT
in INK ink;
uniform sampler2D depths;
uniform vec4 picture_area;
layout(location = 0) out vec4 result;

void main()
{
  float opacity = ink.color.a * saturate(ink.shape.z + 0.5 - abs(ink.shape.y));
#ifdef OCCLUDED
  float depth = textureLod(depths, (gl_FragCoord.xy - picture_area.xy) / picture_area.zw, 0.0).r;
  // A line that lies on a surface loses to it, or it would flicker in and out along its length.
  opacity *= mix(ink.shape.w, 1.0, saturate((ink.shape.x * depth - 1.0) * 100.0 - 0.5));
#endif
  result = vec4(ink.color.rgb, 1.0) * opacity;
}
#endif
