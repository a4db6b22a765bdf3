// Whether `explain` tells the truth, on games whose win ratio is known at every genome.
import { evolve, explain, gene, problem, target } from 'ga-run';
import { panelOf } from '../../src/views/explain/panel.ts';
import { guessesAt, untriedAt } from '../../src/views/explain/what-if.ts';
import { createRng } from '../../src/numeric/rng.ts';
import { reported } from '../support/reported.ts';
import { NOISY, OFFSETS, stairs } from './problems.ts';
import { holds, median, overSeeds, percent, quantile, share } from './support.ts';

const smooth = NOISY.reals.make(OFFSETS.easy);
const unit = () => gene.real(0, 1);

/** Each has six traits. `idle` are those that do nothing. */
const GAMES = {
  smooth: { genome: smooth.problem.genome, chance: (x) => smooth.truths(x)[0], wanted: 0.35, idle: [] },
  'two idle traits': {
    genome: smooth.problem.genome,
    chance: (x) => smooth.truths([x[0], x[1], x[2], 0, x[4], 0.5])[0],
    wanted: 0.35,
    idle: ['[3]', '[5]'],
  },
  stairs: {
    genome: gene.object({
      damage: gene.real(5, 40),
      rate: gene.real(0.5, 3),
      hp: gene.int(50, 400),
      luck: unit(),
      size: unit(),
      hue: gene.int(0, 360),
    }),
    chance(enemy) {
      const [plain] = stairs.truths(enemy);
      return plain / (plain + (1 - plain) * Math.exp(4 * (enemy.luck - 0.5)));
    },
    wanted: 0.6,
    idle: ['size', 'hue'],
  },
};

const WITHIN = 0.05;

/** In a real game, a changed stat soon changes every later roll. With `isChaotic`, equal seeds do not help at all. */
function problemOf({ genome, chance, wanted }, isChaotic) {
  const shifts = new WeakMap();
  const shiftOf = (one) => shifts.get(one) ?? shifts.set(one, createRng(JSON.stringify(one))).get(one);
  const keys = new WeakMap();
  const keyOf = (one) => keys.get(one) ?? keys.set(one, shiftOf(one).int(0, 2 ** 31)).get(one);
  const fitness = (one, { rng, seed }) => (isChaotic ? createRng((seed ^ keyOf(one)) >>> 0) : rng).chance(chance(one));
  return problem({ genome, fitness, goal: target(wanted, { within: WITHIN }) });
}

const VARIANTS = Object.entries(GAMES).flatMap(([name, game]) =>
  [false, true].map((isChaotic) => ({
    ...game,
    name: name + (isChaotic ? ', chaotic' : ''),
    problem: problemOf(game, isChaotic),
  })),
);

/** A random genome whose true win ratio is within a point of the target. */
function designOf({ genome, chance, wanted }, seed) {
  for (const rng = createRng(`design ${seed}`); ;) {
    const one = genome.sample(rng);
    if (Math.abs(chance(one) - wanted) < 0.01) return one;
  }
}

const withTrait = (genome, trait, to) =>
  Array.isArray(genome) ? genome.with(Number(trait.slice(1, -1)), to) : { ...genome, [trait]: to };

const truthOf = ({ chance }, genome, { trait, to }) => chance(withTrait(genome, trait, to)) - chance(genome);

const points = (value) => (100 * value).toFixed(1);

export async function effects({ seeds = 200, first = 1 }) {
  const rows = [];
  for (const game of VARIANTS.filter(({ idle }) => idle.length > 0))
    for (const budget of [300, 2000, 50_000]) {
      const runs = await overSeeds(
        budget < 50_000 ? 2 * seeds : seeds / 2,
        async (seed) => {
          const genome = designOf(game, seed);
          const found = (await explain(game.problem, genome, { seed, budget })).effects;
          const real = found.map((effect) => ({ ...effect.change, truth: truthOf(game, genome, effect) }));
          return {
            // On equal rolls, no effect gives no difference at all, and every interval holds that.
            covered: real
              .filter(({ truth }) => truth !== 0)
              .map(({ low, high, truth }) => low <= truth && truth <= high),
            isFooled: found.some(({ trait, clear }) => clear && game.idle.includes(trait)),
          };
        },
        first,
      );
      const [covered, fooled] = [share(runs.flatMap((run) => run.covered)), share(runs.map((run) => run.isFooled))];
      rows.push({
        game: game.name,
        trials: budget,
        runs: runs.length,
        'interval holds the truth': percent(covered),
        'an idle trait is clear': percent(fooled),
        holds: holds(covered >= 0.93 && covered <= 0.97 && fooled <= 0.05),
      });
    }
  return rows;
}

/**
 * How far the truth at a range's end is from the band's edge. Where the truth jumps over the edge, or the gene ends, no
 * value is on the edge: an end inside the band is then right if the next step, or a 200th of the range, leaves it.
 */
function endError({ chance, wanted }, genome, { trait, min, max, step }, end, side) {
  const outsideAt = (value) => Math.abs(chance(withTrait(genome, trait, value)) - wanted) - WITHIN;
  const own = outsideAt(end);
  if (own >= 0) return own;
  if (end === (side < 0 ? min : max)) return 0;
  const beyond = outsideAt(Math.min(max, Math.max(min, end + side * Math.max(step, (max - min) / 200))));
  return beyond - own > 0.02 && beyond > 0 ? 0 : -own;
}

/** One to three sliders, each anywhere in its safe range. */
function sliderErrors(game, genome, panel, seed) {
  const rng = createRng(`sliders ${seed}`);
  return Array.from({ length: 30 }, (_, i) => {
    const values = panel.sliders.map(({ value }) => value);
    for (const at of rng.shuffle([...values.keys()]).slice(0, 1 + (i % 3))) {
      const { safe, step } = panel.sliders[at];
      values[at] = step ? rng.int(...safe) : safe[0] + rng.float() * (safe[1] - safe[0]);
    }
    const truth = game.chance(panel.sliders.reduce((one, { trait }, at) => withTrait(one, trait, values[at]), genome));
    const [{ mean, low, high }] = guessesAt(panel, values);
    return {
      error: Math.abs(mean - truth),
      isCovered: low <= truth && truth <= high,
      isUntried: !!untriedAt(panel, values),
    };
  });
}

export async function ranges({ seeds = 200, first = 1 }) {
  const rows = [];
  for (const game of VARIANTS.filter(({ name }) => !name.includes('idle'))) {
    const runs = await overSeeds(
      seeds / 2,
      async (seed) => {
        const genome = designOf(game, seed);
        const panel = panelOf(await reported(() => explain(game.problem, genome, { seed, budget: 50_000 })));
        const ends = panel.sliders.flatMap((slider) =>
          slider.safe.map((end, i) => ({
            error: endError(game, genome, slider, end, 2 * i - 1),
            isGene: end === [slider.min, slider.max][i],
          })),
        );
        // An end that rightly is the gene's own would only flatter the figures.
        const errors = ends.filter(({ error, isGene }) => !isGene || error > 0).map(({ error }) => error);
        return { errors, guesses: sliderErrors(game, genome, panel, seed) };
      },
      first,
    );
    const [ends, guesses] = [runs.flatMap((run) => run.errors), runs.flatMap((run) => run.guesses)];
    const errors = guesses.map(({ error }) => error);
    const within = [share(ends.map((error) => error <= 0.02)), share(errors.map((error) => error <= 0.03))];
    rows.push({
      game: game.name,
      'ends: median / 95th percentile': `${points(median(ends))} / ${points(quantile(ends, 0.95))}`,
      'within 2 points': percent(within[0]),
      'sliders: median / 95th percentile': `${points(median(errors))} / ${points(quantile(errors, 0.95))}`,
      'within 3 points': percent(within[1]),
      'interval holds the truth': percent(share(guesses.map(({ isCovered }) => isCovered))),
      'said to be untried': percent(share(guesses.map(({ isUntried }) => isUntried))),
      holds: holds(within.every((one) => one >= 0.95)),
    });
  }
  return rows;
}

export async function strongest({ seeds = 200, first = 1 }) {
  const rows = [];
  for (const game of VARIANTS.filter(({ name }) => !name.includes('idle'))) {
    const runs = await overSeeds(
      seeds / 2,
      async (seed) => {
        const run = await evolve(game.problem, { seed, budget: 20_000 });
        const { genome } = run.best;
        // The true size of the trait that is named first, as a share of the strongest's.
        async function sizeWith(after) {
          const found = (await explain(game.problem, genome, { seed, budget: 300, after })).effects;
          const sizes = found.map((effect) => Math.abs(truthOf(game, genome, effect)));
          return Math.max(...sizes.filter((_, i) => found[i].trait === found[0].trait)) / Math.max(...sizes);
        }
        return { after: await sizeWith(run), alone: await sizeWith([]) };
      },
      first,
    );
    const right = share(runs.map(({ after }) => after === 1));
    rows.push({
      game: game.name,
      'right, with after': percent(right),
      'within a fifth of the strongest': percent(share(runs.map(({ after }) => after >= 0.8))),
      'right, without': percent(share(runs.map(({ alone }) => alone === 1))),
      holds: holds(right >= 0.9),
    });
  }
  return rows;
}
