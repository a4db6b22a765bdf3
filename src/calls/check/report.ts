// What `check` reports for its table and its record.
import type { MeasureReport } from '../measure/report.ts';
import type { About } from '../report.ts';

export interface CheckReport extends About {
  kind: 'check';
  settings: { seed: number; budget: number; unsure: 'fail' | 'pass' };
  /** Absent while it runs. It has one candidate. */
  result?: MeasureReport['result'];
}
