// Turns an explanation's trials into its effects, its safe ranges and the sliders' model.
import { ALPHA, type Estimate } from '../../estimates/estimate.ts';
import { clamp } from '../../numeric/math.ts';
import { pairTermsOf, type Box } from '../../search/explain/curves/mixes.ts';
import { endOf, isInBands } from '../../search/explain/curves/ranges.ts';
import { originsOf, profilesOf, type Origin, type Profile } from '../../search/explain/curves/response-curves.ts';
import { effectsAlone, intervalOf, type Effect, type Effects } from '../../search/explain/effects/alone.ts';
import { hintsOf, sharpened } from '../../search/explain/effects/hints.ts';
import { effectsTogether } from '../../search/explain/effects/together.ts';
import { changed, endsOf, offsetOf, partAt, snapped } from '../../search/explain/factors.ts';
import type { Experiment } from '../../search/explain/procedure.ts';
import { readingsOf, type Reading } from '../../search/explain/series.ts';
import type { ExplainSetup } from '../../search/explain/setup.ts';
import { samplesOf } from '../../search/explain/treatments.ts';
import type { Earlier } from '../../trials/earlier-trials.ts';
import type { Ledger } from '../../trials/ledger.ts';
import { rounded } from '../report.ts';
import type { Limit, SafeRange, Slider, WhatIf } from './report.ts';

export interface Findings extends WhatIf {
  readings: Reading[];
  /** By reading, and then by move. */
  effects: ({ change: Estimate; clear: boolean } | undefined)[][];
  ranges: SafeRange[];
}

/** As a share of the range: a jump is a breakpoint once it is known to lie within this. */
const NARROW = 0.02;

function sliderOf<G>(
  { genome, factors }: ExplainSetup<G>,
  { factor, levels: stops, curves }: Profile,
  box: Box | undefined,
): Slider {
  const own = factors[factor];
  const { trait, isShared, range } = own;
  const keys = isShared ? own.keys.slice(0, -1) : own.keys;
  const [min, max] = endsOf(own);
  const short = (values: number[], digits: number): number[] => values.map((value) => rounded(value, digits));
  const isNarrow = (from: number, to: number): boolean =>
    offsetOf(own, to) - offsetOf(own, from) <= NARROW || snapped(own, from + range!.step) >= to;
  return {
    trait,
    keys,
    value: own.value as number,
    min,
    max,
    step: range!.step,
    stops,
    ...(isShared && { parts: stops.map((to) => partAt(changed(genome, factors, [[factor, to]]), keys)) }),
    ...(box && { box }),
    courses: curves.map(
      (one) => one && { shifts: short(one.shifts, 5), errors: short(one.errors, 2), jumps: one.jumps },
    ),
    breakpoints: curves.flatMap((curve, level) =>
      (curve?.sure ?? [])
        .map((i) => ({ level, from: stops[i], to: stops[i + 1] }))
        .filter(({ from, to }) => isNarrow(from, to)),
    ),
  };
}

function rangeOf<G>(setup: ExplainSetup<G>, readings: Reading[], origins: Origin[], profile: Profile): SafeRange {
  const [low, high] = [-1, 1].map((side) => endOf(setup, origins, profile, side));
  const limits = [low, high].map(({ crossing, limit }) =>
    crossing ? readings.indexOf(crossing.origin.reading) : limit,
  );
  return {
    trait: setup.factors[profile.factor].trait,
    low: low.safe,
    high: high.safe,
    limits: limits as [Limit, Limit],
  };
}

/** An effect is clear if it would be even with the 5% shared among all of them (Bonferroni). */
function judged(effect: Effect, estimate: number, { isShare }: Reading, all: number): Findings['effects'][0][0] {
  const [low, high] = intervalOf(effect, ALPHA).map((end) => (isShare ? clamp(end, -1, 1) : end));
  const isClear = (): boolean => intervalOf(effect, ALPHA / all).every((end) => end * effect.change > 0);
  return {
    change: { mean: clamp(estimate, low, high), low, high, trials: effect.trials },
    clear: (low > 0 || high < 0) && isClear(),
  };
}

export function findingsOf<G>(
  setup: ExplainSetup<G>,
  ledger: Ledger,
  { played, boxes }: Experiment<G>,
  earlier: Earlier<G> | undefined,
): Findings {
  const { resolved, plan } = setup;
  const samples = samplesOf(setup, played);
  const readings = readingsOf(resolved, ledger.metrics);
  const isTogether = plan.design === 'together';
  const measure = (isTogether ? effectsTogether : effectsAlone)(setup, samples);
  const measured = new Map(readings.map((reading) => [reading, measure(reading)]));
  const effectsOf: Effects = (reading) => measured.get(reading)!;
  const all = [...measured.values()].flat().filter(Boolean).length;
  const hints = earlier && hintsOf(setup, earlier, readings);
  const effects = readings.map((reading) => {
    const estimates = sharpened(effectsOf(reading), hints?.get(reading));
    return effectsOf(reading).map((effect, m) => effect && judged(effect, estimates[m]!, reading, all));
  });

  const origins = originsOf(setup, samples, readings);
  const profiles = profilesOf(setup, samples, origins, isTogether ? effectsOf : undefined);
  const terms = pairTermsOf(setup, samples, origins, profiles, boxes);
  const together = Math.max(1, ...played.flatMap(({ role, changes }) => (role === 'mix' ? changes[0].length : [])));
  const isMeasured = readings.every((one) => one.aims.length === 0 || origins.some(({ reading }) => reading === one));
  const { constraints = {}, repair } = resolved.spec;
  return {
    readings,
    effects,
    ranges: isMeasured && isInBands(origins) ? profiles.map((one) => rangeOf(setup, readings, origins, one)) : [],
    levels: origins.map(({ reading, link, latent, variance }, a) => ({
      reading: readings.indexOf(reading),
      link,
      level: latent,
      error: rounded(Math.sqrt(variance), 3),
      pairs: terms[a].pairs.map((pair) => [
        pair.first,
        pair.second,
        rounded(pair.latent),
        rounded(Math.sqrt(pair.variance), 2),
      ]),
      doubt: rounded(Math.sqrt(terms[a].otherVariance), 2),
      misfit: rounded(Math.sqrt(terms[a].misfitVariance), 2),
    })),
    sliders: profiles.map((profile, i) => sliderOf(setup, profile, together > 1 ? boxes[i] : undefined)),
    together,
    hasRules: Object.keys(constraints).length > 0 || repair !== undefined || setup.factors.some(({ holder }) => holder),
  };
}
