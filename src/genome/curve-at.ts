// `curveAt`: the height of a curve of keyframes, as game engines compute it.

/** A point of a curve. `slope` is both its in and its out tangent. */
export interface Keyframe {
  x: number;
  y: number;
  slope: number;
}
/** Keyframes in the order of `x`. `curveAt` reads it. */
export type Curve = readonly Keyframe[];

/** Cubic Hermite between keys, flat outside them: what Unity and Godot compute. */
export function curveAt(curve: Curve, x: number): number {
  if (curve.length === 0) throw new Error('curveAt needs a curve with at least one key.');
  if (x <= curve[0].x) return curve[0].y;
  let next = 1;
  while (next < curve.length && curve[next].x <= x) next++;
  const a = curve[next - 1];
  if (next === curve.length) return a.y;
  const b = curve[next];
  const width = b.x - a.x;
  const t = (x - a.x) / width;
  const s = 1 - t;
  return a.y + t * t * (3 - 2 * t) * (b.y - a.y) + t * s * width * (s * a.slope - t * b.slope);
}
