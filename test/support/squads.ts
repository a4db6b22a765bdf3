// Squads of three to six out of 200 kinds of unit, whose true win ratios are known.
import { createRng, gene, problem, target } from 'ga-run';

const rng = createRng('squads');
const ROLES = 5;
const kinds = new Map(
  Array.from({ length: 200 }, (_, i) => [
    `unit ${i}`,
    { power: Math.exp(rng.normal(0, 0.45)), role: rng.int(0, ROLES - 1) },
  ]),
);

/** The player's. A squad is as strong as its units together, and stronger for each role that it covers. */
export function squadChance(squad) {
  const units = squad.map((name) => kinds.get(name));
  const roles = new Set(units.map(({ role }) => role)).size;
  const strength = units.reduce((all, { power }) => all + power, 0) * (1 + 0.08 * roles);
  return 1 / (1 + (strength / 5.5) ** 8);
}

export const squads = problem({
  genome: gene.list(gene.choice([...kinds.keys()]), { min: 3, max: 6, uniqueBy: [(name) => name] }),
  fitness: (squad, { rng: own }) => ({ won: own.chance(squadChance(squad)), size: squad.length }),
  goal: { won: target(0.7, { within: 0.05 }) },
});
