// One round of a search with the model. It fits the model to every trial so far, takes the genomes that it rates best
// as champions, and picks those that are likeliest to do better. Until it has seen both sides of every band, it also
// picks genomes that it knows least about. `evolve` and `patch` differ in their `Strategy`.
//
// Source: Bayesian optimization (Jones 2001; Letham and others 2022). The constants move the benchmark suite `gym`.

import { sameJson } from '../../input/json.ts';
import type { Interval } from '../../numeric/intervals.ts';
import { clamp, sum } from '../../numeric/math.ts';
import { highest } from '../../numeric/ranking.ts';
import type { Rng } from '../../numeric/rng.ts';
import type { Aim } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { valueOf } from '../../trials/tally.ts';
import { gapTo, type Scatter } from '../score.ts';
import { expectedMiss, latentBandsOf, objectiveOf, type Criterion, type LatentBand } from './criteria.ts';
import { FIRST_STEPS, POINTS, roomFor, type Fit, type GameModel, type Predicted } from './game-model.ts';
import { optimizerOf, type Moves, type Optimizer } from './optimizer.ts';

/** The model as it stands in one round. */
export interface View<G> {
  fit: Fit<G>;
  bands: LatentBand[];
  optimizer: Optimizer<G>;
  rng: Rng;
}

/** How bold a pick is to be, in standard errors, and how unlike the others of its round. */
export interface Boldness {
  errors: number;
  variety: number;
  /** Of the search, from 0 to 1. */
  progress: number;
}

export interface Champion<G> {
  champion: Predicted<G>;
  /** The genome to play next for its place. */
  pick(boldness: Boldness): Predicted<G>;
}

export interface Strategy<G> {
  /** Where in a band to aim. By default, anywhere. */
  innerOf?(aim: Aim, scatter: () => Scatter): Interval;
  /** A random genome that may be tried. */
  sample(rng: Rng, known: readonly G[]): G;
  moves: Moves<G>;
  /** The best first. */
  championsOf(view: View<G>): Champion<G>[];
}

export interface Round<G> extends View<G> {
  champions: Champion<G>[];
  /** So many genomes to play next, each for so many trials in every case. `progress` runs from 0 to 1. The `hunch`
   *  is the one that did best in the last round, which a search that is lost plays again whatever the model thinks. */
  picks(count: number, trials: number, progress: number, hunch?: G): { genomes: G[]; trials: number };
}

/** Genomes in a first round, and in each later one. */
export const PICKS = { first: 32, later: 8 };
/** So that a slow game can keep several workers busy. */
export const FEWEST_TRIALS = 8;
const ROUNDS = 25;
/** The last round's genomes get so many times the trials of the first's. */
const GROWTH = 4;
/** By which the picks of a round should beat the champion, in its standard errors. */
const MARGINS = [1, 0.3, 2, 1, 4, 0.3, 2, 8];
/** Genomes that the optimizer starts from: the best played ones, as many other played ones, and random ones. */
const STARTS = { played: 24, random: 64 };
/** The share of a round that may look far afield, and the progress at which that ends: with bands, and without. */
const SCOUTING = { share: 0.5, until: 0.6, untilWithoutBands: 0.2, trials: 4, parts: 12 };
/**
 * What it costs a pick to repeat the others of its round: so much at first, less for picks of fewer `trials`, and
 * nothing from the progress `until` on.
 */
const VARIETY = { first: 12, trials: 24, until: 0.7 };
/** A genome lies past an edge if it does so by this many standard errors: nine times in ten. */
const LIKELY = 1.28;

/** As many as fill the model's room. */
export const roundsFor = ({ aims }: { aims: readonly Aim[] }): number =>
  Math.round((ROUNDS * roomFor(aims)) / POINTS.most);

/** The trials of a round, of those that are `left` for it and the later ones. */
export function trialsOfRound(round: number, rounds: number, left: number): number {
  const weightOf = (at: number): number => 1 + ((GROWTH - 1) * at) / Math.max(1, rounds);
  return (
    (left * weightOf(round)) / sum(Array.from({ length: Math.max(1, rounds - round) }, (_, i) => weightOf(round + i)))
  );
}

/** The trials of a genome in each case that give a reading. */
export const fewestTrials = <G>({ aims, cases, deterministic }: ResolvedProblem<G>): number =>
  deterministic
    ? 1
    : Math.max(
        ...aims.map((aim) => (aim.of !== 'sd' ? 1 : Math.ceil(3 / (aim.case === undefined ? cases.length : 1)))),
      );

const LEAST_KNOWN: Criterion = { costOf: ({ posteriors }) => -sum(posteriors.map((one) => one.left())), wanted: [] };

/** Whether the played genomes show, for every band, that it is neither too high nor too low for all of them. */
function isBracketed<G>(bands: readonly LatentBand[], played: readonly Predicted<G>[]): boolean {
  const reaches = ({ at, edges }: LatentBand, side: number): boolean =>
    played.some(
      ({ posteriors: { [at]: own } }) =>
        side * (own.latent - edges[side > 0 ? 0 : 1]) >= LIKELY * Math.sqrt(own.variance),
    );
  return bands.length > 0 && bands.every((band) => reaches(band, 1) && reaches(band, -1));
}

/** What a game ships is often nearly right, so it is played for as long as it may meet the bands, and is less known. */
const mayBeBetter = <G>(bands: readonly LatentBand[], { posteriors }: Predicted<G>, champion: Predicted<G>): boolean =>
  bands.every(
    ({ at, inner }) => gapTo(posteriors[at].latent, ...inner) < LIKELY * Math.sqrt(posteriors[at].variance),
  ) && bands.some(({ at }) => posteriors[at].variance > champion.posteriors[at].variance / 2);

/**
 * Gives a function that takes the `latest` genomes, whose trials the model has been given, and makes the next round.
 */
export function roundsOf<G>(
  resolved: ResolvedProblem<G>,
  model: GameModel<G>,
  strategy: Strategy<G>,
): (latest: readonly G[], rng: Rng) => Round<G> {
  const { aims, cases, spec, roster, players } = resolved;
  let [leaders, champions]: G[][] = [[], []];

  return (latest, rng) => {
    const isFirst = champions.length === 0;
    model.limit(new Set([...leaders, ...(isFirst ? [] : latest)]));
    const fit = model.fit(isFirst ? FIRST_STEPS : 1, champions[0] ?? spec.baseline);
    const bands = latentBandsOf(fit.responses, strategy.innerOf);
    const optimizer = optimizerOf(
      fit,
      strategy.moves,
      rng,
      players && ((genome) => players.outside(genome).length === 0),
    );
    const points = model.points.filter(({ mayBeTried }) => mayBeTried);
    const others = isFirst
      ? points
      : [...highest(points, 4, ({ tally }) => tally.trials), ...rng.shuffle(points).slice(0, STARTS.played)];
    const known = [...leaders, ...latest, ...others.map(({ genome }) => genome)];
    const played = [...new Set(known.map(optimizer.rate))];
    champions.forEach(optimizer.rate);
    for (let i = 0; i < STARTS.random; i++) optimizer.rate(strategy.sample(rng, known));

    const isPlateau =
      !roster && aims.every((aim) => new Set(points.map(({ tally }) => valueOf(tally, aim))).size === 1);
    const shipped = spec.baseline === undefined ? undefined : optimizer.rate(spec.baseline);
    const isShippedNew = points.some(
      ({ genome, tally }) =>
        tally.trials < FEWEST_TRIALS * cases.length && !resolved.deterministic && sameJson(genome, spec.baseline),
    );
    const chosen = strategy.championsOf({ fit, bands, optimizer, rng });
    champions = chosen.map(({ champion }) => champion.genome);
    const byObjective = highest(played, Infinity, ({ posteriors }) => objectiveOf(fit.responses, posteriors).latent);
    leaders = highest(byObjective, STARTS.played, ({ posteriors }) => -Math.floor(expectedMiss(bands, posteriors))).map(
      ({ genome }) => genome,
    );

    function picks(count: number, trials: number, progress: number, hunch?: G): ReturnType<Round<G>['picks']> {
      const distinct = Math.min(count, Math.max(PICKS.later, chosen.length));
      // A roster's model knows the slopes everywhere.
      const isClimbing = !roster && !isBracketed(bands, played);
      const isScouting = isClimbing && progress < SCOUTING[bands.length > 0 ? 'until' : 'untilWithoutBands'];
      // The top of a hill is found from its slopes, so there the picks stay apart to the end.
      const ripeness =
        Math.min(1, (trials * cases.length) / VARIETY.trials) * clamp(1 - progress / VARIETY.until, 0, 1);
      const variety =
        VARIETY.first *
        (isClimbing
          ? Math.max(ripeness, bands.length > 0 ? Math.min(1, (trials * cases.length) / VARIETY.trials) : 1)
          : ripeness);
      const given = [
        ...(shipped && (isShippedNew || mayBeBetter(bands, shipped, chosen[0].champion)) ? [shipped] : []),
        ...(isScouting && hunch !== undefined && trials * cases.length >= 2 * SCOUTING.trials
          ? [optimizer.rate(hunch)]
          : []),
      ];
      const order = rng.shuffle(chosen);
      const isScout = (i: number): boolean =>
        isScouting && i % distinct >= (isPlateau ? 1 : distinct * (1 - SCOUTING.share));
      const picked = Array.from({ length: distinct }, (_, i) => {
        const errors = MARGINS[(Math.floor(i / chosen.length) + (i % chosen.length)) % MARGINS.length];
        const one =
          i > 0 && given[i - 1]
            ? given[i - 1]
            : isScout(i)
              ? optimizer.best(LEAST_KNOWN, 0)!
              : order[i % chosen.length].pick({ errors, variety, progress });
        fit.plan(one, (count / distinct) * trials);
        return one.genome;
      });
      // A few trials show whether a genome is worth more, so a scout shares its own with random genomes.
      const parts =
        isScouting && count === distinct ? clamp(Math.floor(trials / SCOUTING.trials), 1, SCOUTING.parts) : 1;
      const genomes = Array.from({ length: count * parts }, (_, i) =>
        i >= distinct && isScout(i) ? strategy.sample(rng, known) : picked[i % distinct],
      );
      return { genomes, trials: Math.floor(trials / parts) };
    }
    return { fit, bands, optimizer, rng, champions: chosen, picks };
  };
}
