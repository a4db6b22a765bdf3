// An explanation's model as the panel that its curves and sliders are drawn from.
import type { ExplainReport, ReadingInfo } from '../../calls/explain/report.ts';
import { goalTitle } from '../../calls/report.ts';
import { bandText, isShare, meanFor, resultOf } from '../goals.ts';
import type { Gauge, WhatIfPanel } from './what-if.ts';
import { rankedTraits } from './words.ts';

/** From the width of the genome's own interval. A share is noisiest near a half, so it is taken at its band's nearest. */
function noiseOf(report: ExplainReport, reading: ReadingInfo): number {
  const { at } = report.result!;
  const goal = report.goals.find((one) => one.band && goalTitle(one) === goalTitle(reading));
  const [result, mean] = [goal && resultOf(report, at, goal), goal && meanFor(at, goal)];
  if (!goal || !result || !mean) return 0;
  const cases = Math.max(1, report.cases.length);
  const played = at.played?.all ?? Math.max(0, ...Object.values(at.metrics).map(({ trials }) => trials));
  const share = Math.min(goal.band![1], Math.max(goal.band![0], 0.5));
  const noise = isShare(report, goal)
    ? Math.sqrt(Math.max(0.01, share * (1 - share)))
    : ((result.high - result.low) / (2 * 1.96)) * Math.sqrt(mean.trials);
  // A goal over several cases gets the trials of each, and a metric that few trials report gets fewer.
  const values = mean.trials / (played / cases);
  return Number.isFinite(noise / values) ? noise / Math.sqrt(values) : 0;
}

export function panelOf(report: ExplainReport): WhatIfPanel {
  const { levels, readings, sliders, together, hasRules, params, design } = report;
  const { at, ranges } = report.result!;
  const order = rankedTraits(report).map(({ trait }) => trait);
  const placeOf = (trait: string): number => (order.includes(trait) ? order.indexOf(trait) : order.length);
  const finite = (edge: number): number | null => (Number.isFinite(edge) ? edge : null);
  const gauges = levels.map((level): Gauge => {
    const reading = readings[level.reading];
    const { band } = reading;
    return {
      ...level,
      name: goalTitle(reading),
      isShare: isShare(report, reading),
      ...(band && { band: { low: finite(band[0]), high: finite(band[1]), text: bandText(report, reading) } }),
    };
  });
  return {
    type: 'whatIf',
    genome: at.genome,
    options: Object.keys(params).length > 0 ? { params } : {},
    ...(!report.deterministic &&
      !report.hunt && { noises: levels.map(({ reading }) => noiseOf(report, readings[reading])) }),
    cases: Math.max(1, report.cases.length),
    gauges,
    sliders: sliders
      .map((slider, index) => {
        const range = gauges.some(({ band }) => band) && ranges.find(({ trait }) => trait === slider.trait);
        return { ...slider, index, ...(range && { safe: [range.low, range.high] as [number, number] }) };
      })
      .sort((a, b) => placeOf(a.trait) - placeOf(b.trait)),
    together,
    hasRules,
    hasCurves: design === 'whole',
  };
}
