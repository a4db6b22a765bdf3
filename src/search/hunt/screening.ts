// The first stage of a hunt. It gives very many cases a trial or two, and plays on only those that keep doing better
// than a bar, which finds a rare exploit with no slope to lead there. A few of its cases follow the slopes instead.
//
// Source: Wald's sequential test, on cases that are not repeated (Lai and others 2011; Malloy and others 2012).
import { extremeOf } from '../../genome/extremes.ts';
import { identityOf } from '../../genome/identity.ts';
import type { Kind } from '../../genome/kind.ts';
import { mutateTraits } from '../../genome/mutation-sites.ts';
import { textKey } from '../../numeric/keys.ts';
import { clamp } from '../../numeric/math.ts';
import { highest, inTurns } from '../../numeric/ranking.ts';
import type { Rng } from '../../numeric/rng.ts';
import type { Aim } from '../../problem/aims.ts';
import { NO_TRIALS, type Tally } from '../../trials/tally.ts';
import { excessOf, likelyPast, surelyPast, type CandidateCase, type Edge, type Scatter } from './candidate-cases.ts';
import { emptyModel, featuresOfCase, learn, predict, type CaseModel } from './case-model.ts';

export interface Screening {
  candidates: CandidateCase[];
  /** Keys of the cases that have been played since it last ran out of new ones. */
  seen: Set<number>;
  /** How often that has been. */
  passes: number;
  /** By hunted aim. */
  models: CaseModel[];
  scatters: Scatter[];
  /** Trials of cases that were not drawn at random, and of all. */
  guided: number;
  trials: number;
}

/** What every step of a hunt works with. */
export interface HuntContext {
  kind: Kind<unknown>;
  edges: readonly Edge[];
  screening: Screening;
  rng: Rng;
}

/** So many trials for a candidate case. */
export type Play = [candidate: CandidateCase, trials: number];

/**
 * The test is at its best for a case this far past the edge, in standard deviations of one trial: 20 points of a win
 * ratio.
 */
const EXPLOIT = 0.4;
/** How far a case's sum may fall behind the bar, in the same. */
const PATIENCE = 0.3;
const LONGEST_TEST = 200;
/** The bar rises once so many cases are surely above it. */
const LEADERS = 8;
/** Candidate cases that are held for each edge after their test, by each of two rankings. */
const HELD = 32;
const GUIDED_SHARE = { noisy: 0.15, exact: 0.5 };
/** More of one case's trials would say little of its parts. */
const MOST_TAUGHT = 40;
/** A spread or a percentile says little with fewer values. */
const FEWEST_VALUES = 16;
const DRAWS = 100;

export function openScreening({ aims }: { aims: readonly Aim[] }): Screening {
  const hunted = aims.filter(({ isHunted }) => isHunted);
  return {
    candidates: [],
    seen: new Set(),
    passes: 0,
    models: hunted.map(emptyModel),
    scatters: hunted.map(() => ({ squares: 0, freedom: 0 })),
    guided: 0,
    trials: 0,
  };
}

export function candidateCaseOf({ kind }: Pick<HuntContext, 'kind'>, input: unknown, isGuided: boolean): CandidateCase {
  return { input, identity: identityOf(kind, input), tally: NO_TRIALS, isGuided };
}

export const expectedOf = ({ kind, screening }: HuntContext, edge: Edge, input: unknown): number =>
  edge.random + edge.side * predict(screening.models[edge.goal], featuresOfCase(kind, input));

export const likelyOf = (context: HuntContext, edge: Edge, { input, tally }: CandidateCase): number =>
  likelyPast(edge, tally, expectedOf(context, edge, input));

/** Those that are likely the worst, in turns with those that are most surely bad, whatever the model thinks of them. */
export const worstOf = (
  context: HuntContext,
  edge: Edge,
  candidates: readonly CandidateCase[],
  wanted: number,
): CandidateCase[] =>
  inTurns([
    highest(candidates, wanted, (candidate) => likelyOf(context, edge, candidate)),
    highest(candidates, wanted, ({ tally }) => surelyPast(edge, tally)),
  ]);

/** Takes each of so many mutations that the model expects to be worse. */
export function climbed(context: HuntContext, edge: Edge, from: unknown, steps: number): unknown {
  let [input, level] = [from, expectedOf(context, edge, from)];
  for (let step = 0; step < steps; step++) {
    const mutant = mutateTraits(context.kind, input, context.rng, 0);
    const own = expectedOf(context, edge, mutant);
    if (own > level) [input, level] = [mutant, own];
  }
  return input;
}

function barOf(edge: Edge, candidates: readonly CandidateCase[]): number {
  const reach = EXPLOIT * Math.sqrt(edge.noiseVariance);
  const sure = candidates.map(({ tally }) => surelyPast(edge, tally)).sort((a, b) => b - a || 0);
  return Math.max((edge.random + reach) / 2, edge.random + reach / 2, sure[LEADERS - 1] ?? -Infinity);
}

function isUndecided(edge: Edge, bar: number, tally: Tally): boolean {
  const { past, n } = excessOf(edge, tally);
  if (edge.noiseVariance === 0) return false;
  if (n === 0) return tally.trials < Math.min(LONGEST_TEST, 3 / edge.given);
  return n < LONGEST_TEST && n * (past - bar) > -PATIENCE * edge.noiseVariance && surelyPast(edge, tally) < bar;
}

/** Drops the candidate cases whose test is over, but for the worst. Gives those that are still undecided. */
function dropDecided(context: HuntContext): CandidateCase[] {
  const { screening, edges } = context;
  const bars = edges.map((edge) => barOf(edge, screening.candidates));
  const open = screening.candidates.filter(({ tally }) => edges.some((edge, i) => isUndecided(edge, bars[i], tally)));
  if (screening.candidates.length > open.length + 4 * HELD * edges.length) {
    const held = edges.flatMap((edge) => worstOf(context, edge, screening.candidates, HELD));
    screening.candidates = [...new Set([...held, ...open])];
  }
  return open;
}

/** A case that was not played yet. With noise, once there is none, every case may have another test. */
function newCase(
  context: HuntContext,
  leaders: readonly CandidateCase[][],
  isGuided: boolean,
): CandidateCase | undefined {
  const { kind, edges, screening, rng } = context;
  function guided(): unknown {
    const at = rng.int(0, edges.length - 1);
    if (leaders[at].length === 0 || rng.chance(0.5))
      return climbed(context, edges[at], kind.sample(rng), rng.int(3, 24));
    return climbed(context, edges[at], mutateTraits(kind, rng.pick(leaders[at]).input, rng), rng.int(0, 2));
  }
  for (let draw = 1; ; draw++) {
    const isLed = isGuided && draw <= 3;
    const candidate = candidateCaseOf(context, isLed ? guided() : kind.sample(rng), isGuided);
    const key = textKey(candidate.identity);
    if (draw === DRAWS && edges[0].noiseVariance === 0) return undefined;
    if (draw === DRAWS) Object.assign(screening, { seen: new Set(), passes: screening.passes + 1 });
    if (screening.seen.has(key)) continue;
    screening.seen.add(key);
    return candidate;
  }
}

/** A round of about `size` trials: more for those undecided, and unless it `isClosing`, first trials for new cases. */
export function screeningPlays(context: HuntContext, size: number, isClosing: boolean): Play[] {
  const { edges, screening } = context;
  const isExact = edges[0].noiseVariance === 0;
  const first = isExact || edges.every(({ aim }) => aim.of === 'mean') ? 1 : FEWEST_VALUES;
  const plays = new Map(
    dropDecided(context).map((candidate) => [candidate, Math.ceil((candidate.tally.trials || first) / 3)]),
  );
  if (isClosing) return [...plays];

  const left = size - [...plays.values()].reduce((all, trials) => all + trials, 0);
  const wanted = Math.ceil(Math.max(left, size / 8) / first);
  const share = GUIDED_SHARE[isExact ? 'exact' : 'noisy'];
  const guided = screening.guided < share * screening.trials ? Math.ceil(share * wanted) : 0;
  const leaders = edges.map((edge) => highest(screening.candidates, LEADERS, ({ tally }) => surelyPast(edge, tally)));
  const held = new Map(screening.candidates.map((candidate) => [candidate.identity, candidate]));
  for (let i = 0, failed = 0; i < wanted && failed < 10; i++) {
    const fresh = newCase(context, leaders, i < guided);
    if (!fresh) {
      failed++;
      continue;
    }
    if (!held.has(fresh.identity)) screening.candidates.push(held.set(fresh.identity, fresh).get(fresh.identity)!);
    const candidate = held.get(fresh.identity)!;
    plays.set(candidate, (plays.get(candidate) ?? 0) + first);
  }
  return [...plays];
}

/** Teaches the models with a candidate case's newest trials, before they join its tally. */
export function learnFrom({ kind, edges, screening }: HuntContext, candidate: CandidateCase, more: Tally): void {
  screening.trials += more.trials;
  if (candidate.isGuided) screening.guided += more.trials;
  if (candidate.tally.trials >= MOST_TAUGHT) return;
  const features = featuresOfCase(kind, candidate.input);
  edges.forEach((edge, i) => {
    const { past, n } = excessOf(edge, more);
    if (n === 0 || edges[i - 1]?.goal === edge.goal) return;
    // The parts never explain all of a case.
    const noise = edge.noiseVariance / n / (3 * edge.caseVariance) + 0.1;
    learn(screening.models[edge.goal], features, edge.side * (past - edge.random), noise);
  });
}

/** The known cases take up to this share of the screening, and so do the extremes. Each gets so many trials. */
const FIRST = { share: 0.2, fewest: 8, most: 40 };
/** The extreme cases are those that come more than once in so many draws. */
const DRAWS_OF_EXTREMES = 2000;

/** The screening's first round: the cases that earlier hunts found, and the extremes, which players try first. */
export function firstPlays(context: HuntContext, known: readonly unknown[], trials: number): Play[] {
  const { kind, edges, screening, rng } = context;
  function playsOf(inputs: readonly unknown[], fewestTimes: number): Play[] {
    const drawn = new Map<string, { candidate: CandidateCase; times: number }>();
    for (const candidate of inputs.map((input) => candidateCaseOf(context, input, true))) {
      if (screening.seen.has(textKey(candidate.identity))) continue;
      drawn.set(candidate.identity, { candidate, times: 1 + (drawn.get(candidate.identity)?.times ?? 0) });
    }
    const [wanted, all] = [[...drawn.values()].filter(({ times }) => times >= fewestTimes), FIRST.share * trials];
    const each = edges[0].noiseVariance === 0 ? 1 : clamp(Math.floor(all / wanted.length), FIRST.fewest, FIRST.most);
    const most = inputs === known ? known.length : Math.floor(all / each);
    return highest(wanted, most, ({ times }) => times).map(({ candidate }) => {
      screening.candidates.push(candidate);
      screening.seen.add(textKey(candidate.identity));
      return [candidate, each];
    });
  }
  const extremes = Array.from({ length: DRAWS_OF_EXTREMES }, () => extremeOf(kind, rng));
  return [...playsOf(known, 1), ...playsOf(extremes, 2)];
}
