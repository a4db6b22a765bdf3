// How a run shares out its trials. All of it is fixed before the first one, the confirmation's size above all:
// a confirmation that stops when it likes what it sees says 'met' too often.
import { count } from '../input/messages.ts';
import { clamp } from '../numeric/math.ts';
import { isBand } from '../problem/aims.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import { MOST_GENERATIONS, MOST_TRIALS, type CountedSettings } from '../problem/settings.ts';
import { CONFIRM_SHARES, confirmShare, fitsOf, trialsToFit } from './confirmation.ts';
import type { AlgorithmTraits, Plan } from './setup.ts';

const USUAL_BUDGET = 20_000;
const LARGEST_USUAL_BUDGET = 2_000_000;
const CONFIRM_SHARE = CONFIRM_SHARES.usual;
const RACE_SHARE = 0.25;
const BASELINE_SHARE = 0.25;
/** Of the search, for the winner and the baseline each. Bands tell the two apart sooner than objectives alone. */
const CHALLENGE_SHARE = { objectivesOnly: 0.06, withBands: 0.02 };
/** With fewer trials, luck would decide. */
const LEAST_CHALLENGE = 50;

export function planOf<G>(resolved: ResolvedProblem<G>, settings: CountedSettings, algorithm: AlgorithmTraits): Plan {
  if (resolved.mode !== 'problem') return planTogether(resolved, settings);
  return (resolved.deterministic ? planExact : planNoisy)(resolved, settings, algorithm);
}

function tooSmall(budget: number, least: number, why: string): Error {
  return new Error(`A budget of ${count(budget)} trials is too small: ${why} need ${count(Math.ceil(least))}.`);
}

function planExact<G>(
  { cases, kind }: ResolvedProblem<G>,
  settings: CountedSettings,
  algorithm: AlgorithmTraits,
): Plan {
  const traits = typeof kind.size === 'number' ? kind.size : 20;
  const usual = clamp(1000 * traits, USUAL_BUDGET, 10 * USUAL_BUDGET) * cases.length;
  const search = settings.budget ?? (algorithm.isOpenEnded && !settings.generations ? usual : Infinity);
  const generations = settings.generations ?? (search < Infinity ? Infinity : 100);
  const affordable = Math.floor(search / cases.length / (settings.generations ?? 8));
  const population = settings.population ?? clamp(affordable, 4, algorithm.usualPopulation ?? 50);
  const least = population * cases.length;
  if (search < least) throw tooSmall(search, least, `the ${population} members of the first generation`);
  const finalists = algorithm.finalists === 'front' ? population : (settings.keep ?? 1);
  return { population, finalists, generations, search, race: 0, trials: 1, confirm: 0 };
}

function planNoisy<G>(
  { aims, cases, spec }: ResolvedProblem<G>,
  settings: CountedSettings,
  algorithm: AlgorithmTraits,
): Plan {
  const { keep = 1, trials } = settings;
  const perRep = (members: number): number => members * cases.length;
  const given = settings.confirm && Math.ceil(settings.confirm / cases.length);
  const comfortable = aims.reduce((most, aim) => Math.max(most, 8 * trialsToFit(aim)), 0);
  const usual = Math.min(LARGEST_USUAL_BUDGET, Math.max(USUAL_BUDGET, comfortable / CONFIRM_SHARE) * perRep(keep));
  const evolving = (1 - CONFIRM_SHARE) * (1 - RACE_SHARE);
  const affordable = ((settings.budget ?? usual) * evolving) / perRep(trials ?? 2) / (settings.generations ?? 15);
  const population =
    settings.population ??
    clamp(Math.floor(affordable), Math.max(4, keep), Math.max(keep, algorithm.isOpenEnded ? 24 : 50));
  const objectives = aims.filter((aim) => !isBand(aim)).length;
  // More trials tell more points of a front apart: 12 from 20,000, and 36 with a third objective.
  const places = Math.round(Math.sqrt(Math.sqrt((settings.budget ?? usual) / cases.length))) * (2 * objectives - 3);
  const entries =
    algorithm.finalists === 'front' ? Math.min(population, trials ? Infinity : Math.max(objectives, places)) : keep;
  const hasBaseline = spec.baseline !== undefined;
  const baselineOf = (confirm: number): number =>
    hasBaseline ? Math.ceil(Math.max(BASELINE_SHARE * confirm, Math.min(confirm / 2, 100))) : 0;
  const confirming = (confirm: number): number => perRep(confirm * entries + baselineOf(confirm));

  function challengeOf(search: number): number {
    if (!hasBaseline || algorithm.finalists === 'front' || aims.every(isBand)) return 0;
    const each = search * CHALLENGE_SHARE[aims.some(isBand) ? 'withBands' : 'objectivesOnly'];
    return each < LEAST_CHALLENGE ? 0 : Math.min(Math.floor(each / cases.length), MOST_TRIALS / 100);
  }

  if (settings.budget === undefined && trials) {
    const generations = settings.generations ?? 100;
    const third = Math.ceil((generations * perRep(population) * trials) / 3);
    const confirm = given ?? Math.ceil(clamp(Math.max(third / perRep(entries), comfortable), 100, 10_000));
    const [race, baseline] = [Math.min(third, usual), baselineOf(confirm)];
    return {
      population,
      finalists: entries,
      generations,
      search: Infinity,
      race,
      trials,
      confirm,
      baseline,
      challenge: challengeOf(3 * race),
    };
  }
  const roomy = Math.max(usual, Math.ceil(((settings.generations ?? 15) * perRep(population) * 4) / evolving));
  const budget = settings.budget ?? (given ? Math.ceil(roomy * (1 - CONFIRM_SHARE)) + confirming(given) : roomy);
  const shared = budget / (entries + (hasBaseline ? BASELINE_SHARE : 0));
  const share = confirmShare(fitsOf(aims, cases.length), shared);
  const confirm =
    given ??
    clamp(
      Math.floor(Math.min((budget / entries) * share, CONFIRM_SHARES.most * shared) / cases.length),
      1,
      MOST_TRIALS / 10,
    );
  const first = perRep(population) * (trials ?? 1);
  const spare = budget - confirming(confirm);
  if (spare < first) {
    const usualShare = CONFIRM_SHARE * (1 + baselineOf(1) / entries);
    const least = given ? first + confirming(given) : Math.max(first / (1 - usualShare), first + confirming(1));
    throw tooSmall(budget, least, `a first generation of ${population} and a confirmation`);
  }
  // The races give way to the generations that were asked for.
  const owed = first * (settings.generations ?? 1);
  const challenge = spare - perRep(2 * challengeOf(spare)) >= owed ? challengeOf(spare) : 0;
  const search = spare - perRep(2 * challenge);
  const race = Math.floor(clamp(search - owed, 0, search * RACE_SHARE));
  const paced = trials || algorithm.pacesItself;
  const generations =
    settings.generations ?? (paced ? Infinity : clamp(Math.floor((search - race) / first / 6), 1, 100));
  return {
    population,
    finalists: entries,
    generations,
    search,
    race,
    trials,
    confirm,
    baseline: baselineOf(confirm),
    challenge,
  };
}

/** Waves and duels, whose members are tried together. */
function planTogether<G>({ mode, spec }: ResolvedProblem<G>, settings: CountedSettings): Plan {
  const { budget, population = mode === 'duel' ? 20 : 10, trials = mode === 'duel' ? 2 : 1 } = settings;
  if (mode === 'duel' && population < 2) throw new Error('A duel needs a population of at least 2.');
  const perRep = (members: number): number => (mode === 'duel' ? (members * (members - 1)) / 2 : 1);
  const generations = settings.generations ?? (budget ? Infinity : 50);
  const final = perRep(population + (spec.baseline === undefined ? 0 : 1));
  const wanted = mode === 'duel' ? Math.ceil(200 / (population - 1)) : 100;
  const spare = budget
    ? budget * CONFIRM_SHARE
    : Math.max(20, (Math.min(generations, MOST_GENERATIONS) * trials * final) / 3);
  const given = settings.confirm && Math.ceil(settings.confirm / (mode === 'duel' ? population - 1 : 1));
  const confirm = given ?? clamp(Math.floor(spare / final), 1, wanted);
  const search = (budget ?? Infinity) - confirm * final;
  const first = perRep(population) * trials;
  if (search < first) {
    throw tooSmall(
      budget!,
      given ? first + given * final : Math.max(first + final, first / (1 - CONFIRM_SHARE)),
      'a first generation and a confirmation',
    );
  }
  return { population, finalists: settings.keep ?? 1, generations, search, race: 0, trials, confirm };
}
