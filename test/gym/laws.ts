// What must be true of a call's result, in a game whose truth is known. Each law gives [its name, whether it held] for
// every time that the result puts it to the test.
import { createRng } from 'ga-run';
import { panelOf } from '../../src/views/explain/panel.ts';
import { genomeAt, guessesAt, untriedAt } from '../../src/views/explain/what-if.ts';
import { isWithin, mean, uniform } from './games.ts';

export const COVERED = 'an interval holds the truth';

export const ALWAYS = 'the budget is kept';

/** The share of its tests in which a law must hold. */
export const leastFor = (law) => (law === ALWAYS ? 1 : law.includes('interval') ? 0.93 : 0.97);

export const meetsAll = ({ bands, truthOf }, genome) => bands.every((band) => isWithin(truthOf(genome, band), band));

/** In points: how far the worst win ratio lies from the middle of its band. */
export const errorOf = ({ bands, truthOf }, genome) =>
  Math.max(
    ...bands.flatMap((band) =>
      band.metric === 'won' && band.middle ? 100 * Math.abs(truthOf(genome, band) - band.middle) : [],
    ),
  );

/** In widths of the bands: how far they are missed, on average. */
const missOf = ({ bands, truthOf }, genome) =>
  mean(
    bands.map((band) => {
      const truth = truthOf(genome, band);
      return Math.max(0, band.low - truth, truth - band.high) / (band.high - band.low);
    }),
  );

export function candidateLaws(game, { genome, goals, metrics, verdict }) {
  const others = Object.entries(metrics).filter(([metric]) => !goals.some((row) => row.metric === metric));
  const rows = [...goals, ...others.map(([metric, estimate]) => ({ metric, ...estimate }))];
  const isJudged = verdict === 'met' || verdict === 'missed';
  return [
    ...rows.map((row) => [COVERED, isWithin(game.truthOf(genome, row), row)]),
    ...(isJudged ? [[`'${verdict}' is true`, meetsAll(game, genome) === (verdict === 'met')]] : []),
  ];
}

export const isIdle = ({ traits }, path) =>
  traits.some(({ name, isIdle: own }) => own && path.startsWith(name) && !/\w/.test(path[name.length] ?? ''));

/** Advice that blames the game is a claim. Advice to play more is not. */
const CLAIMS = {
  bound: (game, { traits = [] }) => Boolean(game.isOutOfReach) && !traits.some((path) => isIdle(game, path)),
  conflict: (game) => Boolean(game.isInConflict),
  flat: (game) => game.span < 0.1,
  baseline: (game, { text }) => !/already meets/.test(text) || meetsAll(game, game.shipped),
};

export const adviceLaws = (game, advice) =>
  advice.flatMap((one) => (CLAIMS[one.kind] ? [[`advice '${one.kind}' is true`, CLAIMS[one.kind](game, one)]] : []));

export const budgetLaws = ({ trials }, budget) => [[ALWAYS, trials <= budget]];

export function runLaws(game, run, budget) {
  const { best, baseline, advice } = run;
  const isNoWorse = baseline && missOf(game, best.genome) <= missOf(game, baseline.genome) + 0.5;
  return [
    ...candidateLaws(game, best),
    ...adviceLaws(game, advice),
    ...budgetLaws(run, budget),
    ...(baseline ? [['a winner is not clearly worse than the baseline', isNoWorse]] : []),
  ];
}

/** The genome with the value at a path, such as 't1[2].y', replaced. A variant's name in a path is no key. */
export function withValue(genome, path, value) {
  const copy = structuredClone(genome);
  const keys = path.split(/[.[\]]+/).filter((key) => key && key !== 'bow' && key !== 'axe');
  keys.slice(0, -1).reduce((part, key) => part[key], copy)[keys.at(-1)] = value;
  return copy;
}

export function editLaws(game, { edits, best }) {
  return edits.flatMap(({ trait, was, needed }) => [
    ['an idle trait is not edited', !isIdle(game, trait)],
    ...needed.map((goal) => {
      const isHunted = game.ingredients.includes('hunt') && goal.case !== undefined;
      const band = game.bands.find((one) =>
        isHunted ? one.isHunted : one.metric === goal.metric && one.case === goal.case && one.unit === goal.unit,
      );
      const truth = game.truthOf(withValue(best.genome, trait, was), { ...band, ...goal });
      return ['`needed` is true', !isWithin(truth, band)];
    }),
  ]);
}

/** An allocation's other keys move too, in a way that the effect does not give, so those are left out. */
export function effectLaws(game, genome, effects) {
  return effects.flatMap(({ trait, to, change, clear, ...subject }) => {
    if (/\.[a-e]$/.test(trait)) return [];
    const truth = game.truthOf(withValue(genome, trait, to), subject) - game.truthOf(genome, subject);
    // An interval around no effect at all holds nearly always, and would flatter the rest.
    const covered = truth === 0 ? [] : [[COVERED, isWithin(truth, change)]];
    return [...covered, ...(clear ? [['`clear` is true', truth * change.mean > 0]] : [])];
  });
}

/** One unit dominates another if it beats it, and does no worse against any third. */
export function dominanceLaws({ units, truthOf }, { genome, metagame }) {
  const won = (unit, against) => truthOf(genome, { unit, against });
  const dominates = (a, b) =>
    won(a, b) > 0.5 && units.every(({ name }) => name === a || name === b || won(a, name) >= won(b, name));
  return Object.entries(metagame.dominatedBy).flatMap(([b, by]) =>
    by.map((a) => ['`dominatedBy` is true', dominates(a, b)]),
  );
}

export const SLIDER_COVERED = "a slider's interval holds the truth";

/** One to three sliders move, within their safe ranges or anywhere. Only intervals that are shown count. */
export function sliderLaws({ truthOf }, report) {
  const [panel, rng] = [JSON.parse(JSON.stringify(panelOf(report))), createRng('sliders')];
  return Array.from({ length: 12 }, (_, i) => {
    const values = panel.sliders.map(({ value }) => value);
    const movable = [...values.keys()].filter((at) => !panel.sliders[at].parts);
    for (const at of rng.shuffle(movable).slice(0, 1 + (i % 3))) {
      const { min, max, step, safe = [min, max] } = panel.sliders[at];
      const value = uniform(rng, ...(i % 2 ? safe : [min, max]));
      values[at] = step ? min + step * Math.round((value - min) / step) : value;
    }
    const guesses = untriedAt(panel, values) ? [] : guessesAt(panel, values);
    return guesses.flatMap((guess, at) => {
      const truth = truthOf(genomeAt(panel, values), report.readings[panel.gauges[at].reading]);
      return Number.isFinite(guess.high - guess.low) ? [[SLIDER_COVERED, isWithin(truth, guess)]] : [];
    });
  }).flat();
}
