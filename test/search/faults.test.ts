// Faults that searches are prone to.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { between, createRng, evolve, gene, maximize, minimize, perCase, problem, target } from 'ga-run';
import { kindOf } from '../../src/genome/define.ts';
import { rouletteWeights, selectors } from '../../src/search/methods/selection.ts';
import { bestFirst, FAILED } from '../../src/search/score.ts';
import { exact, noisy, total, warningsOf, watched } from '../support/problems.ts';
import { isAll, itInAll, study } from '../support/tiers.ts';

describe('a fitness that gives no number', () => {
  for (const bad of [NaN, Infinity, 'seven', undefined]) {
    const fitness = (x) => (x[0] > 0.5 ? bad : total(x));

    it(`is an error that names the genome and seed: ${bad}`, async () => {
      await assert.rejects(
        evolve(exact({ fitness })),
        /fitness failed: it gave .*\nGenome: \[0\.\d+.*\nTrial: seed \d+/,
      );
    });

    it(`is counted, shown and never best when skipped: ${bad}`, async () => {
      const [subject, tried] = watched(exact({ fitness }));
      const [run, warnings] = await warningsOf(() => evolve(subject, { onError: 'skip', budget: 900 }));
      assert.ok(run.history.every(({ champion, mean }) => champion[0] <= 0.5 && Number.isFinite(mean)));
      assert.match(warnings, new RegExp(` ${tried.filter((x) => x[0] > 0.5).length} trials failed and were skipped`));
    });
  }
});

describe('a game whose trials fail, with those skipped', () => {
  const failing = (chanceFor) =>
    watched(
      noisy({
        fitness(genome, trial) {
          if (trial.rng.chance(chanceFor(genome))) throw new Error('no path');
          return noisy().fitness(genome, trial);
        },
      }),
    );

  for (const [rate, cause] of [
    [0.15, /trials failed \(1[3-7]%\), and a genome cannot win if more than a tenth.*no path/],
    [1, /the first 48 trials failed.*no path/],
  ]) {
    it(`is refused early, with the cause, where ${100 * rate}% fail whatever the genome`, async () => {
      for (const algorithm of ['auto', 'ga']) {
        const [subject, tried] = failing(() => rate);
        await assert.rejects(evolve(subject, { algorithm, onError: 'skip' }), cause);
        assert.ok(tried.length < 5000, `${tried.length}`);
      }
    });
  }

  study('is searched to the end where few fail, or only those of some genomes', { few: 1, many: 5 }, async (seeds) => {
    for (const chanceFor of [() => 0.06, ({ a }) => Number(a < 0.6), ({ a }) => 0.7 * (1 - a) ** 2]) {
      for (let seed = 1; seed <= seeds; seed++) {
        const [run] = await warningsOf(() => evolve(failing(chanceFor)[0], { seed, onError: 'skip' }));
        assert.ok(run.trials > 19_000);
      }
    }
  });
});

describe('a deterministic problem', () => {
  const genome = gene.object({ level: gene.int(1, 4), style: gene.choice(['a', 'b', 'c']) });
  const fitness = ({ level, style }) => ({ power: level + Number(style === 'b'), cost: level });

  for (const algorithm of ['auto', 'ga', 'random', 'nsga2']) {
    it(`has each of its 12 genomes played once by '${algorithm}', in each case`, async () => {
      const goal = { power: maximize({ weight: 2 }), cost: minimize() };
      const [subject, tried] = watched(exact({ genome, fitness, goal, cases: [1, 2] }));
      const run = await evolve(subject, { algorithm });
      assert.deepEqual([tried.length, run.trials, run.best.genome], [24, 24, { level: 4, style: 'b' }]);
      assert.notEqual(run.stopped, 'budget');
    });
  }

  it('has no genome played twice among thousands', async () => {
    for (const item of [gene.int(0, 9), gene.real(0, 1)]) {
      const [subject, tried] = watched(exact({ genome: gene.array(item, 5) }));
      await evolve(subject);
      assert.ok(tried.length > 1000);
      assert.equal(new Set(tried.map(String)).size, tried.length);
    }
  });
});

describe('metrics near the largest that are allowed', () => {
  const genome = gene.object({
    points: gene.allocation(['a', 'b', 'c'], 9),
    ramp: gene.curve({ keys: 3 }),
    rate: gene.real(1e-300, 1e300, { log: true }),
    level: gene.int(0, 5),
  });
  const GOALS = [maximize(), target(0.5, { within: 0.1 }), between(1e98, Infinity), minimize({ of: 'sd' })];

  it('never lead to a genome that its gene cannot hold', async () => {
    for (const size of isAll ? [1e60, 1e99] : [1e99]) {
      for (const goal of GOALS) {
        const fitness = ({ level }, { rng }) => size * rng.float() * ((1 + level) / 6);
        const [subject, tried] = watched(noisy({ genome, goal, fitness }));
        await warningsOf(() => evolve(subject, { budget: 1500 })).catch(({ message }) =>
          assert.match(message, /^No genome could be judged/),
        );
        assert.ok(tried.length > 500);
        for (const one of tried) kindOf(genome, '').adopt(one, '');
      }
    }
  });

  it('cannot come from a gene', () => {
    assert.throws(() => gene.real(0, 1e300, { step: 1e-300 }), /number of steps from min to max must be a finite/);
    assert.throws(() => gene.curve({ keys: 3, x: [0, 1e-310] }), /steepest slope/);
  });
});

describe('selection', () => {
  const ranked = [8, 4, 2, 1].map((score) => ({ score }));

  it('gives roulette finite odds in the right order', () => {
    assert.deepEqual(rouletteWeights([2, 1, -1, -2]), [1, 0.75, 0.25, 0]);
    assert.deepEqual(rouletteWeights([-1, -2, -5]), [1, 0.75, 0]);
    assert.deepEqual(rouletteWeights([4, 2, 1]), [1, 0.5, 0.25]);
    assert.deepEqual(rouletteWeights([0, 0, 0]), [1, 1, 1]);
  });

  it('gives a large tournament its odds', () => {
    const [select, rng] = [selectors.tournament(ranked, { tournamentSize: 5 }), createRng(1)];
    const firsts = Array.from({ length: 20_000 }, () => select(rng)).filter((place) => place === 0);
    assert.ok(Math.abs(firsts.length / 20_000 - (1 - 0.75 ** 5)) < 0.01);
  });

  it('ranks as a stable sort does', () => {
    const law = fc.property(
      fc.array(fc.constantFrom(FAILED, -1, 0, 0.5, 3), { maxLength: 70, size: 'max' }),
      (scores) => {
        const members = scores.map((score, id) => ({ score, id }));
        assert.deepEqual(
          bestFirst(members),
          members.toSorted((a, b) => b.score - a.score),
        );
      },
    );
    fc.assert(law, { seed: 1 });
  });

  const ODDS = { tournament: [7, 5, 3, 1], roulette: [8, 4, 2, 1], rank: [4, 3, 2, 1], elites: [1, 1, 0, 0] };
  for (const [name, odds] of Object.entries(ODDS)) {
    it(`draws by ${name} with the odds ${odds.join(':')}`, () => {
      const [select, rng, counts] = [
        selectors[name](ranked, { tournamentSize: 2, elites: 2 }),
        createRng(1),
        [0, 0, 0, 0],
      ];
      for (let i = 0; i < 20_000; i++) counts[select(rng)]++;
      counts.forEach((n, i) => assert.ok(Math.abs(n / 20_000 - odds[i] / total(odds)) < 0.012, `${counts}`));
    });
  }

  it('minimizes by roulette, and warns of flat fitness', async () => {
    const settings = { algorithm: 'ga', selection: 'roulette', generations: 40, elitism: 0 };
    const run = await evolve(exact({ goal: minimize() }), settings);
    assert.ok(run.history.at(-1).metrics.fitness.mean < 1);
    assert.match((await warningsOf(() => evolve(exact({ fitness: () => 0 }), settings)))[1], /flat fitness/);
  });
});

describe('the GA', () => {
  for (const population of [2, 3, 11, 25]) {
    it(`keeps a population of ${population} in every generation`, async () => {
      for (const [subject, algorithm] of [exact(), noisy()].flatMap((one) => [
        [one, 'ga'],
        [one, 'auto'],
      ])) {
        const run = await evolve(subject, { algorithm, population, generations: 12, record: 'everyone' });
        assert.deepEqual(
          run.history.map(({ members }) => members.length),
          new Array(12).fill(population),
        );
      }
    });
  }

  it('never loses its best with one elite, and reports what the winner scores', async () => {
    const { history, best } = await evolve(exact(), { algorithm: 'ga', elitism: 1, mutation: 1, generations: 60 });
    assert.ok(history.every((line, i) => i === 0 || line.best >= history[i - 1].best));
    assert.equal(best.metrics.fitness.mean, total(best.genome));
  });

  it('reaches the ends of whole numbers, and keeps steps exact', async () => {
    const genome = gene.object({ n: gene.int(1, 10), five: gene.int(5, 5), x: gene.real(0, 1, { step: 0.1 }) });
    const { best } = await evolve(exact({ genome, fitness: ({ n, x }) => n - Math.abs(x - 0.3) }), { algorithm: 'ga' });
    assert.deepEqual(best.genome, { n: 10, five: 5, x: 0.3 });
  });

  it('finishes with fewer genomes than members', async () => {
    for (const algorithm of ['ga', 'auto']) {
      const { best } = await evolve(exact({ genome: gene.array(gene.bool(), 3) }), { algorithm, population: 20 });
      assert.deepEqual(best.genome, [true, true, true]);
    }
  });

  itInAll('keeps only summaries of 5,000 generations of 200', async () => {
    const run = await evolve(exact(), { algorithm: 'ga', population: 200, generations: 5000 });
    assert.ok(JSON.stringify(run).length / 5000 < 300);
  });

  it('changes exactly one trait with mutationSize 0, and covers every choice at first', async () => {
    const [subject, tried] = watched(
      exact({ start: [[0.5, 0.5, 0.5, 0.5, 0.5]], fitness: (x) => +(total(x) === 2.5) }),
    );
    await evolve(subject, {
      algorithm: 'ga',
      selection: 'elites',
      elitism: 1,
      mutation: 1,
      mutationSize: 0,
      population: 20,
      generations: 2,
    });
    assert.deepEqual(
      tried.slice(20).map((x) => x.filter((value) => value !== 0.5).length),
      new Array(19).fill(1),
    );
    const choices = exact({ genome: gene.choice([...Array(12).keys()]), fitness: (x) => x });
    assert.equal(
      new Set((await evolve(choices, { algorithm: 'ga', population: 12, generations: 1 })).population).size,
      12,
    );
  });

  it('stops for each of its reasons', async () => {
    const stopped = async (subject, settings) => (await evolve(subject, { algorithm: 'ga', ...settings })).stopped;
    assert.equal(await stopped(exact(), { generations: 3 }), 'generations');
    assert.equal(await stopped(exact(), { budget: 300 }), 'budget');
    assert.equal(await stopped(exact(), { patience: 3, generations: 500 }), 'patience');
    assert.equal(await stopped(noisy(), { algorithm: 'auto', patience: 3 }), 'patience');
    assert.equal(await stopped(exact({ goal: between(4.5, 5) }), { stopWhenMet: true }), 'goal');
  });

  it('takes generations of any size from breed', async () => {
    const breed = (ranked) => [...ranked, ranked[0]].map(({ genome }) => genome);
    const run = await evolve(exact({ breed }), { algorithm: 'ga', population: 3, generations: 4, record: 'everyone' });
    assert.deepEqual(
      run.history.map(({ members }) => members.length),
      [3, 4, 5, 6],
    );
  });
});

describe('what cannot be run is refused by name before the first trial', () => {
  const WRONG = [
    [{}, { population: 0 }, /population must be a whole number from 1/],
    [{}, { population: 2.5 }, /population must be a whole number/],
    [{}, { population: 1e6 }, /population .* to 100,000/],
    [{}, { population: 4, elitism: 5 }, /elitism keeps 5, but the population is only 4/],
    [{}, { mutation: 1.5 }, /mutation is a chance/],
    [{}, { populaton: 5 }, /no setting "populaton". Did you mean "population"/],
    [{}, { budget: 2 }, /budget of 2 trials is too small/],
    [{}, { algorithm: 'nsga2' }, /at least two/],
    [{ params: { ratio: 1 } }, { params: { ration: 2 } }, /no param "ration"/],
    [{ cases: { easy: 1 }, goal: perCase({ esay: maximize() }) }, {}, /unknown case "esay"/],
    [{ baseline: ['2', 0, 0, 0, 0] }, {}, /baseline .*\[0\] is "2", not a number/],
    [{ constraints: { 'never so': () => false } }, {}, /None of .* the constraint "never so"/],
  ];
  for (const [more, settings, message] of WRONG) {
    it(message.source, async () => {
      const [subject, tried] = watched(exact(more));
      await assert.rejects(evolve(subject, settings), message);
      assert.equal(tried.length, 0);
    });
  }
});

describe('a search', () => {
  it('takes a spread as its goal, though some genomes have had only one trial', async () => {
    const squad = problem({
      genome: gene.list(gene.int(1, 9), { min: 2, max: 4 }),
      fitness: (dice, { rng }) => total(dice.map((sides) => rng.int(1, 2 * sides))),
      goal: between(3, 4, { of: 'sd' }),
    });
    const [{ best }] = await warningsOf(() => evolve(squad, { budget: 30 }));
    assert.equal(best.verdict, 'unsure');
  });

  it('prefers a far better objective to a baseline that is also in the band', async () => {
    const stat = gene.int(0, 100);
    const shop = problem({
      genome: gene.object({ x: stat, y: stat }),
      baseline: { x: 50, y: 50 },
      fitness: ({ x, y }, { rng }) => ({ won: rng.chance((x + y) / 200), gold: x }),
      goal: { won: between(0.45, 0.55), gold: maximize() },
    });
    for (const seed of [1, 2, 3, 4]) {
      const { best, advice } = await evolve(shop, { seed });
      assert.ok(best.genome.x > 90 && !advice.some(({ kind }) => kind === 'baseline'), `${seed}`);
    }
  });

  it('keeps no design whose trials all fail', async () => {
    const weapons = problem({
      genome: gene.choice(['axe', 'bow', 'club', 'dart']),
      fitness: (weapon, { rng }) => (weapon > 'c' ? NaN : rng.chance(0.5)),
      goal: between(0.4, 0.6),
    });
    const [{ finalists }] = await warningsOf(() => evolve(weapons, { keep: 3, budget: 6000, onError: 'skip' }));
    assert.deepEqual(finalists.map(({ genome }) => genome).sort(), ['axe', 'bow']);
  });

  it('names a misspelt metric as soon as trials have shown which there are', async () => {
    const [subject, tried] = watched(exact({ fitness: () => ({ damage: 1 }), goal: { damgae: maximize() } }));
    await assert.rejects(evolve(subject, { population: 5 }), /"damgae", which no trial gave. Did you mean "damage"/);
    assert.ok(tried.length <= 5);
  });

  it('says so when a fitness changes its genome', async () => {
    await assert.rejects(evolve(exact({ fitness: (x) => x.push(1) })), /tried to change its genome/);
  });

  const WAYS = [['ga'], ['auto'], ['auto', false], ['random'], ['cma-es'], ['nsga2']];
  for (const [algorithm, deterministic = true] of WAYS) {
    it(`by ${algorithm}${deterministic ? '' : ' under noise'} tries nothing outside its gene or its constraints`, async () => {
      const [subject, tried] = watched(
        exact({
          deterministic,
          fitness: (x, { rng }) => ({ sum: total(x) + (deterministic ? 0 : rng.float()), first: x[0] }),
          goal: { sum: maximize(), first: minimize() },
          repair: (x, { rng }) => (rng.chance(0.2) ? x.map((value) => value + 0.3) : x),
          constraints: { ordered: (x) => x[1] <= x[2] + 0.2 },
        }),
      );
      const run = await evolve(subject, { algorithm, budget: 3000 });
      assert.ok(tried.every((x) => x.every((value) => value >= 0 && value <= 1) && x[1] <= x[2] + 0.2));
      assert.equal(run.trials, tried.length);
      assert.ok(run.trials > 1500 && run.trials <= 3000);
    });
  }
});
