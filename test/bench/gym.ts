// Every call on generated games, from the seeds that no method was developed on. `--seeds` is a fifth of the games.
import { exercise, EXERCISES, FIRST_REPORTING_SEED } from '../gym/exercises.ts';
import { COVERED, leastFor } from '../gym/laws.ts';
import { atLeast, atMost, median, overSeeds, quantile, share } from './support.ts';

/** The errors of c0479c8 on the first 1,000 reporting seeds, in points. */
const RELEASE_2 = {
  'evolve, 300': { median: 4.3, high: 15.98, lost: 0.218 },
  'evolve, 3,000': { median: 1.68, high: 6.73, lost: 0.042 },
};
const LOST = 10;
/** An ingredient with fewer intervals says too little. */
const FEWEST_INTERVALS = 100;

function lawRows(name, results) {
  const heldIn = (some, law) => some.flatMap(({ laws }) => laws.flatMap(([own, held]) => (own === law ? [held] : [])));
  const rows = [...new Set(results.flatMap(({ laws }) => laws.map(([law]) => law)))].map((law) => {
    const held = heldIn(results, law);
    return atLeast(`${name}: ${law}`, share(held), leastFor(law), `of ${held.length}`);
  });
  const [[ingredient, held] = []] = [...new Set(results.flatMap(({ ingredients }) => ingredients))]
    .map((one) => [
      one,
      heldIn(
        results.filter(({ ingredients }) => ingredients.includes(one)),
        COVERED,
      ),
    ])
    .filter(([, own]) => own.length >= FEWEST_INTERVALS)
    .sort((a, b) => share(a[1]) - share(b[1]));
  return held ? [...rows, atLeast(`${name}: and within the worst ingredient`, share(held), 0.88, ingredient)] : rows;
}

const errorsOf = (results) => results.flatMap(({ error }) => error ?? []);

export function gymRows(byExercise) {
  const [few, many] = Object.keys(RELEASE_2).map((name) => errorsOf(byExercise[name]));
  const [before, beforeWithMany] = Object.values(RELEASE_2);
  const lostOf = (errors) => share(errors.map((error) => error > LOST));
  return [
    atMost('evolve, 300: median error', median(few), before.median),
    atMost(
      'evolve, 300: runs lost',
      lostOf(few),
      0.8 * before.lost,
      `90th percentile ${quantile(few, 0.9).toFixed(1)}`,
    ),
    atMost(
      'evolve, 3,000: 90th percentile',
      quantile(many, 0.9),
      0.6 * beforeWithMany.high,
      `median ${median(many).toFixed(2)}`,
    ),
    atMost('evolve, 3,000: runs lost', lostOf(many), 0.01),
    atMost('evolve: ten times the trials end clearly worse', share(many.map((error, i) => error > few[i] + 5)), 0.03),
    ...Object.entries(byExercise).flatMap(([name, results]) => lawRows(name, results)),
  ];
}

export async function gym({ seeds = 200 }) {
  const byExercise = {};
  for (const name of Object.keys(EXERCISES)) {
    // Rosters and hunts take longest.
    const games = /roster|hunt/.test(name) ? seeds / 2 : 5 * seeds;
    byExercise[name] = (await overSeeds(games, (seed) => exercise(name, seed), FIRST_REPORTING_SEED)).filter(Boolean);
  }
  return gymRows(byExercise);
}
