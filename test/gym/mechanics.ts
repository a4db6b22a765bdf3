// The ways in which traits make a game easier or harder. Each gives a strength from 0 to 1, from the signals of the
// traits that it `takes`: 'n' is a number, 'c' a choice, and '?' a trait of any kind.
import { createRng } from 'ga-run';

const between = (rng, low, high) => low + (high - low) * rng.float();
const unit = (value) => Math.min(1, Math.max(0, value));

export const MECHANICS = {
  slope: { takes: '?', make: () => (x) => x },
  product: { takes: '?n', make: () => (x, y) => x * y },
  'whole hits': {
    takes: 'nn',
    make(rng) {
      const hits = (hp, damage) => Math.ceil((size * (1 + hp)) / (1 + 2 * damage));
      const size = between(rng, 3, 8);
      return (hp, damage) => (hits(hp, damage) - hits(0, 1)) / (hits(1, 0) - hits(0, 1));
    },
  },
  rounding: {
    takes: 'n',
    make(rng) {
      const steps = rng.int(3, 10);
      return (x) => Math.round(x * steps) / steps;
    },
  },
  cap: {
    takes: '?',
    make(rng) {
      const [floor, cap] = [between(rng, 0, 0.4), between(rng, 0.6, 1)];
      return (x) => unit((x - floor) / (cap - floor));
    },
  },
  'better or worse of two': { takes: '??', make: (rng) => rng.pick([Math.max, Math.min]) },
  'sweet spot': {
    takes: 'n',
    make(rng) {
      const [centre, width] = [between(rng, 0.15, 0.85), between(rng, 0.06, 0.25)];
      return (x) => Math.exp(-(((x - centre) / width) ** 2));
    },
  },
  cliff: {
    takes: 'n',
    make(rng) {
      const [edge, steepness] = [between(rng, 0.1, 0.9), between(rng, 15, 60)];
      return (x) => 1 / (1 + Math.exp(steepness * (edge - x)));
    },
  },
  switch: {
    takes: 'cn',
    make(rng) {
      const flat = between(rng, 0.2, 0.8);
      return (mode, x) => (mode === 1 ? x : flat);
    },
  },
  'choices that interact': {
    takes: 'ccc',
    make(rng) {
      const [seed, table] = [rng.int(0, 1e9), new Map()];
      return (...signals) => {
        const key = signals.join();
        return table.get(key) ?? table.set(key, createRng(`${seed} ${key}`).float()).get(key);
      };
    },
  },
};
