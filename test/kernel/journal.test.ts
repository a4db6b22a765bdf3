// Every call resumes from its journal, whichever job it was killed in.
import assert from 'node:assert/strict';
import {
  atMost,
  between,
  check,
  duel,
  evolve,
  explain,
  explore,
  gene,
  maximize,
  measure,
  minimize,
  patch,
  perCase,
  problem,
  wave,
} from 'ga-run';
import { installHost } from '../../src/host/current-host.ts';
import { plainHost } from '../../src/host/plain-host.ts';
import { openJournal } from '../../src/kernel/journal.ts';
import { wholeTask } from '../../src/trials/job.ts';
import { chanceOf, noisy } from '../support/problems.ts';
import { isAll } from '../support/tiers.ts';

function memoryStore() {
  const entries = new Map();
  return {
    entries,
    get: (key) => entries.get(JSON.stringify(key)),
    put: (key, held) => Boolean(entries.set(JSON.stringify(key), held)),
    drop: (key) => entries.delete(JSON.stringify(key)),
  };
}

const KILLED = new Error('killed');

/** The journal's clock. Only jobs move it. */
let clock = 0;

/**
 * Makes one call, which is killed in the job after `mostJobs`. Each job takes `ms`, and so by default is saved at once.
 * Gives all that the host is handed, and how many jobs this attempt had to play.
 */
async function attempt(call, store, { mostJobs = Infinity, ms = 1000, pasts = undefined } = {}) {
  const seen = { jobs: 0, warnings: [], result: undefined };
  installHost({
    ...plainHost,
    async call({ kind, serve, perform }) {
      function play(job) {
        if (seen.jobs === mostJobs) throw KILLED;
        [seen.jobs, clock] = [seen.jobs + 1, clock + ms];
        return serve(wholeTask(job));
      }
      const journal = openJournal(store, 'call', play, () => {});
      const warn = (text) => seen.warnings.push(text);
      seen.result = await perform({ name: kind, play: journal.play, warn, watch() {}, pastTrials: () => pasts });
      return seen.result.value;
    },
  });
  await call().catch((error) => assert.equal(error, KILLED));
  return seen;
}

const [near, far] = [
  { a: 0.5, b: 0.55 },
  { a: 0.9, b: 0.6 },
];
const wide = { won: between(0.25, 0.45) };
const exact = (more) => noisy({ deterministic: true, fitness: (genome) => ({ won: chanceOf(genome) }), ...more });
const { genome } = noisy();
const hunted = (more = {}) =>
  noisy({
    cases: gene.int(0, 30),
    fitness: (one, { rng, case: build }) => ({ won: rng.chance(chanceOf(one) + build / 200) }),
    goal: { won: [wide.won, perCase(atMost(0.6))] },
    ...more,
  });
const failing = noisy({
  fitness(one, { rng }) {
    if (one.a > 0.7) throw new Error('too strong');
    return { won: rng.chance(chanceOf(one)) };
  },
});

const CALLS = {
  'evolve with a model': () => evolve(noisy(), { budget: 300 }),
  'evolve with a race and a baseline': () =>
    evolve(noisy({ baseline: near, goal: { won: maximize() } }), { algorithm: 'ga', budget: 2500, generations: 4 }),
  'evolve with the GA and the model': () => evolve(noisy(), { budget: 1500, population: 8 }),
  'evolve without noise': () => evolve(exact(), { budget: 200 }),
  'evolve for a front': () =>
    evolve(
      noisy({
        fitness: ({ a, b }, { rng }) => ({ a: a + rng.float(), b: a * b }),
        goal: { a: maximize(), b: minimize() },
      }),
      { algorithm: 'nsga2', budget: 800, population: 8 },
    ),
  'evolve that skips failures': () => evolve(failing, { algorithm: 'ga', budget: 500, onError: 'skip' }),
  'evolve of a duel': () =>
    evolve(duel({ genome, match: (x, y, { rng }) => Number(rng.chance(0.5 + (x.a - y.a) / 2)) }), {
      population: 4,
      generations: 4,
    }),
  'evolve of a wave': () =>
    evolve(wave({ genome, play: (all, { rng }) => all.map(({ a }) => a + rng.float()) }), { generations: 4 }),
  'evolve with hunts': () => evolve(hunted(), { budget: 4000, algorithm: 'ga' }),
  patch: () => patch(noisy({ baseline: far, goal: wide }), { budget: 1500 }),
  'patch without noise': () => patch(exact({ baseline: far, goal: { won: between(0.349, 0.351) } }), { budget: 200 }),
  'patch with hunts': () => patch(hunted({ baseline: far }), { budget: 4000 }),
  explain: () => explain(noisy({ goal: wide }), near, { budget: 2500 }),
  explore: () => explore(noisy(), { across: { won: [0.1, 0.4, 0.7] }, budget: 2000 }),
  measure: () => measure(noisy(), [near, far], { trials: 500 }),
  'measure with hunts': () => measure(hunted(), [near, far], { trials: 300 }),
  check: () => check(noisy(), near, { budget: 300, unsure: 'pass' }),
};

describe('the journal', () => {
  before(() => (performance.now = () => clock));
  after(() => (Reflect.deleteProperty(performance, 'now'), installHost(plainHost)));

  async function assertResumes(call, options = {}) {
    const unbroken = await attempt(call, memoryStore(), options);
    assert.ok(unbroken.jobs >= 3 && unbroken.result.report.result.digest);
    // Each attempt gets this much further than the last, so that in the full tier every job is killed once.
    const stride = isAll ? 1 : Math.ceil(unbroken.jobs / 6);
    const store = memoryStore();
    let jobs = 0;
    let last;
    do {
      last = await attempt(call, store, { ...options, mostJobs: stride });
      jobs += last.jobs;
    } while (!last.result && jobs <= unbroken.jobs);
    assert.deepEqual({ ...last, jobs }, unbroken);
  }

  for (const [name, call] of Object.entries(CALLS))
    it(`brings ${name} to the same result, report and trials for \`after\`, and plays no job twice`, () =>
      assertResumes(call));

  it('does so for a call that builds on another', async () => {
    const { value, pasts } = (await attempt(CALLS.explore, memoryStore())).result;
    await assertResumes(() => evolve(noisy(), { budget: 300, after: value }), { pasts });
  });

  const call = CALLS['evolve with the GA and the model'];

  it('plays again only the jobs since it was last written', async () => {
    const [store, unbroken] = [memoryStore(), await attempt(call, memoryStore())];
    await attempt(call, store, { mostJobs: 10, ms: 30 });
    assert.equal(store.entries.size, 2);
    assert.deepEqual(await attempt(call, store), { ...unbroken, jobs: unbroken.jobs - 8 });
  });

  it('is used as far as a part that is lost', async () => {
    const [store, unbroken] = [memoryStore(), await attempt(call, memoryStore())];
    await attempt(call, store, { mostJobs: 6 });
    store.entries.delete([...store.entries.keys()][2]);
    assert.deepEqual(await attempt(call, store), { ...unbroken, jobs: unbroken.jobs - 2 });
  });

  it("never gives one genome's outcomes to another, where an operator does not repeat itself", async () => {
    /** Its mutations change after so many, as they would if it read a clock. */
    function drifting(steady) {
      let mutations = 0;
      const mutate = (x, rng) => (x + rng.float() / (++mutations > steady ? 7 : 5)) % 1;
      const game = problem({ genome: gene.real(0, 1).with({ mutate }), deterministic: true, fitness: (x) => x });
      return () => evolve(game, { algorithm: 'ga', population: 10, generations: 12, mutation: 1 });
    }
    const [store, unbroken] = [memoryStore(), await attempt(drifting(30), memoryStore())];
    await attempt(drifting(Infinity), store, { mostJobs: 9, ms: 30 });
    const resumed = await attempt(drifting(30), store);
    assert.deepEqual(resumed.result, unbroken.result);
    assert.ok(resumed.jobs > unbroken.jobs - 8 && resumed.jobs < unbroken.jobs, `${resumed.jobs}`);
    assert.equal((await attempt(drifting(30), store)).jobs, 0);
  });

  it('never joins the outcomes of two runs', () => {
    const store = memoryStore();
    function run(from, tag, jobs) {
      const { play } = openJournal(
        from,
        'call',
        () => ((clock += 1000), { rows: 0, columns: [], tag }),
        () => {},
      );
      return Array.from({ length: jobs }, (_, key) => play({ batch: { key } }).tag).join('');
    }
    run(store, 'a', 3);
    run({ ...store, get() {} }, 'b', 1);
    assert.equal(run(store, 'c', 3), 'bcc');
  });

  it('leaves nothing behind once it is dropped, and stops where the disk takes no more', () => {
    const [store, outcomes] = [memoryStore(), { rows: 0, columns: [] }];
    let puts = 0;
    const full = { ...store, put: (key, held) => ++puts <= 2 && store.put(key, held) };
    const journal = openJournal(
      full,
      'call',
      () => ((clock += 1000), outcomes),
      () => {},
    );
    for (let key = 0; key < 6; key++) assert.equal(journal.play({ batch: { key } }), outcomes);
    assert.deepEqual([puts, store.entries.size], [3, 2]);
    journal.drop();
    assert.equal(store.entries.size, 0);
  });
});
