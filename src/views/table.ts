// The table of views: one row for each call that makes a report.
import type { Report } from '../calls/table.ts';
import type { CallView } from './call-view.ts';
import { calibrateView } from './calibrate/view.ts';
import { checkView } from './check/view.ts';
import { evolveView } from './evolve/view.ts';
import { explainView } from './explain/view.ts';
import { exploreView } from './explore/view.ts';
import { measureView } from './measure/view.ts';
import { patchView } from './patch/view.ts';
import { playtestView } from './playtest/view.ts';
import { sweepView } from './sweep/view.ts';

const VIEWS: { [K in Report['kind']]: CallView<Extract<Report, { kind: K }>> } = {
  evolve: evolveView,
  sweep: sweepView,
  measure: measureView,
  check: checkView,
  patch: patchView,
  explain: explainView,
  explore: exploreView,
  playtest: playtestView,
  calibrate: calibrateView,
};

export const viewRowOf = ({ kind }: Report): CallView<Report> => VIEWS[kind];
