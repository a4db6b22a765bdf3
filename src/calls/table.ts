// The table of calls. A new call adds its report to `Report`; the compiler then asks for its row here and in
// views/table.ts.
import type { CalibrateReport } from './calibrate/report.ts';
import { calibrateRow } from './calibrate/row.ts';
import type { CheckReport } from './check/report.ts';
import { checkRow } from './check/row.ts';
import type { RunReport } from './evolve/report.ts';
import { evolveRow } from './evolve/row.ts';
import type { ExplainReport } from './explain/report.ts';
import { explainRow } from './explain/row.ts';
import type { ExploreReport } from './explore/report.ts';
import { exploreRow } from './explore/row.ts';
import type { MeasureReport } from './measure/report.ts';
import { measureRow } from './measure/row.ts';
import type { PatchReport } from './patch/report.ts';
import { patchRow } from './patch/row.ts';
import type { PlaytestReport } from './playtest/report.ts';
import { playtestRow } from './playtest/row.ts';
import type { CallRow } from './schema.ts';
import type { SweepReport } from './sweep/report.ts';
import { sweepRow } from './sweep/row.ts';

/** What a call shows and what its record keeps: data only. */
export type Report =
  | RunReport
  | SweepReport
  | MeasureReport
  | CheckReport
  | PatchReport
  | ExplainReport
  | ExploreReport
  | PlaytestReport
  | CalibrateReport;

/** A call that shows and records nothing. */
export type Unrecorded = { kind: 'replay' };

export type CallKind = (Report | Unrecorded)['kind'];

export const CALLS: { [K in CallKind]: CallRow<never, Extract<Report, { kind: K }>> } = {
  evolve: evolveRow,
  sweep: sweepRow,
  measure: measureRow,
  check: checkRow,
  patch: patchRow,
  explain: explainRow,
  explore: exploreRow,
  playtest: playtestRow,
  calibrate: calibrateRow,
  replay: { genomesIn: () => [] },
};

/** The row of a kind that may come from a file. */
export const callRowOf = (kind: unknown): CallRow<unknown, Report> | undefined =>
  typeof kind === 'string' && Object.hasOwn(CALLS, kind)
    ? (CALLS[kind as CallKind] as CallRow<unknown, Report>)
    : undefined;
