// `ga-run`: the whole library.

export * from './runtime.ts';
export type { Candidate, Verdict } from './estimates/candidate.ts';
export type { Estimate } from './estimates/estimate.ts';
export { check } from './calls/check/check.ts';
export { evolve } from './calls/evolve/evolve.ts';
export { explain } from './calls/explain/explain.ts';
export type { Explanation } from './calls/explain/report.ts';
export { explore } from './calls/explore/explore.ts';
export type { Bank } from './calls/explore/report.ts';
export { measure } from './calls/measure/measure.ts';
export type { MeasureOptions, Sample } from './calls/measure/report.ts';
export type { Metagame } from './estimates/metagame.ts';
export { patch } from './calls/patch/patch.ts';
export { replay } from './calls/replay/replay.ts';
export type { Advice } from './calls/advice/advice.ts';
export type { Run } from './calls/evolve/report.ts';
export { show } from './calls/show.ts';
export { stats } from './calls/stats.ts';
export type { Sweep } from './calls/sweep/report.ts';
export { sweep } from './calls/sweep/sweep.ts';
export { matchups } from './problem/roster/matchups.ts';
export type { MatchupGoals } from './problem/roster/roster-aims.ts';
export { readTable } from './io/sheets/read-table.ts';
export { save } from './io/save.ts';
export { saveTable } from './io/sheets/save-table.ts';
export { simulator } from './io/simulators/simulator.ts';
