// Plays trials, one at a time, on the calling thread.
import { messageOf, quote } from '../input/messages.ts';
import { ambient } from '../numeric/ambient.ts';
import { streams } from '../numeric/rng.ts';
import { caseOfTrial, nameOfCase, type Slot } from '../problem/case-gene.ts';
import { OWN_FIELDS, type Spec } from '../problem/problem.ts';
import { resolveProblem, type ResolvedProblem } from '../problem/resolved-problem.ts';
import { ROSTER } from '../problem/roster/roster.ts';
import { placeOf, seedOf, sidesOf, type Place } from './batch.ts';
import { PlayError, type Monitor, type TrialsTask } from './job.ts';
import { addFailure, noOutcomes, type Outcomes } from './outcomes.ts';
import { addOutcome } from './read-outcome.ts';

const CHANGED_FROZEN = /read only property|object is not extensible|Cannot delete property/;

export const tooSlow = (seconds: number): string => `it took longer than the timeout of ${seconds} s`;

const isPromise = (value: unknown): value is PromiseLike<unknown> =>
  typeof value === 'object' && typeof (value as PromiseLike<unknown> | null)?.then === 'function';

/** Names the trial, so that `replay` can play it again. The cause keeps the place in the user's code. */
export function trialError<G>(
  resolved: ResolvedProblem<G>,
  genomes: readonly G[],
  seed: number,
  caseIndex: number,
  error: unknown,
  /** Where `cases` is a gene. */
  input?: unknown,
): PlayError {
  if (resolved.spec.failure)
    return new PlayError(resolved.spec.failure(messageOf(error), genomes[0], seed), { cause: error });
  const message = messageOf(error).replace(/\.$/, '');
  const isFrozen = error instanceof TypeError && CHANGED_FROZEN.test(message);
  const why = isFrozen
    ? `it tried to change its genome${resolved.caseKind ? ', case' : ''} or params, which are read-only; change a copy (${message})`
    : message;
  const pair = resolved.roster?.pairs[caseIndex].map((unit) => resolved.roster!.names[unit]);
  const tuned = pair && Object.fromEntries(pair.map((name) => [name, genomes[0][name as keyof G]]));
  const who = tuned
    ? `Tuned stats: ${quote(tuned)}`
    : genomes.length === 1
      ? `Genome: ${quote(genomes[0])}`
      : `Genomes: ${quote(genomes)}`;
  const name = resolved.caseKind ? nameOfCase(input) : resolved.caseNames[caseIndex];
  const where = name === undefined ? '' : `, case ${quote(name, Infinity)}`;
  const player = resolved.roster ? 'match' : OWN_FIELDS[resolved.mode][0];
  return new PlayError(`${player} failed: ${why}.\n${who}\nTrial: seed ${seed}${where}`, {
    cause: error,
  });
}

/** Of a duel's match. Throws the end of a sentence. */
export function requireScore(outcome: unknown): number {
  if (typeof outcome === 'number' && outcome >= 0 && outcome <= 1) return outcome;
  throw new Error(`it gave ${quote(outcome, 80)}, not the first genome's score: 1, 0.5 or 0`);
}

async function inTime(pending: PromiseLike<unknown>, seconds: number): Promise<unknown> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise(
    (_, reject) => (timer = setTimeout(() => reject(new Error(tooSlow(seconds))), seconds * 1000)),
  );
  return Promise.race([pending, late]).finally(() => clearTimeout(timer));
}

/** Stays synchronous for as long as the user's function does. */
function playTrials<G>(
  resolved: ResolvedProblem<G>,
  task: TrialsTask,
  monitor?: Monitor,
): Outcomes | Promise<Outcomes> {
  const { mode, spec, params, caseKind } = resolved;
  const { job, from, to, cut } = task;
  const { batch, timeout, cases = resolved.cases } = job;
  const shape = { mode, cases };
  const genomes = (mode === 'wave' ? Object.freeze([...batch.genomes]) : batch.genomes) as readonly G[];
  const rowsEach = mode === 'wave' ? genomes.length : 1;
  const outcomes = noOutcomes((to - from) * rowsEach);
  if (job.samples) outcomes.samples = [];
  // Under a monitor, a watchdog keeps the time.
  const limit = monitor ? undefined : timeout;
  if (job.planned) monitor?.plan(job.planned);
  let place: Place;
  let seed = 0;
  let input: unknown;
  let started = 0;
  let streamOf = streams();
  const { restarts } = ambient;

  const playersOf = (): readonly G[] =>
    mode === 'wave'
      ? genomes
      : mode === 'duel'
        ? sidesOf(batch, place).map((i) => genomes[i])
        : [genomes[place.unit - cut]];

  function begin(index: number): unknown {
    const before = place?.unit;
    place = placeOf(shape, batch, index);
    seed = seedOf(batch, place);
    input = caseKind ? caseOfTrial(caseKind, cases[place.case] as Slot, seed) : cases[place.case];
    ambient.failure = undefined;
    if (task.lost) throw new Error(task.lost);
    monitor?.enter(
      seed,
      place.unit === before ? undefined : mode === 'problem' ? genomes[place.unit - cut] : playersOf(),
    );
    if (limit) started = performance.now();
    const rng = (ambient.rng = streamOf(seed));
    const trial = { rng, seed, params, case: input, replay: false };
    if (mode === 'problem') return spec.fitness!(genomes[place.unit - cut], trial);
    if (mode === 'wave') return spec.play!(genomes, { ...trial, generation: batch.generation });
    const [a, b] = playersOf();
    return spec.match!(a, b, trial);
  }

  function keep(row: number, outcome: unknown): void {
    addOutcome(outcomes, row, outcome, resolved);
    if (outcomes.samples) outcomes.samples[row] = typeof outcome === 'object' ? structuredClone(outcome) : outcome;
  }

  function finish(index: number, outcome: unknown): void {
    if (limit && performance.now() - started > limit * 1000) throw new Error(tooSlow(limit));
    const row = (index - from) * rowsEach;
    if (mode === 'duel') requireScore(outcome);
    if (mode !== 'wave') return keep(row, outcome);
    if (!Array.isArray(outcome) || outcome.length !== rowsEach) {
      const gave = Array.isArray(outcome) ? `${outcome.length} outcomes` : quote(outcome, 80);
      throw new Error(`it gave ${gave}, not one outcome for each of its ${rowsEach} genomes`);
    }
    for (let i = 0; i < rowsEach; i++) {
      try {
        keep(row + i, outcome[i]);
      } catch (error) {
        fail(row + i, 1, [genomes[i]], error);
      }
    }
  }

  let fatal: PlayError | undefined;
  function fail(row: number, rows: number, who: readonly G[], error: unknown): void {
    monitor?.fail();
    // What is skipped is stored. The user's own error may quote the simulator's, with its arguments and its log.
    const cause = job.onError === 'skip' ? (ambient.failure ?? error) : error;
    const failure = fatal ?? trialError(resolved, who, seed, place.case, cause, input);
    const index = from + Math.floor(row / rowsEach);
    if (job.onError !== 'skip')
      throw (fatal ??= Object.defineProperty(failure, 'task', { value: { ...task, from: index, to: index + 1 } }));
    for (let i = 0; i < rows; i++) addFailure(outcomes, row + i, outcomes.failures.length === 0 ? failure.message : '');
  }

  const failTrial = (index: number, error: unknown): void =>
    fail((index - from) * rowsEach, rowsEach, playersOf(), error);

  function end(): void {
    ambient.rng = undefined;
    if (ambient.restarts > restarts) outcomes.restarts = ambient.restarts - restarts;
    monitor?.leave();
  }

  /** Plays on until a trial has to be waited for. */
  function playFrom(start: number): { index: number; pending: PromiseLike<unknown> } | undefined {
    for (let index = start; index < to; index++) {
      try {
        const outcome = begin(index);
        if (isPromise(outcome)) {
          // A trial that runs on after its timeout must not draw from the next one's stream.
          streamOf = streams();
          return { index, pending: outcome };
        }
        finish(index, outcome);
      } catch (error) {
        failTrial(index, error);
      }
    }
    return undefined;
  }

  async function playRest(first: NonNullable<ReturnType<typeof playFrom>>): Promise<Outcomes> {
    for (let waiting: typeof first | undefined = first; waiting; waiting = playFrom(waiting.index + 1)) {
      try {
        finish(waiting.index, await (limit ? inTime(waiting.pending, limit) : waiting.pending));
      } catch (error) {
        failTrial(waiting.index, error);
      }
    }
    return outcomes;
  }

  let waiting: ReturnType<typeof playFrom>;
  try {
    waiting = playFrom(from);
  } finally {
    if (!waiting) end();
  }
  return waiting ? playRest(waiting).finally(end) : outcomes;
}

/** Plays a problem's trials for whichever params a task brings. */
export function trialServer<G>(
  spec: Spec<G>,
  known?: ResolvedProblem<G>,
): ((task: TrialsTask, monitor?: Monitor) => Outcomes | Promise<Outcomes>) & { player: unknown } {
  let resolved = known;
  const serve = (task: TrialsTask, monitor?: Monitor): Outcomes | Promise<Outcomes> => {
    const { params } = task.job;
    if (!resolved || (resolved.params !== params && JSON.stringify(resolved.params) !== JSON.stringify(params))) {
      resolved = resolveProblem(spec, params);
    }
    return playTrials(resolved, task, monitor);
  };
  return Object.assign(serve, { player: spec[ROSTER]?.match ?? spec.fitness ?? spec.match ?? spec.play });
}
