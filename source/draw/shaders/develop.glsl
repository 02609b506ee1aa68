// From one eye's picture to its canvas: placed, masked, through the colour view, and marked.
#include "cover.glsl"

#ifdef FRAGMENT
#include "common.glsl"

uniform sampler2D picture;
// Each as its corner and its size, in pixels of the canvas.
uniform vec4 picture_area;
uniform vec4 frame;
// Samples across and down a pixel, for a picture finer than the canvas.
uniform ivec2 taps;
uniform vec3 backdrop;
uniform float outside_frame;
// The floating window's widths: left at the top and bottom, then right.
uniform vec4 mask;
uniform float gain;
uniform vec2 value_range;
layout(location = 0) out vec4 result;

// For each pixel: its place in the picture from 0 to 1, and its brightness.
uniform sampler2D lookup;

vec4 read(vec2 place)
{
  vec4 texel = textureLod(picture, place, 0.0);
#ifdef ENCODED
  texel.rgb = srgb_to_linear(texel.rgb) * texel.a;
#endif
#if defined(SHOW_ALPHA)
  return texel.aaaa;
#elif defined(SHOW_GREY)
  return texel.rrra;
#elif defined(SHOW_DIRECTION)
  return vec4(srgb_to_linear(texel.rgb * 0.5 + 0.5), 1.0);
#elif defined(SHOW_DEPTH)
  float closeness = saturate((1.0 / texel.r - value_range.x) / (value_range.y - value_range.x));
  return vec4(srgb_to_linear(vec3(texel.r < 1e9 ? 0.1 + 0.9 * closeness : 0.0)), 1.0);
#elif defined(SHOW_DISPARITY)
  float share = clamp(texel.r / value_range.y, -1.0, 1.0);
  return vec4(srgb_to_linear(mix(vec3(0.85), share < 0.0 ? vec3(0.85, 0.1, 0.1) : vec3(0.1, 0.25, 0.9), abs(share))), 1.0);
#else
  return texel;
#endif
}

vec3 filtered(vec2 place)
{
  vec3 sum = vec3(0.0);
  for (int y = 0; y < taps.y; y++) {
    for (int x = 0; x < taps.x; x++) {
      sum += read(place + ((vec2(x, y) + 0.5) / vec2(taps) - 0.5) / picture_area.zw).rgb;
    }
  }
  return sum / float(taps.x * taps.y);
}

// The share of this pixel that lies between two positions.
float share_between(float position, float from, float to)
{
  return saturate(min(position + 0.5, to) - max(position - 0.5, from));
}

float share_in(vec4 area)
{
  vec2 p = gl_FragCoord.xy - area.xy;
  return share_between(p.x, 0.0, area.z) * share_between(p.y, 0.0, area.w);
}

uniform sampler3D view_table;
// The gain and the stops of image::ViewTable.
uniform vec2 table_shape;

vec3 for_display(vec3 light)
{
#ifdef VIEW_TABLE
  float side = float(textureSize(view_table, 0).x);
  vec3 along = log2(1.0 + light * table_shape.x) / table_shape.y;
  return textureLod(view_table, (along * (side - 1.0) + 0.5) / side, 0.0).rgb;
#else
  return linear_to_srgb(min(light, 1.0));
#endif
}

#ifdef WARNINGS
uniform sampler2D measure;
// Parallax, in the budget's units, is x + y / measure + z * measure.
uniform vec3 parallax_terms;
uniform vec2 budget;
// The parallax of the window's corners, in the order of `mask`.
uniform vec4 window;
uniform float edge_band;
uniform float stripe_width;
// The measure from which on nothing is judged: the sky, unless the budget covers it.
uniform float exempt_from;

vec3 warned(vec3 color, vec2 place, vec2 in_frame, vec2 hidden)
{
  float value = clamp(textureLod(measure, place, 0.0).r, -sky_depth, sky_depth);
  float parallax = parallax_terms.x + parallax_terms.y / max(value, 1e-9) + parallax_terms.z * value;
  // Coloured glasses change the hues, so the stripes also slant one way in front and the other way behind.
  vec2 at = gl_FragCoord.xy / stripe_width;
  float stripe = fract(0.25 * (at.x + (parallax < budget.x ? at.y : -at.y))) < 0.25 ? 0.55 : 1.0;
  vec3 grey = vec3(0.45 + 0.55 * dot(color, vec3(0.3, 0.5, 0.2))) * stripe;
  bool too_far = parallax > budget.y + 1e-6 && value < exempt_from;
  color = parallax < budget.x ? grey * vec3(1.0, 0.2, 0.15) : too_far ? grey * vec3(0.2, 0.45, 1.0) : color;
  // What an edge of the window cuts must not stand in front of that edge.
  vec2 from_edges = vec2(in_frame.x, frame.z - in_frame.x) - max(hidden, 0.0);
  vec2 edges = mix(window.xz, window.yw, in_frame.y / frame.w) - 0.001;
  bool violates = (from_edges.x < edge_band && parallax < edges.x) || (from_edges.y < edge_band && parallax < edges.y);
  return violates && edge_band > 0.0 ? vec3(1.0, 0.85, 0.0) : color;
}
#endif

#ifdef OUTLINE
uniform sampler2D selection;
uniform vec2 outline_reach;

float outline(vec2 place)
{
  vec2 across = vec2(outline_reach.x, 0.0), down = vec2(0.0, outline_reach.y);
  float beside = textureLod(selection, place + across, 0.0).a + textureLod(selection, place - across, 0.0).a +
                 textureLod(selection, place + down, 0.0).a + textureLod(selection, place - down, 0.0).a;
  return saturate(beside) * (1.0 - textureLod(selection, place, 0.0).a);
}
#endif

void main()
{
#ifdef LOOKUP
  vec3 looked_up = texelFetch(lookup, ivec2(gl_FragCoord.xy), 0).xyz;
  vec2 place = looked_up.xy;
  vec2 in_frame = place * frame.zw;
  vec3 light = read(place).rgb;
  float framed = 1.0;
#else
  vec2 place = (gl_FragCoord.xy - picture_area.xy) / picture_area.zw;
  vec2 in_frame = gl_FragCoord.xy - frame.xy;
  vec3 light = filtered(place);
  float framed = share_in(frame);
#endif
  vec2 hidden = mix(mask.xz, mask.yw, in_frame.y / frame.w);
  float open = share_between(in_frame.x, hidden.x > 0.0 ? hidden.x : -1e6, hidden.y > 0.0 ? frame.z - hidden.y : 1e6);
  light = mix(clamp(light, 0.0, 1e9), vec3(0.0), isnan(light));
  vec3 color = for_display(light * gain * (framed > 0.0 ? open : 1.0));
#ifdef WARNINGS
  color = mix(color, warned(color, place, in_frame, hidden), framed * open);
#endif
  color *= mix(outside_frame, 1.0, framed);
#ifdef OUTLINE
  color = mix(color, vec3(1.0, 0.62, 0.2), outline(place));
#endif
#ifdef LOOKUP
  result = vec4(color * looked_up.z, 1.0);
#else
  result = vec4(mix(backdrop, color, share_in(picture_area)), 1.0);
#endif
}
#endif
