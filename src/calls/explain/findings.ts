// Turns an explanation's trials into its effects, its safe ranges and the sliders' model.
import { clamp } from '../../numeric/math.ts';
import type { Archive } from '../../trials/archive.ts';
import type { Earlier } from '../../trials/earlier-trials.ts';
import { ALPHA, type Estimate } from '../estimate.ts';
import { rounded } from '../report.ts';
import { anchorsOf, profilesOf, type Anchor, type Profile } from './curves/courses.ts';
import { pairTermsOf, type Box } from './curves/mixes.ts';
import { endOf, isInBands } from './curves/ranges.ts';
import { changed, endsOf, offsetOf, partAt, snapped } from './dials.ts';
import { effectsAlone, intervalOf, type Effect, type Effects } from './effects/alone.ts';
import { hintsOf, sharpened } from './effects/hints.ts';
import { effectsTogether } from './effects/together.ts';
import { samplesOf } from './probes.ts';
import type { Limit, SafeRange, Slider, WhatIf } from './report.ts';
import { readingsOf, type Reading } from './series.ts';
import type { Explaining } from './steps.ts';
import type { Study } from './study.ts';

export interface Findings extends WhatIf {
  readings: Reading[];
  /** By reading, and then by move. */
  effects: ({ change: Estimate; clear: boolean } | undefined)[][];
  ranges: SafeRange[];
}

/** As a share of the range: a jump is a breakpoint once it is known to lie within this. */
const NARROW = 0.02;

function sliderOf<G>({ genome, dials }: Study<G>, { dial, stops, courses }: Profile, box: Box | undefined): Slider {
  const own = dials[dial];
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
    ...(isShared && { parts: stops.map((to) => partAt(changed(genome, dials, [[dial, to]]), keys)) }),
    ...(box && { box }),
    courses: courses.map(
      (one) => one && { shifts: short(one.shifts, 5), errors: short(one.errors, 2), jumps: one.jumps },
    ),
    breakpoints: courses.flatMap((course, level) =>
      (course?.sure ?? [])
        .map((i) => ({ level, from: stops[i], to: stops[i + 1] }))
        .filter(({ from, to }) => isNarrow(from, to)),
    ),
  };
}

function rangeOf<G>(study: Study<G>, readings: Reading[], anchors: Anchor[], profile: Profile): SafeRange {
  const [low, high] = [-1, 1].map((side) => endOf(study, anchors, profile, side));
  const limits = [low, high].map(({ crossing, limit }) =>
    crossing ? readings.indexOf(crossing.anchor.reading) : limit,
  );
  return { trait: study.dials[profile.dial].trait, low: low.safe, high: high.safe, limits: limits as [Limit, Limit] };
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
  study: Study<G>,
  { ledger, probes, boxes }: Explaining<G>,
  archive: Archive<G>,
  earlier: Earlier<G> | undefined,
): Findings {
  const { resolved, plan } = study;
  const samples = samplesOf(study, probes, archive);
  const readings = readingsOf(resolved, ledger.metrics);
  const isTogether = plan.design === 'together';
  const measure = (isTogether ? effectsTogether : effectsAlone)(study, samples);
  const measured = new Map(readings.map((reading) => [reading, measure(reading)]));
  const effectsOf: Effects = (reading) => measured.get(reading)!;
  const all = [...measured.values()].flat().filter(Boolean).length;
  const hints = earlier && hintsOf(study, earlier, readings);
  const effects = readings.map((reading) => {
    const estimates = sharpened(effectsOf(reading), hints?.get(reading));
    return effectsOf(reading).map((effect, m) => effect && judged(effect, estimates[m]!, reading, all));
  });

  const anchors = anchorsOf(study, samples, readings);
  const profiles = profilesOf(study, samples, anchors, isTogether ? effectsOf : undefined);
  const terms = pairTermsOf(study, samples, anchors, profiles, boxes ?? []);
  const together = Math.max(1, ...probes.flatMap(({ role, changes }) => (role === 'mix' ? changes[0].length : [])));
  const isMeasured = readings.every((one) => one.aims.length === 0 || anchors.some(({ reading }) => reading === one));
  const { constraints = {}, repair } = resolved.spec;
  return {
    readings,
    effects,
    ranges: isMeasured && isInBands(anchors) ? profiles.map((one) => rangeOf(study, readings, anchors, one)) : [],
    levels: anchors.map(({ reading, link, level, variance }, a) => ({
      reading: readings.indexOf(reading),
      link,
      level,
      error: rounded(Math.sqrt(variance), 3),
      pairs: terms[a].pairs.map((pair) => [
        pair.first,
        pair.second,
        rounded(pair.level),
        rounded(Math.sqrt(pair.variance), 2),
      ]),
      doubt: rounded(Math.sqrt(terms[a].doubt), 2),
    })),
    sliders: profiles.map((profile, i) => sliderOf(study, profile, together > 1 ? boxes![i] : undefined)),
    together,
    hasRules: Object.keys(constraints).length > 0 || repair !== undefined || study.dials.some(({ holder }) => holder),
  };
}
