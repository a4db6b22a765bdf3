// The first stage of a hunt. It gives very many cases a trial or two, and plays on only those that keep doing better than
// a bar, which finds a rare exploit with no slope to lead there. A few of its cases follow the slopes instead.
//
// Source: Wald's sequential test, on cases that are not repeated (Lai and others 2011; Malloy and others 2012).
import { identityOf } from '../../genome/identity.ts';
import type { Kind } from '../../genome/kind.ts';
import { mutateTraits } from '../../genome/mutation-sites.ts';
import { textKey } from '../../numeric/keys.ts';
import { highest, inTurns } from '../../numeric/ranking.ts';
import type { Rng } from '../../numeric/rng.ts';
import { NO_TRIALS, type Tally } from '../../trials/tally.ts';
import { featuresOfCase, learn, predict, type CaseModel } from './case-model.ts';
import { likelyPast, standingOf, surelyPast } from './suspects.ts';
import type { Edge, Scatter, Suspect } from './suspects.ts';

export interface Finding {
  suspects: Suspect[];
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
export interface Hunting {
  kind: Kind<unknown>;
  edges: readonly Edge[];
  finding: Finding;
  rng: Rng;
}

/** So many trials for a suspect. */
export type Play = [suspect: Suspect, trials: number];

/** The test is at its best for a case this far past the edge, in one trial's luck: 20 points of a win ratio. */
const EXPLOIT = 0.4;
/** How far a case's sum may fall behind the bar, in the same. */
const PATIENCE = 0.3;
const LONGEST_TEST = 200;
/** The bar rises once so many cases are surely above it. */
const LEADERS = 8;
/** Suspects that are held for each edge after their test, by each of two rankings. */
const HELD = 32;
const GUIDED_SHARE = { noisy: 0.15, exact: 0.5 };
/** More of one case's trials would say little of its parts. */
const MOST_TAUGHT = 40;
/** A spread or a percentile says little with fewer values. */
const FEWEST_VALUES = 16;
const DRAWS = 100;

export function suspectOf({ kind }: Pick<Hunting, 'kind'>, input: unknown, isGuided: boolean): Suspect {
  return { input, identity: identityOf(kind, input), tally: NO_TRIALS, isGuided };
}

export const expectedOf = ({ kind, finding }: Hunting, edge: Edge, input: unknown): number =>
  edge.crowd + edge.side * predict(finding.models[edge.goal], featuresOfCase(kind, input));

export const likelyOf = (hunting: Hunting, edge: Edge, { input, tally }: Suspect): number =>
  likelyPast(edge, tally, expectedOf(hunting, edge, input));

/** Those that are likely the worst, in turns with those that are most surely bad, whatever the model thinks of them. */
export const worstOf = (hunting: Hunting, edge: Edge, suspects: readonly Suspect[], wanted: number): Suspect[] =>
  inTurns([
    highest(suspects, wanted, (suspect) => likelyOf(hunting, edge, suspect)),
    highest(suspects, wanted, ({ tally }) => surelyPast(edge, tally)),
  ]);

/** Takes each of so many mutations that the model expects to be worse. */
export function climbed(hunting: Hunting, edge: Edge, from: unknown, steps: number): unknown {
  let [input, level] = [from, expectedOf(hunting, edge, from)];
  for (let step = 0; step < steps; step++) {
    const mutant = mutateTraits(hunting.kind, input, hunting.rng, 0);
    const own = expectedOf(hunting, edge, mutant);
    if (own > level) [input, level] = [mutant, own];
  }
  return input;
}

function barOf(edge: Edge, suspects: readonly Suspect[]): number {
  const reach = EXPLOIT * Math.sqrt(edge.luck);
  const sure = suspects.map(({ tally }) => surelyPast(edge, tally)).sort((a, b) => b - a || 0);
  return Math.max((edge.crowd + reach) / 2, edge.crowd + reach / 2, sure[LEADERS - 1] ?? -Infinity);
}

function isInDoubt(edge: Edge, bar: number, tally: Tally): boolean {
  const { past, n } = standingOf(edge, tally);
  if (edge.luck === 0) return false;
  if (n === 0) return tally.trials < Math.min(LONGEST_TEST, 3 / edge.given);
  return n < LONGEST_TEST && n * (past - bar) > -PATIENCE * edge.luck && surelyPast(edge, tally) < bar;
}

/** Drops the suspects whose test is over, but for the worst. Gives those that are still in doubt. */
function sift(hunting: Hunting): Suspect[] {
  const { finding, edges } = hunting;
  const bars = edges.map((edge) => barOf(edge, finding.suspects));
  const open = finding.suspects.filter(({ tally }) => edges.some((edge, i) => isInDoubt(edge, bars[i], tally)));
  if (finding.suspects.length > open.length + 4 * HELD * edges.length) {
    const held = edges.flatMap((edge) => worstOf(hunting, edge, finding.suspects, HELD));
    finding.suspects = [...new Set([...held, ...open])];
  }
  return open;
}

/** A case that was not played yet. With noise, once there is none, every case may have another test. */
function newcomer(hunting: Hunting, leaders: readonly Suspect[][], isGuided: boolean): Suspect | undefined {
  const { kind, edges, finding, rng } = hunting;
  function guided(): unknown {
    const at = rng.int(0, edges.length - 1);
    if (leaders[at].length === 0 || rng.chance(0.5))
      return climbed(hunting, edges[at], kind.sample(rng), rng.int(3, 24));
    return climbed(hunting, edges[at], mutateTraits(kind, rng.pick(leaders[at]).input, rng), rng.int(0, 2));
  }
  for (let draw = 1; ; draw++) {
    const isLed = isGuided && draw <= 3;
    const suspect = suspectOf(hunting, isLed ? guided() : kind.sample(rng), isGuided);
    const key = textKey(suspect.identity);
    if (draw === DRAWS && edges[0].luck === 0) return undefined;
    if (draw === DRAWS) Object.assign(finding, { seen: new Set(), passes: finding.passes + 1 });
    if (finding.seen.has(key)) continue;
    finding.seen.add(key);
    return suspect;
  }
}

/** A round of about `size` trials: more for those in doubt, and unless it `isClosing`, first trials for new cases. */
export function findingPlays(hunting: Hunting, size: number, isClosing: boolean): Play[] {
  const { edges, finding } = hunting;
  const isExact = edges[0].luck === 0;
  const first = isExact || edges.every(({ aim }) => aim.of === 'mean') ? 1 : FEWEST_VALUES;
  const plays = new Map(sift(hunting).map((suspect) => [suspect, Math.ceil((suspect.tally.trials || first) / 3)]));
  if (isClosing) return [...plays];

  const left = size - [...plays.values()].reduce((all, trials) => all + trials, 0);
  const wanted = Math.ceil(Math.max(left, size / 8) / first);
  const share = GUIDED_SHARE[isExact ? 'exact' : 'noisy'];
  const guided = finding.guided < share * finding.trials ? Math.ceil(share * wanted) : 0;
  const leaders = edges.map((edge) => highest(finding.suspects, LEADERS, ({ tally }) => surelyPast(edge, tally)));
  const held = new Map(finding.suspects.map((suspect) => [suspect.identity, suspect]));
  for (let i = 0, failed = 0; i < wanted && failed < 10; i++) {
    const fresh = newcomer(hunting, leaders, i < guided);
    if (!fresh) {
      failed++;
      continue;
    }
    if (!held.has(fresh.identity)) finding.suspects.push(held.set(fresh.identity, fresh).get(fresh.identity)!);
    const suspect = held.get(fresh.identity)!;
    plays.set(suspect, (plays.get(suspect) ?? 0) + first);
  }
  return [...plays];
}

/** Teaches the models with a suspect's newest trials, before they join its tally. */
export function learnFrom({ kind, edges, finding }: Hunting, suspect: Suspect, more: Tally): void {
  finding.trials += more.trials;
  if (suspect.isGuided) finding.guided += more.trials;
  if (suspect.tally.trials >= MOST_TAUGHT) return;
  const features = featuresOfCase(kind, suspect.input);
  edges.forEach((edge, i) => {
    const { past, n } = standingOf(edge, more);
    if (n === 0 || edges[i - 1]?.goal === edge.goal) return;
    // The parts never explain all of a case.
    const noise = edge.luck / n / (3 * edge.spread) + 0.1;
    learn(finding.models[edge.goal], features, edge.side * (past - edge.crowd), noise);
  });
}
