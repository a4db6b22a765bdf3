// Which kinds are too strong, and which useless. Each is set against the mean of the others, by tests that allow for
// their number (Bonferroni), and a gap counts only if it is both clear and large enough to matter.
//
// Source: restricted play (Jaffe and others 2012).
import { weightedSum } from '../../estimates/combined.ts';
import { ALPHA, type Estimate } from '../../estimates/estimate.ts';
import { mean } from '../../numeric/math.ts';
import { scoreFrom, type KindInPlay } from './equal-games.ts';

export interface Kind extends KindInPlay {
  /** A seat's score with it forbidden: for each deal, the mean over `seats`. */
  banned: number[];
}

/** What Cohen (1988) calls a small effect, in standard deviations of a score: 10 points, in a game that two can win. */
const SMALL = 0.2;

/** So much of the other kinds' figure is next to nothing. */
const SLIGHT = 0.25;

export function banCostOf({ usual, banned, seats }: Kind, alpha = ALPHA): Estimate {
  if (banned.length === 0) return scoreFrom([]);
  const cost = weightedSum([
    [1, usual(alpha)],
    [-1, scoreFrom(banned, alpha)],
  ]);
  return { ...cost, trials: banned.length * seats.length };
}

/** How far each kind lies above the mean of the others that have a figure, but for those `apart`. */
function gapsOf(figures: readonly Estimate[], apart: ReadonlySet<number> = new Set()): Estimate[] {
  return figures.map((own, at) => {
    const others = figures.filter(({ trials }, i) => i !== at && trials > 0 && !apart.has(i));
    if (own.trials === 0 || others.length === 0) return { mean: NaN, low: -Infinity, high: Infinity, trials: 0 };
    return weightedSum([[1, own], ...others.map((one) => [-1 / others.length, one] as const)]);
  });
}

const shifted = ({ mean: value, low, high, trials }: Estimate, by: number): Estimate => ({
  mean: value + by,
  low: low + by,
  high: high + by,
  trials,
});

/** Kinds with the same seats have the same usual score, whose luck then cancels. */
function costsOf(kinds: readonly Kind[], alpha: number): Estimate[] {
  const isSame = kinds.every(({ seats }) => seats.join() === kinds[0].seats.join());
  const exactly = (one: Estimate): Estimate => ({ ...one, low: one.mean, high: one.mean });
  return kinds.map((kind) => banCostOf(isSame ? { ...kind, usual: () => exactly(kind.usual()) } : kind, alpha));
}

const gainsOf = (kinds: readonly Kind[], alpha: number): Estimate[] =>
  kinds.map((kind) => shifted(kind.scoreWhenPlayed(alpha), -kind.expected));

/** For choosing which to play more: how far each seems to lie from the others, either way. */
export function suspicionOf(kinds: readonly Kind[]): number[] {
  const [costs, gains] = [costsOf(kinds, ALPHA), gainsOf(kinds, ALPHA)].map((figures) => gapsOf(figures));
  const rates = kinds.map((kind) => kind.played().mean);
  return kinds.map((_, at) =>
    rates[at] < SLIGHT * mean(rates.toSpliced(at, 1)) ? 1 : Math.abs((costs[at].mean || 0) + (gains[at].mean || 0)) / 2,
  );
}

/** Why a kind that is not missed when forbidden is called useless. */
export type Sign = 'seldom' | 'loses' | 'ban';

export interface Outliers {
  /** The strongest first. */
  strong: string[];
  useless: { kind: string; sign: Sign }[];
  /** What forbidding one of the others costs, on average. */
  typical: number;
  /** The least gap that counts, and the largest that one of the others may yet have. */
  margin: number;
  doubt: number;
}

/** `spread` is the standard deviation of a score. */
export function outliersOf(kinds: readonly Kind[], spread: number): Outliers {
  const [alpha, margin] = [ALPHA / kinds.length, SMALL * spread];
  const costs = costsOf(kinds, alpha);
  const strong = new Set<number>();
  // One that is far too strong would hide the next.
  for (let before = -1; strong.size > before;) {
    before = strong.size;
    gapsOf(costs, strong).forEach(({ mean: gap, low }, at) => low > 0 && gap >= margin && strong.add(at));
  }

  const [costGaps, gainGaps] = [costs, gainsOf(kinds, alpha)].map((figures) => gapsOf(figures, strong));
  const rates = kinds.map((kind) => kind.played(alpha));
  const rateGaps = gapsOf(rates, strong);
  function signOf(kind: Kind, at: number): Sign | undefined {
    // Each end is a test of one side.
    const cost = banCostOf(kind, 2 * ALPHA);
    const isMissed = !(cost.high < margin && cost.low <= Math.max(0, SLIGHT * (cost.mean - costGaps[at].mean)));
    if (isMissed || strong.has(at)) return undefined;
    if (rates[at].high < SLIGHT * (rates[at].mean - rateGaps[at].mean)) return 'seldom';
    const isFarBelow = ({ mean: gap, high }: Estimate): boolean => high < 0 && gap <= -margin;
    return isFarBelow(gainGaps[at]) ? 'loses' : isFarBelow(costGaps[at]) ? 'ban' : undefined;
  }
  const signs = kinds.map(signOf);

  const isOther = (_: unknown, at: number): boolean => !strong.has(at) && !signs[at];
  const named = new Set([...kinds.keys()].filter((at) => !isOther(0, at)));
  return {
    strong: [...strong].sort((a, b) => costs[b].mean - costs[a].mean).map((at) => kinds[at].name),
    useless: kinds.flatMap(({ name }, at) => (signs[at] ? { kind: name, sign: signs[at] } : [])),
    typical: mean(costs.filter(isOther).flatMap(({ mean: cost, trials }) => (trials > 0 ? cost : []))),
    margin,
    doubt: Math.max(
      0,
      ...gapsOf(costsOf(kinds, ALPHA), named)
        .filter(isOther)
        .map(({ high }) => high),
    ),
  };
}
