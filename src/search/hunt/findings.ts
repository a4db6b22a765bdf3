// What a finished hunt says of its genome: a row for each goal, the verdict, and the worst cases.
import { asZeros } from '../../estimates/absent-keys.ts';
import { candidateOf, surelyMissed, type AnyCandidate } from '../../estimates/candidate.ts';
import { ALPHA } from '../../estimates/estimate.ts';
import { absenceWarnings, tailWarnings } from '../../estimates/warnings.ts';
import { count } from '../../input/messages.ts';
import { clamp } from '../../numeric/math.ts';
import { highest } from '../../numeric/ranking.ts';
import { isBand, widthOf, type Aim } from '../../problem/aims.ts';
import { withCases } from '../../problem/case-gene.ts';
import { withKeys } from '../../problem/keys.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Metric } from '../../trials/ledger.ts';
import type { HuntPlan } from './plan.ts';
import type { Hunt } from './procedure.ts';

export interface HuntFindings<G> {
  candidate: AnyCandidate<G>;
  /** Its trials, and the fresh ones among them for each of the worst cases. */
  hunt: { trials: number; each: number };
  warnings: string[];
}

type Row = AnyCandidate['goals'][number];

const BADNESS = { missed: 2, unsure: 1, met: 0, none: 0 };

/** In widths of the band. Inside it, this is less than 0. */
export const pastBand = (aim: Aim, value: number): number =>
  Number.isNaN(value) ? -Infinity : Math.max(aim.low - value, value - aim.high) / widthOf(aim);

/**
 * The worst of several looks worse than it is, so the end of its interval that faces the band comes from a `wide` one.
 */
function allowingForRank({ low, high }: Aim, row: Row, wide: Row): Row {
  const end = row.value - high > low - row.value ? 'low' : 'high';
  if (row.verdict === 'met') return { ...row, [end]: clamp(wide[end], low, high) };
  return { ...row, [end]: wide[end], verdict: wide.verdict };
}

export function findingsOf<G>(given: ResolvedProblem<G>, metrics: readonly Metric[], hunt: Hunt<G>): HuntFindings<G> {
  const resolved = withKeys(given, metrics);
  const { genome, random, worst: candidates } = hunt;
  const plain = { ...resolved, aims: resolved.aims.filter(({ isHunted }) => !isHunted) };
  const general = candidateOf(plain, metrics, genome, random);
  const [bands, hunted] = [resolved.aims.filter(isBand), resolved.aims.filter(({ isHunted }) => isHunted)];
  const parts = candidates.map(({ input, tally }) => {
    const own = withCases(resolved, [input], 0);
    const [usual, wide] = [ALPHA, ALPHA / candidates.length].map(
      (alpha) => candidateOf(own, metrics, genome, tally, alpha).goals,
    );
    return { own, input, tally, rows: usual.map((row, goal) => allowingForRank(hunted[goal], row, wide[goal])) };
  });
  const worstRow = (goal: number): Row =>
    highest(
      parts.map(({ rows }) => rows[goal]),
      Infinity,
      ({ value }) => pastBand(hunted[goal], value),
    ).reduce((worst, row) => (BADNESS[row.verdict] > BADNESS[worst.verdict] ? row : worst));
  // A hunt cannot find a case that lacks a key, which may mean 0 for it.
  const mayHide = (aim: Aim): boolean =>
    (aim.low > 0 || aim.high < 0) && asZeros(resolved, metrics, random, aim) !== undefined;
  const huntedRow = (aim: Aim): Row => {
    const row = worstRow(hunted.indexOf(aim));
    return row.verdict === 'met' && mayHide(aim) ? { ...row, verdict: 'unsure' } : row;
  };
  const plainRows = [...general.goals];
  const goals = bands.map((aim) => (aim.isHunted ? huntedRow(aim) : plainRows.shift()!));

  // Any of the worst cases may look missed by luck, as any goal may.
  const alpha = ALPHA / (general.goals.length + parts.length * hunted.length);
  const isMissed =
    surelyMissed(plain, metrics, random, alpha * general.goals.length).length > 0 ||
    parts.some(({ own, tally }) => surelyMissed(own, metrics, tally, alpha * hunted.length).length > 0);
  const verdict = goals.every((row) => row.verdict === 'met') ? 'met' : isMissed ? 'missed' : 'unsure';

  const nearest = parts.map(({ input, rows }) => {
    const ratings = rows.map(({ value }, goal) => pastBand(hunted[goal], value));
    const past = Math.max(...ratings);
    const { case: name, metric, of, value, low, high } = rows[ratings.indexOf(past)];
    return { past, entry: { case: name!, input, metric, of, value, low, high } };
  });
  const worst = highest(nearest, Infinity, ({ past }) => past).map(({ entry }) => entry);
  const tails = [
    ...absenceWarnings(resolved, metrics, [random]),
    ...tailWarnings(plain, metrics, [random]),
    ...parts.flatMap(({ own, tally }) => tailWarnings(own, metrics, [tally])),
  ];
  return {
    candidate: { ...general, goals, verdict, worst },
    hunt: { trials: hunt.spent, each: candidates[0].tally.trials },
    warnings: [...new Set(tails)].slice(0, 3),
  };
}

/** So few trials find only what many cases share. */
const THOROUGH = 10_000;

const shortHuntWarnings = <G>({ spec }: ResolvedProblem<G>, plan: HuntPlan): string[] =>
  plan.size < THOROUGH && !spec.deterministic
    ? [
        `A hunt of ${count(plan.size)} trials tries only some ${count(Math.round(plan.screening / 50) * 10)} cases, so it may well miss a rare one. ` +
          'To find an exploit that one case in 1,000 has, give the hunt 50,000.',
      ]
    : [];

/** Of hunts that all had this plan. */
export const huntWarnings = <G>(
  resolved: ResolvedProblem<G>,
  plan: HuntPlan,
  found: readonly HuntFindings<G>[],
): string[] => [...shortHuntWarnings(resolved, plan), ...new Set(found.flatMap(({ warnings }) => warnings))];
