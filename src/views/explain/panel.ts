// An explanation's model as the panel that its curves and sliders are drawn from.
import type { ExplainReport } from '../../calls/explain/report.ts';
import { goalTitle } from '../../calls/report.ts';
import { bandText, isShare } from '../goals.ts';
import type { Gauge, WhatIfPanel } from './what-if.ts';
import { rankedTraits } from './words.ts';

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
