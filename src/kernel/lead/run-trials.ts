// Counts the trials of whole runs by the workers' heartbeats, since a worker says nothing until its run ends.
import type { Heartbeat } from '../process/heartbeat.ts';
import type { Ended } from './pace.ts';
import type { WorkerPool } from './worker-pool.ts';

const LOOK_MS = 25;

export function followRuns(
  pool: WorkerPool,
  onTrials: (ended: Ended, planned?: number) => void,
): { look(): void; stop(): void } {
  /** Each thread's counts when a trial last ended there, and the time. */
  const seen = new Map<Heartbeat, { ended: number; cached: number; at: number }>();
  for (const heart of pool.hearts) seen.set(heart, { ended: heart.ended, cached: heart.cached, at: performance.now() });

  function look(): void {
    const at = performance.now();
    for (const heart of pool.hearts) {
      const was = seen.get(heart) ?? { ended: 0, cached: 0, at };
      const trials = Math.max(0, heart.ended - was.ended);
      const cached = Math.max(0, Math.min(trials, heart.cached - was.cached));
      const isMidTrial = trials === 0 && heart.beat !== undefined;
      seen.set(heart, { ended: was.ended + trials, cached: was.cached + cached, at: isMidTrial ? was.at : at });
      if (trials > 0) onTrials({ trials, cached, ms: at - was.at }, heart.planned);
    }
  }
  const timer = setInterval(look, LOOK_MS).unref();
  return { look, stop: () => clearInterval(timer) };
}
