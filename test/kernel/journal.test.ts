// How a checkpoint keeps a call's archive of trials.
import assert from 'node:assert/strict';
import { drive } from '../../src/calls/driver.ts';
import { checkpointsIn } from '../../src/kernel/journal.ts';

/** A call of six jobs that keeps every outcome. `played` are the jobs that this attempt had to play. */
async function callWith(store, mostJobs = Infinity) {
  const played = [];
  const procedure = {
    start: () => ({ jobs: 0 }),
    ask: ({ jobs }) => (jobs < 6 && played.length < mostJobs ? { batch: { key: jobs } } : undefined),
    tell(state, { batch }, outcomes, archive) {
      state.jobs++;
      archive.push({ batch, outcomes });
    },
    progress: () => [0],
  };
  const play = ({ batch }) => (played.push(batch.key), { rows: 10 * batch.key });
  return { played, ...(await drive(procedure, { play, checkpoint: checkpointsIn(store, 'call') })) };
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
  it('is written once, entry by entry, and is whole again after a break', async () => {
    const [store, unbroken] = [memoryStore(), await callWith(memoryStore())];
    await callWith(store, 4);
    assert.deepEqual(await callWith(store), { ...unbroken, played: [4, 5] });
    assert.equal(store.written.filter(Array.isArray).flat().length, 6);
  });

  it('makes the call start anew if a part of it is lost', async () => {
    const store = memoryStore();
    await callWith(store, 4);
    assert.ok(store.entries.delete(JSON.stringify(['checkpoint', 'call', [1, 2]])));
    assert.deepEqual((await callWith(store)).played, [0, 1, 2, 3, 4, 5]);
  });
});
