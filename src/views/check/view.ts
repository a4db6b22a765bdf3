// The output of `check`, which is that of measuring one genome.
import type { CheckReport } from '../../calls/check/report.ts';
import type { CallView } from '../call-view.ts';
import { measureBody, measuredFacts } from '../measure/view.ts';

export const checkView: CallView<CheckReport> = {
  body: (report) => measureBody(report, "intervals (the goals' are widened for its looks)"),
  facts: measuredFacts,
};
