// Plays a few trials again: to see that a game repeats, and that it still plays as the cache has it.
import { clamp } from '../../numeric/math.ts';
import { PlayError } from '../../trials/job.ts';
import { noOutcomes, type Outcomes } from '../../trials/outcomes.ts';
import { firstRepeats, repeatsFor, seenIn, type PlayedTrial } from '../../trials/trial-sample.ts';
import type { PoolWorker, WorkerPool } from './worker-pool.ts';

/** What a trial gave, and what it gave when it was played again. */
export interface Mismatch {
  was: string;
  now: string;
}

export const mismatchText = ({ was, now }: Mismatch): string =>
  `A trial gave ${was.slice(0, 200)}, and ${now.slice(0, 200)} when it was repeated with the same genome and seed`;

export class DoesNotRepeat extends PlayError {
  constructor(mismatch: Mismatch) {
    super(
      `The game does not repeat. ${mismatchText(mismatch)}. Do one of these:\n` +
        "- Make it repeat. Reset whatever a trial of this call or an earlier one changes, read no clock, and take all chance from the trial's rng or seed.\n" +
        '- If the game cannot follow a seed, add repeatable: false to the problem.',
    );
  }
}

/** On the lead, or if it `avoids` the thread that played it, on the first worker where it can. A trial that fails, either time, shows nothing. */
async function again(
  pool: WorkerPool,
  { task, seen }: PlayedTrial,
  avoids?: { by?: PoolWorker },
): Promise<Mismatch | undefined> {
  if (seen === seenIn(noOutcomes(1))) return undefined;
  const isByFirst = pool.isFirst(avoids?.by);
  const onLead = (!avoids || isByFirst) && !task.job.timeout;
  let outcomes!: Outcomes;
  await pool.share({
    work: { items: [task], size: 1, piece: 1, describes: true, scope: 'repeat' },
    workers: () => (onLead ? 0 : isByFirst ? 2 : 1),
    except: avoids?.by,
    leadPiece: onLead ? () => 1 : undefined,
    onPiece: ({ result }) => (outcomes = result as Outcomes),
  });
  return outcomes.failures.length > 0 || seenIn(outcomes) === seen ? undefined : { was: seen, now: seenIn(outcomes) };
}

/**
 * How many trials a spot check plays. A win or a loss often stays the same when a game changes, so outcomes of few
 * sorts get more than `varied` ones. A slow game's ends after the least of them, once it has taken `ms`.
 */
export const SPOT = { share: 0.1, least: 3, varied: 8, most: 32, ms: 5000 };

/** Plays some of a sample again, which stands for so many `trials`. */
export async function spotCheck(
  pool: WorkerPool,
  sample: readonly PlayedTrial[],
  trials: number,
): Promise<Mismatch | undefined> {
  // The golden ratio spreads any first few over the whole run.
  const order = [...sample.keys()].sort((a, b) => ((a * 0.618) % 1) - ((b * 0.618) % 1));
  const isVaried = 2 * new Set(sample.map(({ seen }) => seen)).size > sample.length;
  const chosen = order.slice(0, clamp(trials * SPOT.share, SPOT.least, isVaried ? SPOT.varied : SPOT.most));
  const start = performance.now();
  for (const [done, at] of chosen.entries()) {
    if (done >= SPOT.least && performance.now() - start > SPOT.ms) break;
    const mismatch = await again(pool, sample[at]);
    if (mismatch) return mismatch;
  }
  return undefined;
}

/** Trials that one thread has just played. They are looked at only if they are to be repeated. */
interface Played {
  size: number;
  trialAt(index: number): PlayedTrial;
  by: PoolWorker | undefined;
}

/** Both checks throw `DoesNotRepeat`. */
export interface Repeats {
  note(played: Played): void;
  /** Whether the first trials have yet to be checked. */
  isEarly(): boolean;
  /** Repeats the first trials, once there are enough. By then they have used up any state that the game does not reset. */
  checkFirst(planned: number): Promise<void>;
  /** Repeats the last trials on another thread, whose state is another. */
  checkLast(trials: number): Promise<void>;
}

export function createRepeats(pool: WorkerPool): Repeats {
  const pieces: Played[] = [];
  let held = 0;
  let repeated: number | undefined;
  const all = (): { piece: Played; index: number }[] =>
    pieces.flatMap((piece) => Array.from({ length: piece.size }, (_, index) => ({ piece, index })));

  async function check(trials: ReturnType<typeof all>, isElsewhere: boolean): Promise<void> {
    for (const { piece, index } of trials) {
      const mismatch = await again(pool, piece.trialAt(index), isElsewhere ? piece : undefined);
      if (mismatch) throw new DoesNotRepeat(mismatch);
    }
  }

  return {
    note(played) {
      pieces.push(played);
      held += played.size;
      while (repeated !== undefined && held - pieces[0].size >= repeatsFor(Infinity)) held -= pieces.shift()!.size;
    },
    isEarly: () => repeated === undefined,
    async checkFirst(planned) {
      if (repeated !== undefined || held < firstRepeats(planned)) return;
      repeated = firstRepeats(planned);
      await check(all().slice(0, repeated), false);
    },
    checkLast: (trials) => check(all().slice(-Math.max(1, repeatsFor(trials) - (repeated ?? 0))), true),
  };
}
