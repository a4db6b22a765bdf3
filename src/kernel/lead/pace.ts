// How fast a call's trials go, and how long the rest will take. It is only ever shown, and changes no result.
import type { Pace } from '../events.ts';

/** Trials that have just ended, and the time that their thread spent on them. */
export interface Ended {
  trials: number;
  /** Those among them whose every answer came from the cache. */
  cached: number;
  ms: number;
}

export interface PaceMeter {
  add(ended: Ended, now: number): void;
  /** For the trials that are `left`, on that many threads. Undefined until a trial has been played. */
  paceOf(left: number | undefined, threads: number): Pace | undefined;
}

/** The time left is first reckoned from the number of threads, which counts as much as this many measured rounds. */
const ROUNDS = 2;

/** Cached trials say nothing of those to come, so only played ones count. */
export function createPaceMeter(): PaceMeter {
  let [played, busyMs] = [0, 0];
  /** The clock starts when the first trials end, which one thread plays alone. */
  let first: { played: number; at: number } | undefined;
  let last = 0;
  return {
    add({ trials, cached, ms }, now) {
      if (trials <= cached) return;
      played += trials - cached;
      busyMs += ms;
      first ??= { played, at: now };
      last = now;
    },
    paceOf(left, threads) {
      if (!first) return undefined;
      const trialMs = busyMs / played;
      const gapMs = (last - first.at + ROUNDS * trialMs) / (played - first.played + ROUNDS * threads);
      return { trial: trialMs / 1000, left: left ? Math.max(trialMs, left * gapMs) / 1000 : undefined };
    },
  };
}
