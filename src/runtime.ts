// `ga-run/runtime`: what a shipped game needs, with no Node import.
export { createRng, type Rng } from './numeric/rng.ts';
export { gene } from './genome/gene.ts';
export type { Gene, Infer, Operators } from './genome/kind.ts';
export { curveAt, type Curve, type Keyframe } from './genome/curve-at.ts';
