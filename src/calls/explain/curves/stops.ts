// Where along its range each number is tried: first at even steps, and then, pass by pass, at the ends of its safe
// range and where its courses are steepest.
import { sum } from '../../../numeric/math.ts';
import { widthOf } from '../../../problem/aims.ts';
import { offsetOf, snapped, valueAt, type Dial } from '../dials.ts';
import type { Probe } from '../probes.ts';
import { shareOfCases, STEEP_STOPS, STRETCHES, type Study } from '../study.ts';
import { shiftAt, valueOf, type Anchor, type Profile } from './courses.ts';
import { edgesOf, endOf, isInBands } from './ranges.ts';

export interface Wish {
  dial: number;
  to: number;
  rounds: number;
}

/** As shares of the range: stops need be no closer than this for a curve, or for a safe range under noise. */
const FINEST = { curve: 0.01, edge: 0.002 };
/** In widths of a band: a smaller change from stop to stop is not worth more trials. */
const SLIGHT = 0.3;
/** A level this many standard errors from a band's edge needs no more trials. */
const SETTLED = 3.5;

export function firstStops<G>({ dials, numbers, reach, moves, plan }: Study<G>): Wish[] {
  return numbers.flatMap((dial) => {
    const own = dials[dial];
    const [from, to] = reach[dial]!.map((end) => offsetOf(own, end));
    const known = [0, ...moves.flatMap(([i, value]) => (i === dial ? offsetOf(own, value as number) : []))];
    const inner = Array.from({ length: STRETCHES - 1 }, (_, i) =>
      valueAt(own, from + ((i + 1) * (to - from)) / STRETCHES),
    );
    const isNew = (value: number, gap: number): boolean => known.every((x) => Math.abs(offsetOf(own, value) - x) > gap);
    const stops = [...reach[dial]!.filter((end) => isNew(end, 0)), ...inner.filter((value) => isNew(value, 0.02))];
    return [...new Set(stops)].map((value) => ({ dial, to: value, rounds: plan.stop }));
  });
}

/** Undefined where they are neighbours, or nearer than `finest`. */
function middleOf(dial: Dial, a: number, b: number, finest: number): number | undefined {
  const [x, y] = [offsetOf(dial, a), offsetOf(dial, b)];
  const middle = valueAt(dial, (x + y) / 2);
  return Math.abs(x - y) > finest && (middle - a) * (middle - b) < 0 ? middle : undefined;
}

function steepStops<G>(
  { dials, plan }: Study<G>,
  anchors: readonly Anchor[],
  { dial, stops, courses }: Profile,
): Wish[] {
  const gaps = stops.slice(1).flatMap((next, i) => {
    const to = middleOf(dials[dial], stops[i], next, FINEST.curve);
    const rises = anchors.map(({ reading, link, level, band }, a) => {
      if (!courses[a] || reading.aims.length === 0) return 0;
      const { shifts, jumps } = courses[a];
      const rise = Math.abs(valueOf(link, level + shifts[i + 1]) - valueOf(link, level + shifts[i])) || 0;
      const unit = band ? widthOf(reading.aims[0]) : Math.abs(valueOf(link, level)) / 10 || 1;
      return ((jumps.includes(i) ? 3 : 1) * rise) / unit;
    });
    const rise = rises.reduce((a, b) => Math.max(a, b), 0);
    return to === undefined || rise < SLIGHT ? [] : { to, rise };
  });
  const steepest = gaps.sort((a, b) => b.rise - a.rise).slice(0, STEEP_STOPS);
  return steepest.map(({ to }) => ({ dial, to, rounds: plan.stop }));
}

/** The value that would tell most about one end of a safe range, if any is in doubt. */
function edgeStop<G>(study: Study<G>, anchors: readonly Anchor[], profile: Profile, side: number): number | undefined {
  const { stops, courses } = profile;
  const dial = study.dials[profile.dial];
  const { crossing, safe } = endOf(study, anchors, profile, side);
  if (study.resolved.deterministic) return crossing && middleOf(dial, crossing.inner, crossing.outer, 0);
  if (crossing?.isJump) {
    const middle = middleOf(dial, crossing.inner, crossing.outer, FINEST.edge);
    if (middle !== undefined) return middle;
  }
  const marginAt = (to: number): number =>
    anchors.reduce((least, anchor, a) => {
      if (!anchor.band || !courses[a]) return least;
      const { level, variance } = shiftAt(stops, courses[a], to);
      const gap = Math.min(...edgesOf(anchor).map((edge) => Math.abs(edge - level)));
      return Math.min(least, gap / Math.sqrt(variance) || (gap === 0 ? 0 : Infinity));
    }, Infinity);
  const value = dial.value as number;
  const passed = stops.filter((stop) => (stop - value) * side > 0 && (safe - stop) * side >= 0);
  const near = !crossing
    ? []
    : crossing.isJump
      ? [crossing.outer]
      : [Math.floor, Math.ceil].map((round) => snapped(dial, crossing.at, round));
  const [best] = [...near, ...passed]
    .filter((to) => to !== value && to >= stops[0] && to <= stops.at(-1)!)
    .map((to) => ({ to, margin: marginAt(to) }))
    .sort((a, b) => a.margin - b.margin);
  return best?.margin < SETTLED ? best.to : undefined;
}

/** `rounds` are what this pass may spend. */
export function nextStops<G>(
  study: Study<G>,
  anchors: readonly Anchor[],
  profiles: readonly Profile[],
  rounds: number,
): Wish[] {
  const steep = profiles.flatMap((profile) => steepStops(study, anchors, profile));
  const edges = (isInBands(anchors) ? profiles : []).flatMap((profile) =>
    [-1, 1].flatMap((side) => {
      const to = edgeStop(study, anchors, profile, side);
      return to === undefined ? [] : { dial: profile.dial, to };
    }),
  );
  const costOf = (wishes: readonly Omit<Wish, 'rounds'>[]): number =>
    sum(wishes.map(({ dial, to }) => shareOfCases(study, [[dial, to]])));
  const left = rounds - study.plan.stop * costOf(steep);
  const each = study.resolved.deterministic ? 1 : Math.max(study.plan.stop, Math.floor(left / costOf(edges)));
  return [...edges.map((edge) => ({ ...edge, rounds: each })), ...steep];
}

/**
 * Each stop takes its number's next stretch of the genome's seeds, so that neighbours do not share their luck. One that
 * is tried again goes on where it left off, until it has met all those seeds.
 */
export function stopProbes<G>(
  { plan, allows, dials }: Study<G>,
  played: readonly Probe[],
  wishes: readonly Wish[],
): Probe[] {
  const made: Probe[] = [];
  for (const { dial, to, rounds } of wishes.filter((wish) => allows([[wish.dial, wish.to]]))) {
    const own = [...played, ...made].filter(({ role, changes }) => role !== 'mix' && changes[0][0]?.[0] === dial);
    const same = own.filter(({ changes }) => changes[0][0][1] === to);
    const total = (probes: Probe[]): number => sum(probes.map((probe) => probe.rounds));
    const first =
      (same.length > 0 ? same[0].first + total(same) : total(own) + Math.floor((dial * plan.centre) / dials.length)) %
      plan.centre;
    const more = Math.min(rounds, plan.centre - total(same));
    const before = Math.min(more, plan.centre - first);
    if (before > 0) made.push({ role: 'stop', changes: [[[dial, to]]], first, rounds: before });
    if (more > before) made.push({ role: 'stop', changes: [[[dial, to]]], first: 0, rounds: more - before });
  }
  return made;
}
