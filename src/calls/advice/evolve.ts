// Why a search's winner is not 'met', or what to beware of, and what to do next.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { subjectOf } from '../../estimates/subject.ts';
import { tailWarnings } from '../../estimates/warnings.ts';
import { eachTrait } from '../../genome/kind.ts';
import { rangeOf } from '../../genome/space.ts';
import { sameJson } from '../../input/json.ts';
import { count, listed, quote } from '../../input/messages.ts';
import { isBand, type Aim } from '../../problem/aims.ts';
import type { RunState } from '../../search/evolve/state.ts';
import { gapTo, hasObjectives, membersOf, valueFor } from '../../search/score.ts';
import type { Setup } from '../../search/setup.ts';
import { momentsOf, noiseOf, statisticOf, valueOf } from '../../trials/tally.ts';
import { goalTitle } from '../report.ts';
import { ALREADY_MET, roundedUp, tailAdvice, type Advice } from './advice.ts';
import { confirmingAdvice } from './confirming.ts';

/** A continuous trait this near an end of its range, as a share of it, is at that bound. */
const AT_BOUND = 0.005;

/** A band that the winner lies outside of. `side` is 1 where it is too high. */
interface Miss {
  aim: Aim;
  side: number;
}

const nameOf = <G>(setup: Setup<G>, aim: Aim): string =>
  `"${goalTitle({ metric: aim.metric, of: aim.of, ...subjectOf(setup, aim) })}"`;

/** Those that the confirmation shows to be missed, or that both it and the search see outside. */
function missesOf<G>({ aims, deterministic }: Setup<G>, { engine }: RunState<G>, winner: AnyCandidate<G>): Miss[] {
  const searched = engine.members.find(({ genome }) => sameJson(genome, winner.genome));
  const bands = [...aims.entries()].filter(([, aim]) => isBand(aim));
  return bands.flatMap(([a, aim], row) => {
    const { value, verdict } = winner.goals[row];
    const sideOf = (one: number): number => (one > aim.high ? 1 : one < aim.low ? -1 : 0);
    const seen = searched ? valueFor(searched, aim, a) : value;
    const isSure = deterministic || (verdict === 'missed' && winner.verdict === 'missed');
    return sideOf(value) !== 0 && (isSure || sideOf(seen) === sideOf(value)) ? { aim, side: sideOf(value) } : [];
  });
}

export function boundAdvice<G>({ kind }: Pick<Setup<G>, 'kind'>, genome: G, isMissed: boolean): Advice[] {
  const ends = new Map<string, string>();
  eachTrait(kind, genome, ({ space, coordinates }, value, path) => {
    const range = rangeOf(space);
    // A trait with two values is always at an end.
    if (!range || range.max - range.min < 1.5 * range.step) return;
    const [{ at }] = coordinates!.read(value);
    const name = path || 'genome';
    if (at <= AT_BOUND) ends.set(name, `${name} is at its lower bound of ${quote(range.min)}`);
    if (at >= 1 - AT_BOUND) ends.set(name, `${name} is at its upper bound of ${quote(range.max)}`);
  });
  if (ends.size === 0) return [];
  const ranges = ends.size > 1 ? 'those ranges' : 'its range';
  const gain = isMissed ? 'the goal may lie beyond' : 'something better may lie beyond';
  const text = `${listed([...ends.values()])}. If the game allows it, widen ${ranges}: ${gain}.`;
  return [{ kind: 'bound', text, traits: [...ends.keys()] }];
}

/** Whether some genome surely lay in the band, or past it on the other side. */
function wasReached<G>({ deterministic }: Setup<G>, { tried }: RunState<G>, { aim, side }: Miss): boolean {
  return tried.some(({ tally }) => {
    const moments = momentsOf(tally, aim);
    if (!moments || (!deterministic && moments.n < 3)) return false;
    const margin = deterministic ? 0 : (2.5 * noiseOf(moments, aim.of)) / Math.sqrt(moments.n);
    return side * (statisticOf(moments, aim.of) - (side > 0 ? aim.high : aim.low)) + margin <= 0;
  });
}

/** A band that can be reached alone was given up for the others that the winner misses, or only just meets. */
function conflictAdvice<G>(setup: Setup<G>, state: RunState<G>, misses: readonly Miss[]): Advice[] {
  // In a roster, one unit that is too strong always leaves others too weak.
  const sides = new Set(misses.map(({ aim, side }) => `${aim.column} ${side}`));
  const opposed = ({ aim, side }: Miss): boolean => !setup.roster && sides.has(`${aim.column} ${-side}`);
  const given = misses.find((miss) => opposed(miss) || wasReached(setup, state, miss));
  if (!given) return [];
  const isTight = (aim: Aim): boolean => {
    const value = valueOf(state.final!.tallies[0], aim);
    const room = Number.isFinite(aim.high - aim.low) ? (aim.high - aim.low) / 4 : Math.abs(value) / 10;
    return gapTo(value, aim.low + room, aim.high - room) > 0;
  };
  const others = setup.aims.filter((aim) => aim !== given.aim && isBand(aim));
  const missed = misses.flatMap((miss) => (miss === given ? [] : miss.aim));
  const rivals = missed.length > 0 ? missed : others.filter(isTight);
  if (rivals.length === 0) return [];
  const names = listed([given.aim, ...rivals].map((aim) => nameOf(setup, aim)));
  const text =
    `The goals for ${names} seem to pull against each other: nothing was found that meets them together. ` +
    'Widen the band that matters least, or add a trait that moves one without the others.';
  return [{ kind: 'conflict', text }];
}

/** Without noise, whether the last third of the search brought a real share of all its gain. */
function wasImproving<G>({ deterministic }: Setup<G>, { engine: { history, stopped } }: RunState<G>): boolean {
  if (!deterministic || history.length < 5 || stopped === 'patience' || stopped === 'goal') return false;
  const bestBy = (share: number): number =>
    history.slice(0, Math.ceil(share * history.length)).reduce((best, line) => Math.max(best, line.best), -Infinity);
  return bestBy(1) - bestBy(2 / 3) > 0.01 * (bestBy(1) - history[0].best);
}

function baselineAdvice<G>(
  setup: Setup<G>,
  { final }: RunState<G>,
  winner: AnyCandidate<G>,
  baseline: AnyCandidate<G>,
): Advice[] {
  const [ours, shipped] = membersOf(
    setup,
    [winner.genome, baseline.genome],
    [final!.tallies[0], final!.tallies.at(-1)!],
  );
  const say = (text: string): Advice[] => [{ kind: 'baseline', text }];
  if (sameJson(winner.genome, baseline.genome))
    return say('Nothing was found that beats the baseline, so it is the winner.');
  if (!hasObjectives(setup.aims) && baseline.verdict === 'met') return [ALREADY_MET];
  if (shipped.score < ours.score || (winner.verdict === 'met' && baseline.verdict !== 'met')) return [];
  return say('On fresh trials the winner did no better than the baseline. Keep the baseline, or search for longer.');
}

export function adviceOf<G>(
  setup: Setup<G>,
  state: RunState<G>,
  winner: AnyCandidate<G>,
  baseline: AnyCandidate<G> | undefined,
): Advice[] {
  const { ledger } = state.engine;
  const tallies = state.final!.tallies.slice(0, state.final!.finalists);
  const tails = tailAdvice(tailWarnings(setup, ledger.metrics, tallies));
  // A front's points are meant to reach the bounds, and none of them is the one winner.
  const isFront = setup.algorithm.finalists === 'front';
  if (setup.mode === 'duel' || (isFront && !setup.aims.some(isBand))) return tails;

  const misses = missesOf(setup, state, winner);
  const isMissed = misses.length > 0;
  const causes = [
    ...(isMissed || (hasObjectives(setup.aims) && !isFront) ? boundAdvice(setup, winner.genome, isMissed) : []),
    ...conflictAdvice(setup, state, misses),
  ];
  const isImproving = wasImproving(setup, state);
  const more = `a budget of about ${count(roundedUp(3 * ledger.spent))} trials`;
  const building = setup.mode === 'problem' ? ', with this result as `after` to go on from here' : '';
  if (isImproving) {
    causes.push({ kind: 'budget', text: `The search was still improving when it ended. Try ${more}${building}.` });
  } else if (isMissed && causes.length === 0) {
    const names = listed(misses.map(({ aim }) => nameOf(setup, aim)));
    const text = `Nothing was found that brings ${names} into its band. Try ${more}${building}. If that comes no nearer, these traits cannot reach it.`;
    causes.push({ kind: 'budget', text });
  }
  const isOpen = !isMissed && (winner.verdict === 'unsure' || winner.verdict === 'missed');
  return [
    ...causes,
    ...(isOpen ? confirmingAdvice(setup, state.final!.tallies[0], winner) : []),
    ...(baseline && !isFront ? baselineAdvice(setup, state, winner, baseline) : []),
    ...tails,
  ];
}
