// Gathers a call's trials as they come, for the file beside its record.
import { callRowOf } from '../../calls/table.ts';
import type { RunResult, RunTask } from '../../host/host.ts';
import { messageOf } from '../../input/messages.ts';
import { hashOf } from '../../numeric/keys.ts';
import { printTrials, type Trials } from '../../records/trials.ts';
import type { Job } from '../../trials/job.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import { jobFingerprint } from '../journal.ts';
import { post } from '../thread/state.ts';
import type { Asked } from './finished.ts';

/** A game that repeats has its trials committed only up to these. */
const MOST = { trials: 5000, bytes: 1_000_000 };

interface TrialsToCommit {
  addJob(job: Job, outcomes: Outcomes): void;
  addRun(task: RunTask, summary: RunResult): void;
  /** Undefined where they are not to be committed. */
  text(): string | undefined;
}

/** With `keepsRuns`, it holds a sweep's runs and none of their jobs. */
export function gatherTrials({ call, cell }: Asked, keepsRuns: boolean): TrialsToCommit {
  const trials: Trials = { jobs: [], runs: [] };
  let room = !call.isRepeatable ? Infinity : callRowOf(call.kind)!.isGate ? -1 : MOST.trials;
  return {
    addJob(job, outcomes) {
      if (!keepsRuns && (room -= job.size) >= 0) trials.jobs.push([jobFingerprint(job), outcomes]);
    },
    addRun: (task, summary) => void trials.runs.push([hashOf(task), summary]),
    text() {
      try {
        const text = room < 0 ? undefined : printTrials(trials);
        return call.isRepeatable && text && text.length > MOST.bytes ? undefined : text;
      } catch (error) {
        const text = `This call's trials cannot be committed, so verify will fail. ${messageOf(error)}`;
        if (!call.isRepeatable) post({ type: 'warning', cell: cell.cell, text });
        return undefined;
      }
    },
  };
}
