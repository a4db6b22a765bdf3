// Asks a game one input at a time, and starts it again once where it dies. A new process has forgotten what it was told.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Ask } from '../../host/host.ts';
import { ambient } from '../../numeric/ambient.ts';
import { SimulatorFailure } from './program.ts';

/** A run that is being stopped kills its simulators a moment before its threads, which must not start them again. */
const RESTART_MS = 100;

/** More inputs than these outside trials are games of their own, and set nothing up. */
const MOST_SET_UP = 100;

/** Makes each call wait for the one before. */
export function inTurn<A extends unknown[]>(ask: (...given: A) => Promise<string>): (...given: A) => Promise<string> {
  let queue: Promise<unknown> = Promise.resolve();
  return (...given) => {
    const reply = queue.then(() => ask(...given));
    queue = reply.catch(() => {});
    return reply;
  };
}

/**
 * `stays` says that one process answers many inputs. Before a trial's input, a new one is then sent those from outside
 * any trial, and the trial's own so far.
 */
export function withRestarts(ask: Ask, stays: boolean): Ask {
  let setUp: string[] | undefined = [];
  let trial = { rng: undefined as unknown, inputs: [] as string[] };
  /** How many inputs the present process has answered. */
  let answered = 0;
  let hasForgotten = false;

  async function attempt(input: string, rng: unknown): Promise<string> {
    for (const earlier of hasForgotten && rng ? [...(setUp ?? []), ...trial.inputs] : []) await ask(earlier);
    if (rng) hasForgotten = false;
    return ask(input);
  }

  async function answer(input: string, rng: unknown, isRetry = false): Promise<string> {
    if (trial.rng !== rng) trial = { rng, inputs: [] };
    try {
      const reply = await attempt(input, rng);
      answered++;
      if (stays && rng) trial.inputs.push(input);
      else if (stays && setUp && setUp.push(input) > MOST_SET_UP) setUp = undefined;
      return reply;
    } catch (error) {
      const exit = error instanceof SimulatorFailure ? error.exit : undefined;
      // A game may end after each answer.
      const isPlanned = stays && exit?.code === 0 && answered === 1;
      [answered, hasForgotten] = [0, stays && !isPlanned];
      if (!exit || isRetry) throw error;
      if (!isPlanned) ambient.restarts++;
      await sleep(RESTART_MS);
      return answer(input, rng, true);
    }
  }

  const answerInTurn = inTurn(answer);
  return (input) => answerInTurn(input, ambient.rng);
}
