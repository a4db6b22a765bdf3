// `ga-run/runtime`: what a shipped game needs, with no Node import.
export { createRng, type Rng } from './numeric/rng.ts';
export * as gene from './genome/gene.ts';
export type { Gene, Infer, Operators } from './genome/kind.ts';
export { curveAt, type Curve, type Keyframe } from './genome/curve-at.ts';
export {
  between,
  maximize,
  minimize,
  perCase,
  target,
  type Goal,
  type GoalOptions,
  type Statistic,
} from './search/goal.ts';
export { duel, problem, wave } from './search/problem.ts';
export type { Goals, MetricName, Outcome, Problem, Space, Trial } from './search/problem.ts';
export type { Settings } from './search/settings.ts';
export type { Generation } from './search/generation.ts';
export { optimizer, type Optimizer } from './search/optimizer.ts';
export { ladder, type Ladder } from './search/ladder.ts';
