// The archive of trials: what a method sees of it, and how a checkpoint keeps it.
import assert from 'node:assert/strict';
import { drive } from '../../src/calls/driver.ts';
import { checkpointsIn } from '../../src/kernel/checkpoints.ts';
import { resolveProblem } from '../../src/problem/resolved-problem.ts';
import { methodFor, setupOf } from '../../src/search/algorithms.ts';
import { createRunner } from '../../src/search/phases.ts';
import { jobOf, wholeTask } from '../../src/trials/job.ts';
import { trialServer } from '../../src/trials/play.ts';
import { noisy } from '../support/problems.ts';

/** A GA that asks for the archive, and notes how many trials it finds there at each step. */
async function searchWith(store, mostJobs = Infinity) {
  const setup = setupOf(resolveProblem(noisy()), { algorithm: 'ga', population: 5, trials: 2, generations: 6 });
  const [ga, serve, seen] = [methodFor(setup), trialServer(setup.spec), []];
  function ask(state, turn) {
    seen.push(turn.archive.reduce((all, { outcomes }) => all + outcomes.rows, 0));
    return ga.ask(state, turn);
  }
  const runner = createRunner(setup, { ...ga, ask, needsArchive: true });
  const procedure = {
    start: runner.start,
    ask(state, archive) {
      const batch = mostJobs-- > 0 ? runner.ask(state, archive) : undefined;
      return batch && jobOf(setup, batch, {});
    },
    tell: (state, { batch }, outcomes, archive) => runner.tell(state, batch, outcomes, archive),
    progress: () => [0],
  };
  const context = { play: (job) => serve(wholeTask(job)), checkpoint: checkpointsIn(store, 'call') };
  return { seen, ...(await drive(procedure, context)) };
}

function memoryStore() {
  const [entries, written] = [new Map(), []];
  return {
    entries,
    written,
    get: (key) => structuredClone(entries.get(JSON.stringify(key))),
    put: (key, held) => (written.push(held), entries.set(JSON.stringify(key), structuredClone(held))),
  };
}

describe('the archive of trials', () => {
  it('shows a method every trial of its search so far, and none of the confirmation', async () => {
    const { seen, archive } = await searchWith(memoryStore());
    assert.deepEqual([seen, archive.length], [[0, 10, 20, 30, 40, 50], 6]);
  });

  it('is written once, entry by entry, and is whole again after a break', async () => {
    const [store, unbroken] = [memoryStore(), await searchWith(memoryStore())];
    await searchWith(store, 4);
    const resumed = await searchWith(store);
    assert.deepEqual(resumed, { ...unbroken, seen: [40, 50] });
    assert.equal(store.written.filter(Array.isArray).flat().length, 6);
  });

  it('makes the call start anew if a part of it is lost', async () => {
    const store = memoryStore();
    await searchWith(store, 4);
    assert.ok(store.entries.delete(JSON.stringify(['checkpoint', 'call', [1, 2]])));
    assert.equal((await searchWith(store)).seen[0], 0);
  });
});
