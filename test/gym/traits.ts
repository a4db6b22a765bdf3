// Random traits of every kind of gene. A game reads each through its `signal`, which runs from 0 to 1.
import { curveAt, gene } from 'ga-run';

const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
const names = (length) => [...'abcdefghijkl'].slice(0, length);

/** One for each option, in a random order, with both 0 and 1 among them. */
const levelsFor = (options, rng) => {
  const levels = rng.shuffle(options.map((_, i) => (i < 2 ? i : rng.float())));
  return Object.fromEntries(options.map((option, i) => [option, levels[i]]));
};

const number = (make, min, max, scale = (value) => value) => ({
  gene: make,
  range: [min, max],
  signal: (value) => (scale(value) - scale(min)) / (scale(max) - scale(min)),
});

export const NUMBERS = {
  real(rng) {
    const min = rng.pick([0, 0, -1, 1, 50]);
    const max = min + rng.pick([1, 10, 200]);
    return number(gene.real(min, max), min, max);
  },
  int(rng) {
    const min = rng.pick([0, 1, 20, 100]);
    const max = min + rng.pick([8, 20, 100, 2000]);
    return number(gene.int(min, max), min, max);
  },
  stepped: () => number(gene.real(0.5, 3, { step: 0.1 }), 0.5, 3),
  log: () => number(gene.real(1, 1000, { log: true }), 1, 1000, Math.log),
};

export const CHOICES = {
  choice(rng) {
    const options = names(rng.int(2, 6));
    const levels = levelsFor(options, rng);
    return { gene: gene.choice(options), signal: (value) => levels[value] };
  },
  bool: () => ({ gene: gene.bool(), signal: Number }),
};

export const STRUCTURES = {
  allocation: (rng) => ({
    gene: gene.allocation(names(rng.int(3, 5)), 30),
    signal: ({ a, b }) => (a + b / 2) / 30,
  }),
  list(rng) {
    const types = names(rng.int(3, 8));
    const levels = levelsFor(types, rng);
    return {
      gene: gene.list(gene.object({ type: gene.choice(types), level: gene.int(1, 10) }), { min: 1, max: 5 }),
      signal: (units) => units.reduce((all, { type, level }) => all + (0.3 + 0.7 * levels[type]) * level, 0) / 50,
    };
  },
  order(rng) {
    const items = names(rng.int(4, 7));
    return {
      gene: gene.permutation(items),
      signal: (order) =>
        (0.7 * order.indexOf('a')) / (items.length - 1) + 0.3 * Number(order.indexOf('b') < order.indexOf('c')),
    };
  },
  variant: () => ({
    gene: gene.oneOf({ bow: gene.object({ range: gene.int(0, 40) }), axe: gene.object({ weight: gene.real(0, 1) }) }),
    signal: (weapon) => (weapon.kind === 'bow' ? weapon.range / 40 : 0.6 - 0.3 * weapon.weight),
  }),
  curve: () => ({
    gene: gene.curve({ keys: 3 }),
    signal: (curve) => mean([0.2, 0.5, 0.8].map((x) => curveAt(curve, x))),
  }),
  table: () => ({
    gene: gene.array(gene.int(0, 50), 4, { trend: 'rising' }),
    signal: (values) => mean(values) / 50,
  }),
  custom: () => ({
    gene: gene.custom({
      sample: (rng) => ({ rooms: rng.int(0, 20), dark: rng.chance(0.5) }),
      mutate: ({ rooms, dark }, rng) =>
        rng.chance(0.3) ? { rooms, dark: !dark } : { rooms: Math.min(20, Math.max(0, rooms + rng.int(-4, 4))), dark },
      cross: (a, b) => [
        { rooms: a.rooms, dark: b.dark },
        { rooms: b.rooms, dark: a.dark },
      ],
    }),
    signal: ({ rooms, dark }) => 0.04 * rooms + 0.2 * Number(dark),
  }),
};
