// What a patch's regressions expect of their weights before any trial. A response's weights are its latent value, how far
// earlier calls' trials lie from this one's, and then the features of each editable that may change it.
import type { Link, Posterior } from '../../../model/linked-regressions.ts';
import { clamp, dot, exp, ln, logistic, logit, mean, square, sum } from '../../../numeric/math.ts';
import type { PatchSetup } from '../setup.ts';

export const FIRST_FEATURE = 2;

export interface Priors {
  /** By response and weight: the variance of its own part. */
  own: number[][];
  shared: number[];
}

export interface Structure {
  /** By response and weight. */
  links?: Link[][][];
  first(): Priors;
  /** What the last fit suggests. */
  after(last: Priors, fitted: readonly Posterior[]): Priors;
}

/** The variance of a slope that matters, for a move by the whole value. */
const STEEP = 36;
const EARLIER = 0.25;

/**
 * A pair's log-odds are one unit's strength less the other's, plus a small part of the pair's own. Strength has slopes
 * that all units share, and smaller ones for each.
 */
function rosterStructure<G>({ roster, responses, editables }: PatchSetup<G>): Structure {
  const places = new Map<string, number>();
  const groups: { group: string; isOwn: boolean }[] = [];
  function placeOf(group: string, unit?: number): number {
    const key = `${unit} ${group}`;
    if (!places.has(key)) places.set(key, groups.push({ group, isOwn: unit !== undefined }) - 1);
    return places.get(key)!;
  }
  const weights = responses.map(({ cases: [at], touched }) => {
    const [a, b] = roster!.pairs[at];
    const features = touched.flatMap((one) => {
      const { path, names, ends } = editables.all[one];
      const { unit, stat } = roster!.traits.get(path)!;
      const sign = unit === a ? 1 : -1;
      return names.map((name, i) => {
        const group = `${stat} ${name}`;
        const links: Link[] = [
          [placeOf(group), sign],
          [placeOf(group, unit), sign],
        ];
        // A square is taken to be as large as its slope is.
        return { links, like: ends ? `${stat} ${names[0]}` : group, isSquare: Boolean(ends) && i > 0 };
      });
    });
    return {
      latent: [
        [placeOf('', a), 1],
        [placeOf('', b), -1],
      ] as Link[],
      features,
    };
  });
  const likes = new Map(weights.flatMap(({ features }) => features.map((one) => [groups[one.links[0][0]].group, one])));

  function priorsOf(sizeOf: (group: string) => number): Priors {
    return {
      own: weights.map(({ features }) => [
        1,
        EARLIER,
        ...features.map(({ like }) => square(0.15 + 0.12 * sizeOf(like))),
      ]),
      shared: groups.map(({ group, isOwn }) => {
        const feature = likes.get(group);
        if (!feature) return 1;
        return isOwn || feature.isSquare ? square(0.3 + 0.3 * sizeOf(feature.like)) : STEEP;
      }),
    };
  }
  return {
    links: weights.map(({ latent, features }) => [latent, [], ...features.map(({ links }) => links)]),
    first: () => priorsOf(() => 3),
    after(_, fitted) {
      const slopes = new Map<string, number[]>([...likes.values()].map(({ like }) => [like, []]));
      weights.forEach(({ features }, at) =>
        features.forEach(({ like, isSquare }, i) => {
          if (!isSquare) slopes.get(like)!.push(Math.abs(fitted[at].weights[FIRST_FEATURE + i]));
        }),
      );
      const sizes = new Map([...slopes].map(([group, all]) => [group, mean(all)]));
      return priorsOf((group) => sizes.get(group)!);
    },
  };
}

/** The least variance of a slope, so that later trials can still show that it matters. */
const FAINT = 1e-4;

/** What the trials alone say of a slope: its estimate, and the variance of that. */
interface Observation {
  slope: number;
  variance: number;
}

/** How large a slope seems, and the log-odds that it is steep and not nothing. */
function weighed({ slope, variance }: Observation): { size: number; odds: number } {
  const size = square(slope);
  const slab = Math.max(STEEP / 4, Math.min(size, 100 * STEEP));
  return { size: size + variance, odds: (size / variance - size / (variance + slab) - ln(1 + slab / variance)) / 2 };
}

/** The priors of some lists of slopes, of which about the same share is steep. */
function slopePriors(observations: readonly Observation[][], isSquare: readonly boolean[]): number[][] {
  const slopes = observations.map((all) => all.map(weighed));
  const evidence = slopes.flatMap((all) => all.flatMap(({ odds }, i) => (isSquare[i] ? [] : exp(Math.min(odds, 50)))));
  let share = 0.3;
  for (let steps = 0; steps < 8; steps++)
    share = clamp(mean([0.5, ...evidence.map((ratio) => (share * ratio) / (share * ratio + 1 - share))]), 0.02, 0.8);
  return slopes.map((all) => {
    const chances = all.map(({ odds }) => logistic(logit(share) + odds));
    const priors = all.map(({ size }, i) => Math.max(FAINT, square(chances[i]) * clamp(size, 1, 100 * STEEP)));
    // A trait at the top of a hill has a square and no slope.
    return priors.map((prior, i) =>
      isSquare[i] ? Math.max(priors[i - 1] / 2, all[i].odds > 4 ? prior : FAINT) : prior,
    );
  });
}

/**
 * Nothing says which traits change which response, so that is learnt: each slope is either nothing or steep (a spike
 * and slab, Mitchell and Beauchamp 1988), and its prior shrinks with the chance that it is nothing.
 *
 * The cases of one gene are alike, so there a statistic's slope has a part that they all share, learnt in the same way.
 */
function sparseStructure<G>({ responses, editables, caseKind, deterministic }: PatchSetup<G>): Structure {
  const isSquare = editables.all.flatMap(({ names, ends }) => names.map((_, i) => Boolean(ends) && i > 0));
  const steep = isSquare.map((one) => (one ? STEEP / 9 : STEEP));
  const statistics = responses.map(({ where }) => `${where.column} ${where.of}`);
  const groups = caseKind && !deterministic ? [...new Set(statistics)] : [];
  const linksOf = (statistic: string): Link[][] => [
    [],
    [],
    ...steep.map((_, i): Link[] => [[groups.indexOf(statistic) * steep.length + i, 1]]),
  ];
  return {
    links: groups.length > 0 ? statistics.map(linksOf) : undefined,
    first: () => ({ own: responses.map(() => [9, EARLIER, ...steep]), shared: groups.flatMap(() => steep) }),
    after({ own }, fitted) {
      const observations = fitted.map(({ weights, means, variances }, at) =>
        steep.map((_, i): Observation => {
          const j = FIRST_FEATURE + i;
          const variance = 1 / Math.max(1e-6, 1 / variances[j] - 1 / own[at][j]);
          return { slope: ((weights[j] - means[j]) * variance) / variances[j], variance };
        }),
      );
      const priors = slopePriors(observations, isSquare);
      const pooled = groups.map((group) =>
        steep.map((_, i): Observation => {
          const members = [...statistics.keys()].filter((at) => statistics[at] === group);
          const precisions = members.map((at) => 1 / (observations[at][i].variance + priors[at][i]));
          const slopes = members.map((at) => observations[at][i].slope + fitted[at].means[FIRST_FEATURE + i]);
          return { slope: dot(slopes, precisions) / sum(precisions), variance: 1 / sum(precisions) };
        }),
      );
      return { own: priors.map((all) => [9, EARLIER, ...all]), shared: slopePriors(pooled, isSquare).flat() };
    },
  };
}

export const structureOf = <G>(setup: PatchSetup<G>): Structure =>
  (setup.roster ? rosterStructure : sparseStructure)(setup);
