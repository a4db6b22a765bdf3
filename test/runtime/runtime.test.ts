import assert from 'node:assert/strict';
import { evolve } from 'ga-run';
import { between, createRng, gene, ladder, maximize, minimize, optimizer, target, wave } from 'ga-run/runtime';
import { assertMean, study } from '../support/tiers.ts';
import { runtimeSize } from './size.ts';

const genome = gene.object({ speed: gene.real(0, 1), points: gene.allocation(['a', 'b', 'c'], 12) });
const scoreOf = ({ speed, points }) => speed + points.a;
const stored = (snapshot) => JSON.parse(JSON.stringify(snapshot));
function play(search, waves) {
  for (let i = 0; i < waves; i++) search.tell(search.ask().map(scoreOf));
  return search;
}

describe('the runtime', () => {
  it('bundles for a browser, with no Node import, in under 40 KB gzipped, and 50 with the bots', () => {
    assert.ok(runtimeSize('play') < 40);
    assert.ok(runtimeSize() < 50);
  });
});

describe('optimizer', () => {
  it('is the engine that evolve drives', async () => {
    const waves = wave({ genome, play: (all) => all.map(scoreOf) });
    const run = await evolve(waves, { population: 9, generations: 8, seed: 4 });
    assert.deepEqual(play(optimizer(waves, { population: 9, seed: 4 }), 8).history, run.history);
  });

  it('gives from a snapshot what an unbroken session gives, also in the middle of a wave', () => {
    const unbroken = play(optimizer({ genome }), 10);
    const first = play(optimizer({ genome }), 3);
    const second = play(optimizer({ genome }, { resume: stored(first.snapshot()) }), 3);
    second.ask();
    const third = play(optimizer({ genome }, { resume: stored(second.snapshot()) }), 4);
    assert.deepEqual(third.history, unbroken.history);
    assert.equal(first.snapshot().format, 1);
  });

  it('refuses calls out of order and wrong outcomes, and loses nothing by it', () => {
    const search = optimizer({ genome, goal: { damage: maximize() } }, { population: 2 });
    assert.throws(() => search.tell([]), /Call ask first/);
    search.ask();
    assert.throws(() => search.ask(), /twice in a row/);
    assert.throws(() => search.tell([{ damage: 1 }]), /needs 2 outcomes.*got 1/);
    assert.throws(() => search.tell([{ damage: 1 }, { damage: NaN }]), /outcome 1 is wrong/);
    assert.throws(() => search.tell([{ damag: 1 }, { damag: 2 }]), /"damage", which no trial gave/);
    search.tell([{ damage: 1 }, { damage: 2 }]);
    assert.deepEqual(
      search.history.map(({ best, mean }) => [best, mean]),
      [[2, 1.5]],
    );
  });

  it('refuses a snapshot of another genome, format or sort', () => {
    const resume = play(optimizer({ genome }), 1).snapshot();
    assert.throws(() => optimizer({ genome: gene.bool() }, { resume }), /another genome/);
    assert.throws(() => optimizer({ genome }, { resume: { ...resume, format: 9 } }), /format 9/);
    assert.throws(() => optimizer({ genome }, { resume: JSON.stringify(resume) }), /JSON.parse/);
    assert.throws(() => ladder([], { winRatio: 0.5, resume }), /needs what ladder's snapshot/);
  });
});

describe("an optimizer's snapshot", () => {
  const saved = (space, options) => {
    const search = optimizer(space, options);
    search.tell(search.ask().map((_, i) => i));
    search.ask();
    return stored(search.snapshot());
  };
  /** As the first release wrote it. */
  const older = ({ subject: { genome: shape, goal }, ...rest }) => ({ ...rest, subject: { genome: shape, goal } });
  const squad = (uniqueBy) => ({
    genome: gene.object({ units: gene.list(gene.object({ kind: gene.int(1, 4) }), { min: 3, max: 3, uniqueBy }) }),
  });

  it('is refused under the opposite goal, another uniqueBy or another algorithm', () => {
    assert.throws(() => optimizer({ genome, goal: minimize() }, { resume: saved({ genome }) }), /another kind of goal/);
    assert.throws(() => optimizer(squad(['kind']), { resume: saved(squad()) }), /another uniqueBy/);
    const drawn = saved({ genome }, { algorithm: 'random' });
    for (const resume of [drawn, older(drawn)]) {
      assert.throws(() => optimizer({ genome }, { resume }), /another algorithm/);
      assert.equal(optimizer({ genome }, { algorithm: 'random', resume }).ask().length, 10);
    }
  });

  it('resumes under a band that has moved', () => {
    const resume = saved({ genome, goal: target(3, { within: 1 }) });
    assert.equal(play(optimizer({ genome, goal: between(5, 9) }, { resume }), 1).history.length, 2);
  });

  it('serves no genome that a rule added since then forbids', () => {
    const isVaried = ({ units }) => new Set(units.map(({ kind }) => kind)).size === 3;
    const resume = older(saved(squad()));
    assert.ok(!resume.state.pending.genomes.every(isVaried));
    for (const space of [squad(['kind']), { ...squad(), constraints: { isVaried } }]) {
      const search = optimizer(space, { resume });
      for (let wave = 0; wave < 3; wave++) {
        const genomes = search.ask();
        assert.ok(genomes.every(isVaried));
        search.tell(genomes.map(() => 1));
      }
    }
  });
});

describe('ladder', () => {
  const chance = (skill, strength) => 1 / (1 + 10 ** ((strength - skill) / 400));
  const bank = Array.from({ length: 61 }, (_, i) => 400 + 20 * i).map((genome) => ({
    genome,
    winRatio: chance(1000, genome),
  }));
  function season(board, skillAt, games, rng) {
    return Array.from({ length: games }, (_, game) => {
      const { id, genome: strength } = board.next('player') ?? { id: 'challenge-31', genome: 1000 };
      board.report('player', id, Number(rng.chance(chance(skillAt(game), strength))));
      return chance(skillAt(game), strength);
    });
  }

  const PLAYERS = { weak: () => 750, usual: () => 1000, strong: () => 1250, improving: (game) => 850 + 2 * game };
  for (const [name, skillAt] of Object.entries(PLAYERS)) {
    study(`holds ${name} players within 5 points after 50 games`, { few: 20, many: 100 }, (seeds) => {
      const later = Array.from({ length: seeds }, (_, seed) =>
        season(ladder(bank, { winRatio: 0.6, seed }), skillAt, 100, createRng(seed)).slice(50),
      );
      assertMean(
        later.map((chances) => chances.reduce((a, b) => a + b) / chances.length),
        0.6,
        0.05,
      );
    });
  }

  it('has nothing where no challenge fits, until one is added', () => {
    const board = ladder([{ genome: 'hard', winRatio: 0.1 }], { winRatio: 0.6 });
    assert.equal(board.next('__proto__'), undefined);
    const id = board.add({ genome: 'fair', winRatio: 0.58, player: '__proto__' });
    assert.deepEqual(board.next('__proto__'), { id, genome: 'fair' });
    assert.throws(() => board.report('a', 'nothing', 1), /no challenge/);
  });

  it('resumes from a snapshot', () => {
    const board = ladder(bank, { winRatio: 0.5 });
    season(board, PLAYERS.strong, 20, createRng(1));
    const resumed = ladder([], { winRatio: 0.5, resume: stored(board.snapshot()) });
    assert.deepEqual(
      season(resumed, PLAYERS.strong, 20, createRng(2)),
      season(board, PLAYERS.strong, 20, createRng(2)),
    );
  });
});
