// `ga-run`: the whole library.

export * from './runtime.ts';
export type { Candidate, Verdict } from './calls/candidate.ts';
export type { Estimate } from './calls/estimate.ts';
export { check } from './calls/check/check.ts';
export { evolve } from './calls/evolve/evolve.ts';
export { measure } from './calls/measure/measure.ts';
export type { MeasureOptions, Sample } from './calls/measure/report.ts';
export { replay } from './calls/replay/replay.ts';
export type { Run } from './calls/evolve/report.ts';
export { show } from './calls/show.ts';
export { stats } from './calls/stats.ts';
export type { Sweep } from './calls/sweep/report.ts';
export { sweep } from './calls/sweep/sweep.ts';
export { readTable } from './io/sheets/read-table.ts';
export { save } from './io/save.ts';
export { saveTable } from './io/sheets/save-table.ts';
export { simulator } from './io/simulators/simulator.ts';
