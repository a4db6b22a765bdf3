import { gene, problem, target } from 'ga-run';

export const total = (values) => values.reduce((a, b) => a + b, 0);

/** Five reals whose sum is maximized, without noise. */
export const exact = (more = {}) =>
  problem({ genome: gene.array(gene.real(0, 1), 5), fitness: total, deterministic: true, ...more });

export const chanceOf = ({ a, b }) => 1 / (1 + Math.exp(4 - 5 * a - 3 * b * b));

/** A game that should be won 35% of the time. */
export const noisy = (more = {}) =>
  problem({
    genome: gene.object({ a: gene.real(0, 1), b: gene.real(0, 1) }),
    fitness: (genome, { rng }) => ({ won: rng.chance(chanceOf(genome)) }),
    goal: { won: target(0.35, { within: 0.05 }) },
    ...more,
  });

/** The problem, and every genome that its fitness is given. */
export function watched(given) {
  const tried = [];
  const fitness = (genome, trial) => (tried.push(genome), given.fitness(genome, trial));
  return [problem({ ...given, fitness }), tried];
}

/** What the library warns of while the work is done. */
export async function warningsOf(work) {
  const [warn, warnings] = [console.warn, []];
  console.warn = (text) => warnings.push(text);
  try {
    return [await work(), warnings.join('\n')];
  } finally {
    console.warn = warn;
  }
}
