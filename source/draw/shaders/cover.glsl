// The vertex stage of a pass that covers its target with one triangle, at the far plane.
#ifdef VERTEX
void main()
{
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 1.0, 1.0);
}
#endif
