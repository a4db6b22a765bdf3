// A game from a seed, whose true values are known exactly. Its traits, mechanics, metrics and goals are drawn at
// random. Unless it is out of reach or in conflict, one genome lies in the middle of every band.
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { between, createRng, gene, perCase, problem, target } from 'ga-run';
import { MECHANICS } from './mechanics.ts';
import { CHOICES, NUMBERS, STRUCTURES } from './traits.ts';

export const logistic = (z) => 1 / (1 + Math.exp(-z));
const logit = (p) => Math.log(p / (1 - p));
export const uniform = (rng, low, high) => low + (high - low) * rng.float();
export const byRatio = (rng, low, high) => low * (high / low) ** rng.float();
export const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
export const isWithin = (value, { low, high }) => value >= low - 1e-9 && value <= high + 1e-9;

/** Adds traits and mechanics until the game has `size` traits. `strength` runs from 0 to 1. */
function rulesOf(rng, size, ingredients) {
  const [traits, terms] = [[], []];
  const isPlain = rng.chance(0.6);
  function addTrait(sort) {
    const other = !isPlain && rng.chance(0.5) ? STRUCTURES : rng.chance(0.75) ? NUMBERS : CHOICES;
    const kinds = { n: NUMBERS, c: CHOICES }[sort] ?? other;
    const kind = rng.pick(Object.keys(kinds));
    ingredients.add(kinds === NUMBERS ? 'number' : kinds === CHOICES ? 'choice' : kind);
    traits.push({ name: `t${traits.length}`, ...kinds[kind](rng) });
    return traits.at(-1);
  }

  const idle = rng.chance(0.5) ? rng.int(0, Math.floor(0.8 * size)) : 0;
  while (traits.length < size - idle) {
    const fitting = Object.keys(MECHANICS).filter(
      (name) => MECHANICS[name].takes.length <= size - idle - traits.length,
    );
    const name = rng.chance(0.25) ? 'slope' : rng.pick(fitting);
    const [read, act] = [[...MECHANICS[name].takes].map(addTrait), MECHANICS[name].make(rng)];
    const [weight, isReversed] = [byRatio(rng, 0.2, 1), rng.chance(0.5)];
    const valueOf = (genome) => act(...read.map((trait) => trait.signal(genome[trait.name])));
    terms.push({ weight, at: (genome) => weight * (isReversed ? 1 - valueOf(genome) : valueOf(genome)) });
    ingredients.add(name);
  }
  while (traits.length < size) addTrait('?').isIdle = true;
  if (idle > 0) ingredients.add('idle traits');

  const strengthOf = (own) => {
    const whole = mean(own.map(({ weight }) => weight));
    return (genome) => mean(own.map(({ at }) => at(genome))) / whole;
  };
  const some = rng.shuffle(terms).slice(0, Math.ceil(terms.length / 2));
  return { traits, strength: strengthOf(terms), other: strengthOf(some) };
}

function poisson(rng, rate) {
  let count = 0;
  for (let rest = rng.float(); rest > Math.exp(-rate); rest *= rng.float()) count++;
  return count;
}

/** A second metric, `extra`, from its `size` at a genome: one game's value, and the true statistics. */
const EXTRAS = {
  count: () => ({ play: (size, rng) => poisson(rng, 3 * size), truth: (size) => 3 * size }),
  'skewed time'(rng) {
    const spread = uniform(rng, 0.15, 0.6);
    const factors = {
      mean: Math.exp(spread ** 2 / 2),
      sd: Math.exp(spread ** 2 / 2) * Math.sqrt(Math.expm1(spread ** 2)),
      p90: Math.exp(normalQuantile(0.9, 0, spread)),
    };
    return {
      of: rng.pick(Object.keys(factors)),
      play: (size, own) => 60 * size * Math.exp(own.normal(0, spread)),
      truth: (size, of) => 60 * size * factors[of],
    };
  },
  jackpot(rng) {
    const chance = byRatio(rng, 0.002, 0.03);
    return {
      play: (size, own) => 100 * size * (0.75 + own.float() / 2) + (own.chance(chance) ? 20 / chance : 0),
      truth: (size) => 100 * size + 20,
    };
  },
  'given by some games': () => ({
    play: (size, rng) => (rng.chance(0.3) ? rng.normal(10 * size, 3) : undefined),
    truth: (size) => 10 * size,
  }),
  'rare event as a number': () => ({
    hasNoGoal: true,
    play: (size, rng) => Number(rng.chance(0.003 * size)),
    truth: (size) => 0.003 * size,
  }),
};

export function gameOf(seed) {
  const [rng, ingredients] = [createRng(`game ${seed}`), new Set()];
  const has = (name, chance) => rng.chance(chance) && Boolean(ingredients.add(name));
  const { traits, strength, other } = rulesOf(rng, Math.floor(byRatio(rng, 1, 41)), ingredients);
  if (traits.length > 15) ingredients.add('over 15 traits');
  const genome = gene.object(Object.fromEntries(rng.shuffle(traits).map(({ name, gene: own }) => [name, own])));

  const sample = Array.from({ length: 200 }, () => genome.sample(rng)).sort((a, b) => strength(a) - strength(b));
  const strengths = sample.map(strength);
  const spread = Math.sqrt(mean(strengths.map((value) => (value - mean(strengths)) ** 2))) || 1;
  const steepness = byRatio(rng, 0.5, 3) / spread;
  const witness = sample[rng.pick([3, 20, 60, 100, 140, 180, 196])];
  const wanted = rng.int(30, 70) / 100;
  const luck = has('luck', 0.3) ? uniform(rng, 0.02, 0.12) : 0;

  const isOutOfReach = has('out of reach', 0.1);
  const isInConflict = !isOutOfReach && strengths[190] - strengths[10] > 2 / steepness && has('conflict', 0.08);
  const [anchor, share] = isOutOfReach
    ? [1, wanted - 0.15]
    : [isInConflict ? strengths[10] : strength(witness), wanted];
  const levelOf = (one) => logit((share - luck) / (1 - 2 * luck)) + steepness * (strength(one) - anchor);
  const skills = has('cases', 0.25) ? { novice: -0.6, regular: 0, expert: 0.6 } : undefined;
  const chanceOf = (one, skill = 0) =>
    luck + (1 - 2 * luck) * logistic(levelOf(one) + skill * (isOutOfReach ? 0.2 : 1 + other(one) - other(witness)));

  const extraName = !isInConflict && rng.chance(0.4) && rng.pick(Object.keys(EXTRAS));
  const extra = extraName ? EXTRAS[extraName](rng) : undefined;
  if (extra) ingredients.add(extraName);
  const sizeOf = (one) => Math.exp(1.5 * (other(one) - other(witness)));
  const failing = has('games that fail', 0.08) ? uniform(rng, 0.005, 0.06) : 0;
  const isNumber = has('wins as 0 or 1', 0.1);

  /** Games that fail count as they would have ended. */
  function truthOf(one, { metric, of = 'mean', case: name }) {
    if (metric === 'extra') return extra.truth(sizeOf(one), of);
    if (metric === 'rival') return logistic(steepness * (strength(one) - strengths[190]));
    return mean((name ? [skills[name]] : Object.values(skills ?? [0])).map((skill) => chanceOf(one, skill)));
  }

  function fitness(one, { rng: dice, case: skill }) {
    const won = dice.chance(chanceOf(one, skill));
    if (!won && dice.chance(failing)) throw new Error('stalemate');
    return {
      won: isNumber ? Number(won) : won,
      ...(extra && { extra: extra.play(sizeOf(one), dice) }),
      ...(isInConflict && { rival: dice.chance(truthOf(one, { metric: 'rival' })) }),
    };
  }

  const isBand = has('between', 0.3);
  const bands = [];
  function goalFor(subject, middle, within) {
    const [low, high] = [middle - within, middle + within];
    bands.push({ of: 'mean', ...subject, middle, low, high });
    const options = { of: subject.of ?? 'mean' };
    return isBand ? between(low, high, options) : target(middle, { within, ...options });
  }
  const isReachable = !isOutOfReach && !isInConflict;
  const wonGoal = (name) => {
    const subject = { metric: 'won', case: name };
    return goalFor(subject, isReachable ? truthOf(witness, subject) : wanted, 0.05);
  };
  const goal = {
    won:
      skills && isReachable && rng.chance(0.6)
        ? perCase(Object.fromEntries(Object.keys(skills).map((name) => [name, wonGoal(name)])))
        : wonGoal(undefined),
  };
  if (isInConflict) goal.rival = goalFor({ metric: 'rival' }, 0.5, 0.05);
  if (extra && !extra.hasNoGoal && !isOutOfReach) {
    const subject = { metric: 'extra', of: extra.of ?? 'mean' };
    goal.extra = goalFor(subject, truthOf(witness, subject), 0.15 * truthOf(witness, subject));
  }

  // A shipped game is the witness with up to three traits set wrongly, so that a patch of as many edits is enough.
  const wrong = isReachable && has('baseline already right', 0.08) ? [] : rng.shuffle(traits).slice(0, rng.int(1, 3));
  const shipped = { ...witness, ...Object.fromEntries(wrong.map((trait) => [trait.name, trait.gene.sample(rng)])) };
  const spec = { genome, fitness, goal, ...(skills && { cases: skills }) };
  return {
    ...{ ingredients: [...ingredients], traits, bands, truthOf, witness, shipped },
    ...{ isReachable, isOutOfReach, isInConflict },
    span: chanceOf(sample.at(-1)) - chanceOf(sample[0]),
    problem: problem(wrong.length === 0 || rng.chance(0.3) ? { ...spec, baseline: shipped } : spec),
    patchable: problem({ ...spec, baseline: shipped }),
    options: { seed, ...(failing > 0 && { onError: 'skip' }) },
  };
}
