import assert from 'node:assert/strict';
import { duel, evolve, gene, measure, replay, wave } from 'ga-run';
import { total } from '../support/problems.ts';

/** A genome is its own true rating. */
const contest = (more = {}) =>
  duel({
    genome: gene.real(600, 1400),
    match: (a, b, { rng }) => Number(rng.chance(1 / (1 + 10 ** ((b - a) / 400)))),
    ...more,
  });

describe('a duel', () => {
  it('recovers true ratings around 1000', async () => {
    const measured = await measure(contest(), [800, 1000, 1200], { trials: 3000 });
    for (const { genome, metrics } of measured) assert.ok(Math.abs(metrics.rating.mean - genome) < 15);
    assert.equal(measured[0].metrics.won.trials, 6000);
  });

  it("cancels a first mover's edge", async () => {
    const measured = await measure(contest({ match: () => 1 }), [700, 800, 900], { trials: 10 });
    assert.deepEqual(
      measured.map(({ metrics }) => metrics.rating.mean),
      [1000, 1000, 1000],
    );
  });

  it('updates classic Elo on request', async () => {
    const subject = contest({ match: (a, b) => Number(a > b), elo: { k: 50, initial: 1500 } });
    const measured = await measure(subject, [700, 900], { trials: 1 });
    assert.deepEqual(
      measured.map(({ metrics }) => metrics.rating.mean),
      [1475, 1525],
    );
  });

  it('breeds stronger players, and counts every match', async () => {
    let matches = 0;
    const { match } = contest();
    const run = await evolve(contest({ match: (...all) => (matches++, match(...all)) }), {
      population: 10,
      generations: 15,
    });
    assert.ok(total(run.population) / 10 > 1250);
    assert.equal(run.trials, matches);
  });

  it('replays a match from its seed and its two genomes, or from a sample', async () => {
    const unfair = contest({ match: (a, b, { rng }) => (a > b ? 0.5 : 0) + rng.float() / 2 });
    const [{ samples }] = await measure(unfair, [900, 1000, 800], { trials: 4 });
    assert.deepEqual([...new Set(samples.map(({ against, isSecond }) => `${against} ${isSecond}`))].sort(), [
      '1000 false',
      '1000 true',
      '800 false',
      '800 true',
    ]);
    for (const sample of samples) assert.deepEqual(await replay(unfair, 900, sample), sample.outcome);
    assert.ok((await replay(unfair, 900, { seed: 1, against: 800 })).won >= 0.5);
    await assert.rejects(replay(unfair, 900, { seed: 1 }), /needs the other genome of a duel/);
  });

  it('refuses a score that is none', async () => {
    await assert.rejects(evolve(contest({ match: () => 2 })), /match failed: it gave 2/);
  });
});

describe('a wave', () => {
  const genome = gene.allocation(['attack', 'armour'], 12);

  it('is played whole, and each member keeps its own outcome', async () => {
    const played = [];
    const play = (all, { generation, rng }) => (
      played.push([generation, all.length]),
      all.map(({ attack }) => attack + rng.float() / 10)
    );
    const run = await evolve(wave({ genome, play }), { population: 9, generations: 10, record: 'everyone' });
    assert.deepEqual(
      played.slice(0, 10),
      run.history.map((_, i) => [i, 9]),
    );
    assert.ok(
      run.history.every(({ members }) => members.every(({ genome, score }) => Math.floor(score) === genome.attack)),
    );
    assert.equal(run.best.genome.attack, 12);
  });

  it('refuses a wrong count of outcomes', async () => {
    await assert.rejects(evolve(wave({ genome, play: () => [1] })), /1 outcomes, not one outcome for each of its 10/);
  });
});
