// `ga-run`: the whole library.
export * from './runtime.ts';
export type { Candidate, Verdict } from './study/candidate.ts';
export type { Estimate } from './study/estimate.ts';
export { check } from './study/check.ts';
export { evolve } from './study/evolve.ts';
export { measure, type MeasureOptions, type Sample } from './study/measure.ts';
export { replay } from './study/replay.ts';
export type { Run } from './study/search.ts';
export { show } from './study/show.ts';
export { stats } from './study/stats.ts';
export { sweep, type Sweep } from './study/sweep.ts';
export { readTable } from './io/read-table.ts';
export { save } from './io/save.ts';
export { saveTable } from './io/save-table.ts';
export { simulator } from './io/simulator.ts';
