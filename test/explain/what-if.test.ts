import assert from 'node:assert/strict';
import { between, explain, gene, problem } from 'ga-run';
import { callSource } from '../../src/views/cell-calls.ts';
import { panelOf } from '../../src/views/explain/panel.ts';
import { genomeAt, guessesAt, untriedAt } from '../../src/views/explain/what-if.ts';
import { reportView } from '../../src/views/report-view.ts';
import { viewText } from '../../src/views/text.ts';
import { noisy } from '../support/problems.ts';
import { reported } from '../support/reported.ts';

/** A view reaches its output as JSON. */
const panelFor = async (work) => JSON.parse(JSON.stringify(panelOf(await reported(work))));
const valuesOf = ({ sliders }, moved) => sliders.map(({ trait, value }) => moved[trait] ?? value);
const textFor = async (work) => viewText(reportView(await reported(work), { name: 'It' }));

describe('the sliders', () => {
  const genome = gene.object({ a: gene.real(-1, 1), b: gene.real(-1, 1) });
  const game = problem({
    genome,
    fitness: ({ a, b }, { rng }) => rng.normal(a + b + 4 * a * b, 1),
    goal: between(-0.5, 0.5),
  });

  it('know what two numbers do together', async () => {
    const panel = await panelFor(() => explain(game, { a: 0, b: 0 }));
    const [{ mean, low, high }] = guessesAt(panel, valuesOf(panel, { a: 0.4, b: -0.4 }));
    assert.ok(Math.abs(mean + 0.64) < 0.05 && low < -0.64 && high > -0.64 && high - low < 0.3, `${low} to ${high}`);
  });

  it('say when they are outside what was tried', async () => {
    const [long, short] = [
      await panelFor(() => explain(game, { a: 0, b: 0 })),
      await panelFor(() => explain(game, { a: 0, b: 0 }, { budget: 200 })),
    ];
    const untried = (panel, moved) => untriedAt(panel, valuesOf(panel, moved));
    assert.deepEqual(
      [untried(long, { a: 0.9 }), untried(long, { a: 0.3, b: 0.3 }), untried(short, { a: 0.1 })],
      [undefined, undefined, undefined],
    );
    assert.equal(untried(long, { a: 0.9, b: 0.1 }), 'no trial moved a this far together with other numbers');
    assert.equal(untried(short, { a: 0.9 }), 'no trial moved a this far');
    assert.match(untried(short, { a: 0.05, b: 0.05 }), /no more than one number at a time/);
  });

  it('give no estimate where a metric had no value', async () => {
    const fitness = (x) => ({ time: x < 0.65 ? x : undefined });
    const rare = problem({ genome: gene.real(0, 1), fitness, goal: { time: between(0, 9) }, deterministic: true });
    const panel = await panelFor(() => explain(rare, 0.5));
    assert.deepEqual(
      [0.25, 0.9].map((x) => guessesAt(panel, [x])[0].mean),
      [0.25, NaN],
    );
  });

  it('make a genome that keeps an allocation whole, in a cell where names stay text', async () => {
    const name = "it's `${x}`";
    const genes = gene.object({ points: gene.allocation(['a', 'b', 'c'], 8), [name]: gene.int(0, 9) });
    const shares = problem({ genome: genes, fitness: ({ points }) => points.a, deterministic: true });
    const panel = await panelFor(() => explain(shares, { points: { a: 2, b: 4, c: 2 }, [name]: 1 }));
    const moved = genomeAt(panel, valuesOf(panel, { 'points.a': 5, [name]: 7 }));
    assert.deepEqual(moved, { points: { a: 5, b: 2, c: 1 }, [name]: 7 });
    const source = callSource({ type: 'measure', genome: moved, options: {} }, 'null');
    assert.deepEqual(await new Function('measure', `return (async () => ${source.slice(0, -1)})()`)((_, all) => all), [
      moved,
    ]);
  });
});

describe("an explanation's words", () => {
  it('name the strongest trait, its cost and its safe range', async () => {
    const genome = gene.object({ hp: gene.int(1000, 6000, { step: 10 }), speed: gene.real(0, 1) });
    const fitness = ({ hp }, { rng }) => ({ won: rng.chance(0.6 - (hp - 3000) / 3500) });
    const text = await textFor(() =>
      explain(noisy({ genome, fitness, goal: { won: between(0.57, 0.63) } }), { hp: 3000, speed: 0.5 }),
    );
    assert.match(
      text,
      /hp matters most: 250 (more means wins [67] points less|less means wins [67] points more) often \(\d to \d\)\. The goals should hold from 2,[89]\d0 to 3,[01]\d0\./,
    );
    assert.match(text, /No clear effect on a goal: speed\./);
  });

  it('say what a short budget leaves out', async () => {
    const text = await textFor(() => explain(noisy(), { a: 0.53, b: 0.5 }, { budget: 60 }));
    assert.match(text, /No effect is clear from 60 trials.*tried only near its value/s);
  });
});
