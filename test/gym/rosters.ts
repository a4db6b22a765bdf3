// A roster from a seed, whose true win rates are known. Units have a strength from their stats, and styles in a cycle.
import { between, createRng, gene, matchups } from 'ga-run';
import { byRatio, logistic, mean, uniform } from './games.ts';

export function rosterOf(seed) {
  const [rng, ingredients] = [createRng(`roster ${seed}`), ['roster']];
  const has = (name, chance) => rng.chance(chance) && ingredients.push(name) > 0;
  const cycle = has('cycle', 0.6) ? byRatio(rng, 0.05, 0.35) : 0;
  const [steepness, hasHits] = [uniform(rng, 1.5, 4), has('whole hits', 0.3)];
  const off = has('baseline already right', 0.15) ? 0 : rng.int(1, 2);
  const units = Array.from({ length: rng.int(3, 7) }, (_, i) => {
    const attack = rng.int(16, 30);
    const factor = i < off ? rng.pick([-1, 1]) * uniform(rng, 0.5, 0.9) : 0;
    const hp = Math.round((2400 / attack) * Math.exp(factor / steepness));
    return { name: `U${i}`, hp, attack, hat: rng.int(2, 8), style: uniform(rng, 0, 2 * Math.PI) };
  });
  const blows = (a, b) => (hasHits ? Math.ceil((6 * b.hp) / a.attack) : b.hp / a.attack);
  const chance = (a, b) =>
    logistic(steepness * Math.log(blows(b, a) / blows(a, b)) + cycle * Math.sin(a.style - b.style));

  function truthOf(genome, { unit, against, case: pair }) {
    const tuned = (name) => ({ ...units.find((one) => one.name === name), ...genome[name] });
    const [own, other] = unit ? [unit, against] : pair.split(' v ');
    const opponents = other ? [other] : units.map(({ name }) => name).filter((name) => name !== own);
    return mean(opponents.map((name) => chance(tuned(own), tuned(name))));
  }

  const wide = (value) => gene.int(Math.round(value / 2), 2 * value);
  const problem = matchups({
    units,
    tune: { hp: wide, attack: wide, hat: wide },
    match: (a, b, { rng: dice }) => dice.chance(chance(a, b)),
    goal: { overall: between(0.43, 0.57) },
  });
  return {
    ...{ ingredients, units, truthOf, problem, patchable: problem, shipped: problem.baseline },
    traits: units.map(({ name }) => ({ name: `${name}.hat`, isIdle: true })),
    bands: units.map(({ name }) => ({ metric: 'won', of: 'mean', unit: name, middle: 0.5, low: 0.43, high: 0.57 })),
    isReachable: true,
    options: { seed },
  };
}
