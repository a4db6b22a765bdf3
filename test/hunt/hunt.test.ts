import assert from 'node:assert/strict';
import { atLeast, atMost, between, check, createRng, evolve, explain, explore, gene, maximize } from 'ga-run';
import { measure, optimizer, patch, perCase, problem, replay, sweep, target } from 'ga-run';
import { needleGame, talentGame } from '../support/builds.ts';
import { warningsOf } from '../support/problems.ts';
import { assertMean, assertShare, itInAll, study } from '../support/tiers.ts';

const digits = (length) => gene.array(gene.choice([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]), length);
const total = (values) => values.reduce((a, b) => a + b, 0);

/** Counts its trials. */
function counted(spec) {
  const calls = { trials: 0 };
  return [problem({ ...spec, fitness: (genome, trial) => (calls.trials++, spec.fitness(genome, trial)) }), calls];
}

describe('cases as a gene', () => {
  describe('with plain goals', () => {
    const game = problem({
      genome: gene.real(0, 1),
      cases: gene.object({ skill: gene.int(0, 10) }),
      fitness: (x, { rng, case: { skill } }) => ({ won: rng.chance((x * skill) / 10), skill }),
      goal: { won: target(0.3, { within: 0.05 }) },
    });

    it('draws a case for each trial, names it by its JSON, and replays it with or without that name', async () => {
      const [{ cases, metrics, samples, worst }] = await measure(game, [1], { trials: 2000 });
      assert.deepEqual([cases, worst, samples.length, metrics.won.trials], [{}, undefined, 2000, 2000]);
      assert.ok(metrics.skill.low < 5 && metrics.skill.high > 5);
      for (const sample of samples.slice(0, 30)) {
        assert.equal(sample.case, JSON.stringify({ skill: sample.outcome.skill }));
        assert.deepEqual(await replay(game, 1, sample), sample.outcome);
        assert.deepEqual(await replay(game, 1, { seed: sample.seed }), sample.outcome);
      }
    });

    it("leaves a trial's stream as its seed gives it", async () => {
      const [{ samples }] = await measure(
        problem({ ...game, goal: undefined, fitness: (_, { rng }) => rng.float() }),
        [0],
        { trials: 5 },
      );
      for (const { seed, outcome } of samples) assert.equal(outcome, createRng(seed).float());
    });

    it('is searched, explained and explored for a random case, also where each case is deterministic', async () => {
      const run = await evolve(game, { budget: 4000 });
      assert.ok(Math.abs(run.best.genome - 0.6) < 0.1);
      assert.ok((await explain(game, 0.6, { budget: 3000, after: run })).at.metrics.won.trials > 0);
      assert.equal((await explore(game, { across: { won: [0, 0.2, 0.4] } })).niches[1].members.length, 1);
      const exact = problem({
        ...game,
        deterministic: true,
        fitness: (x, { case: { skill } }) => ({ won: x * skill }),
      });
      const [{ metrics }] = await measure(exact, [1]);
      assert.ok(metrics.won.low < 5 && metrics.won.high > 5);
    });

    it('names the case of a trial that fails, so that it can be replayed', async () => {
      const broken = problem({ ...game, fitness: (_, { case: own }) => ({ won: own.skill === 7 ? NaN : 1 }) });
      await assert.rejects(measure(broken, [0]), /Trial: seed \d+, case "{\\"skill\\":7}"/);
      const changing = problem({
        ...game,
        goal: { won: perCase(atMost(0.5)) },
        fitness: (_, trial) => ({ won: Object.assign(trial.case, { skill: 0 }) }),
      });
      await assert.rejects(measure(changing, [0]), /its genome, case or params, which are read-only/);
      await assert.rejects(
        replay(game, 0, { seed: 1, case: 'strong' }),
        /replay: case must be the case's JSON, such as "{/,
      );
      await assert.rejects(replay(game, 0, { seed: 1, case: '{"skil":1}' }), /replay: case.skil is no trait/);
    });
  });

  describe('a hunt', () => {
    it('finds an exploit with no slope to it, measures it afresh, and plays what it was given', async () => {
      const { game, isExploit, chance } = needleGame(3);
      const [counting, calls] = counted(game);
      const [{ worst, goals, verdict, cases, metrics, samples }] = await measure(counting, [0], { trials: 60_000 });
      assert.ok(calls.trials <= 60_000 && calls.trials > 59_000, `${calls.trials}`);
      assert.deepEqual([verdict, cases, goals.length, goals[0].case], ['missed', {}, 1, worst[0].case]);
      assert.ok(isExploit(worst[0].input) && worst[0].case === JSON.stringify(worst[0].input));
      assert.deepEqual(
        worst,
        worst.toSorted((a, b) => b.value - a.value),
      );
      for (const { input, value, low, high } of worst) assert.ok(Math.abs(value - chance(input)) < high - low);
      assert.ok(samples.length === metrics.won.trials && Math.abs(metrics.won.mean - 0.5) < 0.05);
    });

    it('fails a check by naming the build, and passes a game without one', async () => {
      const { game, isExploit } = needleGame(4);
      await assert.rejects(check(game, 0), ({ message }) =>
        isExploit(JSON.parse(/missed: won \((.*?)\) is 0.7/.exec(message)[1])),
      );
      assert.equal((await check(needleGame(4, { planted: false }).game, 0, { budget: 30_000 })).verdict, 'met');
    });

    study(
      "gives intervals that hold the worst cases' true values, though luck chose those cases",
      { few: 15, many: 60 },
      async (seeds) => {
        const { game } = needleGame(1, { planted: false });
        const found = [];
        for (let seed = 0; seed < seeds; seed++)
          found.push(...(await measure(game, [0], { seed, trials: 1500 }))[0].worst);
        assertMean(
          found.map(({ value }) => value),
          0.5,
          0.015,
        );
        assertShare(
          found.map(({ low, high }) => low <= 0.5 && high >= 0.5),
          { least: 0.91 },
        );
      },
    );

    it('follows slopes to a build that chance would never draw, at both ends of a band', async () => {
      const game = problem({
        genome: gene.fixed(0),
        cases: digits(12),
        fitness: (_, { rng, case: build }) => ({ seconds: 60 + total(build) + rng.normal(0, 20) }),
        goal: { seconds: perCase(between(70, 158)) },
      });
      const [{ worst, verdict }] = await measure(game, [0], { trials: 30_000 });
      const sums = worst.map(({ input }) => total(input));
      assert.ok(verdict === 'missed' && Math.max(...sums) > 100 && Math.min(...sums) < 8, `${sums}`);
    });

    it('hunts for a percentile, a metric that few trials give, and several goals at once', async () => {
      const game = problem({
        genome: gene.fixed(0),
        cases: digits(2),
        fitness: (_, { rng, case: [a, b] }) => ({
          damage: a === 3 && b === 3 && rng.chance(0.3) ? 500 : rng.normal(50, 5),
          loot: rng.chance(0.3) ? rng.normal(a === 8 && b === 1 ? 2 : 10, 2) : undefined,
        }),
        goal: { damage: perCase(atMost(100, { of: 'p90' })), loot: perCase(atLeast(5)) },
      });
      const [{ goals }] = await measure(game, [0], { trials: 20_000 });
      assert.deepEqual(
        goals.map((row) => `${row.case} ${row.verdict}`),
        ['[3,3] missed', '[8,1] missed'],
      );
    });

    it('plays each case once without noise, whatever the order of its list, and ends when none is left', async () => {
      const [game, calls] = counted({
        genome: gene.fixed(0),
        cases: gene.list(gene.int(1, 12), { min: 3, max: 3, uniqueBy: [(card) => card] }),
        deterministic: true,
        fitness: (_, { case: deck }) => (deck.toSorted().join() === '2,5,7' ? 99 : total(deck)),
        goal: perCase(atMost(40)),
      });
      const [{ worst, metrics }] = await measure(game, [0]);
      assert.deepEqual([worst[0].value, worst[0].low, worst[1].value], [99, 99, 33]);
      assert.equal(calls.trials - metrics.fitness.trials, 220);
    });

    it('copes with a gene of two cases, or of one', async () => {
      for (const cases of [gene.bool(), gene.fixed(true)]) {
        const game = problem({
          genome: gene.fixed(0),
          cases,
          fitness: (_, { rng, case: hard }) => rng.chance(hard ? 0.7 : 0.3),
          goal: perCase(atMost(0.6)),
        });
        const [{ worst, verdict }] = await measure(game, [0], { trials: 5000 });
        assert.deepEqual([verdict, worst[0].input], ['missed', true]);
      }
    });
  });

  describe('tuning against the worst cases', () => {
    const { game, cold, shipped, chance, truthOf } = talentGame(101);
    const isBalanced = ({ genome }) => truthOf(genome).best < 0.61 && Math.abs(truthOf(genome).mean - 0.5) < 0.05;

    it('patches the exploit out, says what each edit is for, and hands its cases on', async () => {
      const [counting, calls] = counted(game);
      const run = await patch(counting, { seed: 2 });
      assert.ok(isBalanced(run.best) && run.trials === calls.trials && run.trials <= 400_000);
      assert.ok(run.baseline.verdict === 'missed' && run.baseline.worst[0].value > 0.68);
      assert.ok(
        run.edits
          .find(({ trait }) => trait === 'synergies[2]')
          .needed.some((goal) => Array.isArray(JSON.parse(goal.case))),
      );
      // So short a hunt misses the exploit more often than not.
      for (const seed of [1, 2, 3]) {
        const again = await patch(game, { seed, budget: 24_000, after: run });
        assert.ok(again.baseline.worst.some(({ input }) => chance(shipped, input) > 0.7));
      }
    });

    itInAll('evolves from nothing, with a generation for each hunt', async () => {
      const { best, history, trials, finalists } = await evolve(cold);
      assert.ok(isBalanced(best) && finalists.length === 1);
      assert.deepEqual([history.at(-1).champion, history.at(-1).trials], [best.genome, trials]);
      assert.deepEqual(
        best.goals.map((row) => row.case),
        [undefined, best.worst[0].case],
      );
    });

    it('does not give up a plain goal to make the worst cases safer, however few its trials', async () => {
      const spiked = problem({
        genome: gene.object({ spike: gene.int(0, 30), base: gene.int(30, 60) }),
        baseline: { spike: 24, base: 50 },
        cases: digits(1),
        fitness: ({ spike, base }, { rng, case: [digit] }) => ({ won: rng.int(1, 100) <= base + (digit ? 0 : spike) }),
        goal: { won: [between(0.45, 0.55), perCase(atMost(0.6))] },
      });
      for (const call of [evolve, patch]) {
        const { spike, base } = (await call(spiked, { budget: 40_000 })).best.genome;
        assert.ok(base >= 44 && base + spike <= 60, `${call.name}: ${base} and ${spike}`);
      }
    });

    const capped = (goal, more = {}) =>
      problem({
        genome: gene.real(0, 1),
        cases: digits(2),
        fitness: (x, { rng, case: build }) => ({ won: rng.chance(0.1 + (x * total(build)) / 20), reward: x }),
        goal,
        ...more,
      });

    it('maximizes as far as the worst case allows', async () => {
      const { best } = await evolve(capped({ won: perCase(atMost(0.6)), reward: maximize() }), { budget: 60_000 });
      assert.ok(best.genome > 0.38 && 0.1 + 0.9 * best.genome <= 0.6, `${best.genome}`);
    });

    it('leaves a baseline that is met alone, and stops early', async () => {
      const run = await patch(capped({ won: perCase(atMost(0.6)) }, { baseline: 0.3 }), { budget: 60_000 });
      assert.deepEqual([run.edits, run.best.verdict, run.advice[0].kind, run.stopped], [[], 'met', 'baseline', 'goal']);
    });

    it("is not 'met', and says why, where no genome can hold", async () => {
      const goal = { won: [atLeast(0.45), perCase(atMost(0.5))] };
      for (const call of [evolve, patch]) {
        const { best, advice } = await call(capped(goal, { baseline: 0.5 }), { budget: 40_000 });
        assert.ok(best.verdict === 'missed' && advice.some(({ kind }) => kind === 'conflict'), JSON.stringify(advice));
      }
    });

    it('tunes exactly without noise', async () => {
      const exact = problem({
        genome: gene.int(1, 100),
        baseline: 50,
        cases: digits(3),
        deterministic: true,
        fitness: (x, { case: build }) => x * total(build),
        goal: perCase(atMost(1000)),
      });
      const { best } = await patch(exact, { budget: 20_000 });
      assert.ok(best.verdict === 'met' && best.genome <= 37 && best.genome >= 30 && best.worst[0].case === '[9,9,9]');
    });
  });

  describe('in other calls', () => {
    const chance = ({ base, spike }, [a, b]) => (base + (a === 3 && b === 7 ? spike : 0)) / 100;
    const spiked = (won, more = {}) =>
      problem({
        genome: gene.object({ base: gene.int(20, 60), spike: gene.int(0, 40), hat: gene.int(1, 9) }),
        cases: digits(2),
        fitness: (genome, { rng, case: build }) => ({
          won: rng.chance(chance(genome, build)),
          spike: genome.spike,
          base: genome.base,
        }),
        goal: { won, ...more },
      });
    const capped = perCase(atMost(0.6));
    const isSafe = ({ genome, verdict }) => verdict !== 'met' || genome.base + genome.spike <= 60;

    it('gives each of several finalists a hunt of its own', async () => {
      const [game, calls] = counted(spiked([between(0.35, 0.45), capped]));
      const { finalists, trials } = await evolve(game, { keep: 3, budget: 150_000 });
      assert.equal(new Set(finalists.map(({ genome }) => JSON.stringify(genome))).size, 3);
      assert.ok(
        finalists.every((one) => isSafe(one) && one.worst.length > 0) &&
          finalists.some(({ verdict }) => verdict === 'met'),
      );
      assert.ok(trials === calls.trials && trials <= 150_000);
    });

    it('gives a front as far as the worst case allows', async () => {
      const game = spiked(capped, { base: maximize(), spike: maximize() });
      const { finalists } = await evolve(game, { algorithm: 'nsga2', budget: 400_000 });
      const spikes = finalists.map(({ genome }) => genome.spike);
      assert.ok(finalists.length >= 3 && Math.max(...spikes) - Math.min(...spikes) > 15, `${spikes}`);
      assert.ok(finalists.every((one) => isSafe(one) && one.genome.base + one.genome.spike > 40));
    });

    it('explains the worst cases beside a random one', async () => {
      const [game, calls] = counted(spiked(capped));
      const { at, effects, ranges, trials } = await explain(game, { base: 40, spike: 15, hat: 1 }, { budget: 150_000 });
      assert.deepEqual([at.worst[0].case, at.verdict, trials], ['[3,7]', 'met', calls.trials]);
      const clear = effects.filter((one) => one.change.low > 0 && one.metric === 'won');
      assert.deepEqual([...new Set(clear.filter(({ trait }) => trait === 'spike').map((one) => one.case))], ['[3,7]']);
      assert.ok(clear.some((one) => one.trait === 'base' && one.case === undefined) && trials <= 150_000);
      assert.deepEqual(ranges, []);
    });

    it('names a budget that is enough, where one is too small', async () => {
      const game = spiked(capped, { spike: maximize(), base: maximize() });
      for (const call of [
        (budget) => evolve(game, { algorithm: 'nsga2', budget }),
        (budget) => explain(game, { base: 40, spike: 15, hat: 1 }, { budget }),
        (budget) => explore(game, { across: { won: [0.2, 0.35, 0.5] }, budget }),
      ]) {
        const message = await call(100).catch((error) => error.message);
        const least = Number(/at least ([\d,]*\d)/.exec(message)[1].replaceAll(',', ''));
        const [result] = await warningsOf(() => call(least));
        assert.ok(result.trials <= least);
        if (result.niches) assert.ok(result.advice.every(({ kind }) => kind === 'budget'));
      }
    });

    it('fills a bank with designs whose hunts are met', async () => {
      const [game, calls] = counted(spiked(capped));
      const { niches, trials } = await explore(game, { across: { won: [0.2, 0.35, 0.5] } });
      for (const { bins, members } of niches) {
        const [{ genome, verdict, worst, metrics }] = members;
        assert.ok(verdict === 'met' && genome.base + genome.spike <= 60 && worst.length > 0);
        assert.ok(metrics.won.mean >= bins.won[0] && metrics.won.mean <= bins.won[1]);
      }
      assert.equal(trials, calls.trials);
    });

    it('sweeps, and each run is that of evolve', async () => {
      const game = spiked([between(0.35, 0.45), capped]);
      const { points } = await sweep(game, { over: { budget: [8000, 16_000] }, seeds: 2 });
      assert.equal(points[1].runs[1].digest, (await evolve(game, { budget: 16_000, seed: 2 })).digest);
    });
  });

  it('refuses what cannot be hunted, with a way out', async () => {
    const { game, shipped } = talentGame(1);
    const withGoal = (won) => measure(problem({ ...game, goal: { won } }), [shipped]);
    await assert.rejects(withGoal(perCase({ strong: atMost(0.6) })), /cases is a gene, whose cases have no names/);
    await assert.rejects(withGoal(perCase(maximize())), /no case can break/);
    await assert.rejects(evolve(game, { budget: 1000 }), /too small to hunt.*at least 3,\d+/);
    await assert.rejects(check(game, shipped, { budget: 50 }), /50 trials are too few to hunt/);
    assert.throws(() => optimizer(game), /goals cannot be perCase/);
  });
});
