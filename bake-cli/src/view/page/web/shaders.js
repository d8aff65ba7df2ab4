// The shaders. They work in cells.

import { ROW } from "./gl.js";

const PRELUDE = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp isampler2D;
uniform mat4 view;
uniform vec3 eye, size;
uniform float top, stride, pull;
uniform sampler2D palette, slice;
const vec2 QUAD[6] = vec2[](vec2(0, 0), vec2(1, 0), vec2(1, 1), vec2(0, 0), vec2(1, 1), vec2(0, 1));
ivec2 item(int index) { return ivec2(index % ${ROW}, index / ${ROW}); }
vec4 colourOf(int label) { return texelFetch(palette, item(label), 0); }
vec2 column(vec2 xz) { return texelFetch(slice, clamp(ivec2(xz / stride), ivec2(0), textureSize(slice, 0) - 1), 0).rg; }
// Layers that lie in one plane are told apart by pulling them towards the eye.
vec4 project(vec3 at) { return view * vec4((at - eye) * (1.0 - pull), 1); }
float light(vec3 normal) { return dot(normal * normal, vec3(0.74, normal.y > 0.0 ? 1.0 : 0.6, 0.86)); }
`;

/** Which faces a pass draws. */
export const Side = { ofSolids: 0, farWalls: 1, skin: 2 };

const FACE_CORNERS = `
uniform isampler2D faces;
uniform float side;
out vec3 at;
flat out vec3 normal;
flat out vec4 colour;
void main() {
  ivec4 place = texelFetch(faces, item(gl_VertexID / 6 * 2), 0);
  ivec4 rest = texelFetch(faces, item(gl_VertexID / 6 * 2 + 1), 0);
  vec3 own = vec3(place.y, vec2(place.zw) + QUAD[gl_VertexID % 6] * vec2(rest.xy));
  vec3 axis = vec3(equal(ivec3(place.x), ivec3(0, 1, 2)));
  at = place.x == 0 ? own : place.x == 1 ? own.zxy : own.yzx;
  // Solid faces overlap by a sliver of a pixel, or cracks would open where one ends in the middle of another.
  vec2 sliver = (QUAD[gl_VertexID % 6] - 0.5) * (side == ${Side.ofSolids}.0 ? 2e-4 * distance(at, eye) : 0.0);
  at += place.x == 0 ? vec3(0, sliver) : place.x == 1 ? vec3(sliver.y, 0, sliver.x) : vec3(sliver, 0);
  bool fromAbove = dot(eye, axis) > own.x;
  int near = fromAbove ? rest.w : rest.z, far = fromAbove ? rest.z : rest.w;
  normal = fromAbove ? axis : -axis;
  colour = colourOf(near);
  if (side == ${Side.skin}.0 && colour.a == 0.0) colour = colourOf(far);
  // A flyer's space shows as a walker's does, by its underside. Its sides would veil the walls.
  if (side == ${Side.farWalls}.0 && normal.y < 0.5) colour.a *= 0.3;
  bool onBounds = own.x == 0.0 || own.x == dot(size, axis);
  bool wanted = side == ${Side.ofSolids}.0 ? far == 0 : side == ${Side.skin}.0 || !onBounds;
  float lowest = float(place.x == 0 ? place.z : place.x == 1 ? place.y : place.w);
  at.y = min(at.y, top);
  gl_Position = wanted && colour.a > 0.0 && lowest < top ? project(at) : vec4(2, 2, 2, 1);
}`;

const FACE_PIXELS = `
uniform float side;
in vec3 at;
flat in vec3 normal;
flat in vec4 colour;
out vec4 pixel;
// How much of the sky the floors and walls nearby hide.
float shadow() {
  vec3 from = at + 0.51 * normal;
  float hidden = 0.0;
  for (int i = 0; i < 12; i++) {
    float reach = (0.6 + 0.4 * float(i)) * stride, turn = 2.4 * float(i);
    vec2 there = column(from.xz + reach * vec2(cos(turn), sin(turn)));
    float height = there.x == 0.0 || there.x == 2.0 ? top : there.y;
    hidden += clamp((height - at.y) / (reach + 1.0), 0.0, 1.0);
  }
  return hidden / 12.0;
}
// The edges of voxels, where they are large enough to see.
float grid() {
  vec3 width = fwidth(at) + 1e-6, off = abs(fract(at + 0.5) - 0.5) / width + 9.0 * abs(normal);
  float line = 1.0 - min(min(off.x, min(off.y, off.z)), 1.0);
  return line * (1.0 - smoothstep(0.06, 0.2, max(width.x, max(width.y, width.z))));
}
void main() {
  float shade = light(normal) * (1.0 - 0.1 * grid());
  if (side == ${Side.ofSolids}.0) shade *= (1.0 - 0.42 * shadow()) * (1.0 - 0.22 * smoothstep(0.0, 1.0, (top - at.y) / 150.0));
  pixel = vec4(colour.rgb * shade, colour.a);
}`;

const CUT_CORNERS = `
out vec2 xz;
void main() {
  xz = QUAD[gl_VertexID] * size.xz;
  gl_Position = project(vec3(xz.x, top, xz.y));
}`;

const CUT_PIXELS = `
in vec2 xz;
out vec4 pixel;
void main() {
  pixel = colourOf(int(column(xz).x));
  if (pixel.a == 0.0) discard;
}`;

const MESH_CORNERS = `
uniform sampler2D corners;
uniform vec3 origin;
uniform float cell;
out vec3 at;
void main() {
  at = (texelFetch(corners, item(gl_VertexID), 0).xyz - origin) / cell;
  gl_Position = project(at);
}`;

const MESH_PIXELS = `
uniform vec4 colour;
in vec3 at;
out vec4 pixel;
void main() {
  vec3 normal = normalize(cross(dFdx(at), dFdy(at)));
  if (at.y > top) discard;
  pixel = vec4(colour.rgb * light(normal), colour.a);
}`;

export const SHADERS = {
  faces: [PRELUDE + FACE_CORNERS, PRELUDE + FACE_PIXELS],
  cut: [PRELUDE + CUT_CORNERS, PRELUDE + CUT_PIXELS],
  mesh: [PRELUDE + MESH_CORNERS, PRELUDE + MESH_PIXELS],
};
