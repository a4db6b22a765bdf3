// `ga-run/runtime`: what a shipped game needs, with no Node import.

export { createRng, type Rng } from './numeric/rng.ts';
/** The kinds of gene, which nest to any shape. */
export * as gene from './genome/gene.ts';
export type { Gene, Infer, Operators } from './genome/kind.ts';
export { curveAt, type Curve, type Keyframe } from './genome/curve-at.ts';
export {
  atLeast,
  atMost,
  between,
  each,
  follows,
  maximize,
  minimize,
  perCase,
  target,
  type Goal,
  type GoalOptions,
  type Statistic,
} from './problem/goal.ts';
export { duel, problem, wave } from './problem/problem.ts';
export type { Goals, MetricName, Outcome, Problem, Space, Trial } from './problem/problem.ts';
export type { Settings } from './problem/settings.ts';
export type { Generation } from './search/generation.ts';
export { optimizer, type Optimizer } from './runtime/optimizer.ts';
export { ladder, type Ladder } from './runtime/ladder.ts';
export { play } from './players/play.ts';
export type { Player, Rules } from './players/rules.ts';
