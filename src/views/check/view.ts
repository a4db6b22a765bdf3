// The output of `check`, which is that of measuring one genome.
import type { CheckReport } from '../../calls/check/report.ts';
import type { CallView } from '../call-view.ts';
import { BRACKETS } from '../candidates.ts';
import { measureBody, measuredFacts } from '../measure/view.ts';

export const checkView: CallView<CheckReport> = {
  body: (report) =>
    measureBody(
      report,
      report.hunt ? BRACKETS : `${BRACKETS} For goals it is wider, since a check stops as soon as it is sure.`,
    ),
  facts: measuredFacts,
};
