// Where along its range each number is tried: first at even steps, and then, pass by pass, at the ends of its safe
// range and where its response curves are steepest.
import { sum } from '../../../numeric/math.ts';
import { widthOf } from '../../../problem/aims.ts';
import { offsetOf, snapped, valueAt, type Factor } from '../factors.ts';
import { shareOfCases, STEEP_LEVELS, STRETCHES, type ExplainSetup } from '../setup.ts';
import type { Treatment } from '../treatments.ts';
import { edgesOf, endOf, isInBands } from './ranges.ts';
import { shiftAt, valueOf, type Origin, type Profile } from './response-curves.ts';

export interface WantedLevel {
  factor: number;
  to: number;
  rounds: number;
}

/** As shares of the range: levels need be no closer than this for a curve, or for a safe range under noise. */
const FINEST = { curve: 0.01, edge: 0.002 };
/** In widths of a band: a smaller change from level to level is not worth more trials. */
const SLIGHT = 0.3;
/** A latent value this many standard errors from a band's edge needs no more trials. */
const SETTLED = 3.5;

export function firstLevels<G>({ factors, numbers, reach, moves, plan }: ExplainSetup<G>): WantedLevel[] {
  return numbers.flatMap((factor) => {
    const own = factors[factor];
    const [from, to] = reach[factor]!.map((end) => offsetOf(own, end));
    const known = [0, ...moves.flatMap(([i, value]) => (i === factor ? offsetOf(own, value as number) : []))];
    const inner = Array.from({ length: STRETCHES - 1 }, (_, i) =>
      valueAt(own, from + ((i + 1) * (to - from)) / STRETCHES),
    );
    const isNew = (value: number, gap: number): boolean => known.every((x) => Math.abs(offsetOf(own, value) - x) > gap);
    const levels = [...reach[factor]!.filter((end) => isNew(end, 0)), ...inner.filter((value) => isNew(value, 0.02))];
    return [...new Set(levels)].map((value) => ({ factor, to: value, rounds: plan.level }));
  });
}

/** Undefined where they are neighbours, or nearer than `finest`. */
function middleOf(factor: Factor, a: number, b: number, finest: number): number | undefined {
  const [x, y] = [offsetOf(factor, a), offsetOf(factor, b)];
  const middle = valueAt(factor, (x + y) / 2);
  return Math.abs(x - y) > finest && (middle - a) * (middle - b) < 0 ? middle : undefined;
}

function steepLevels<G>(
  { factors, plan }: ExplainSetup<G>,
  origins: readonly Origin[],
  { factor, levels, curves }: Profile,
): WantedLevel[] {
  const gaps = levels.slice(1).flatMap((next, i) => {
    const to = middleOf(factors[factor], levels[i], next, FINEST.curve);
    const rises = origins.map(({ reading, link, latent, band }, a) => {
      if (!curves[a] || reading.aims.length === 0) return 0;
      const { shifts, jumps } = curves[a];
      const rise = Math.abs(valueOf(link, latent + shifts[i + 1]) - valueOf(link, latent + shifts[i])) || 0;
      const unit = band ? widthOf(reading.aims[0]) : Math.abs(valueOf(link, latent)) / 10 || 1;
      return ((jumps.includes(i) ? 3 : 1) * rise) / unit;
    });
    const rise = rises.reduce((a, b) => Math.max(a, b), 0);
    return to === undefined || rise < SLIGHT ? [] : { to, rise };
  });
  const steepest = gaps.sort((a, b) => b.rise - a.rise).slice(0, STEEP_LEVELS);
  return steepest.map(({ to }) => ({ factor, to, rounds: plan.level }));
}

/** The value that would tell most about one end of a safe range, if any is in doubt. */
function edgeLevel<G>(
  setup: ExplainSetup<G>,
  origins: readonly Origin[],
  profile: Profile,
  side: number,
): number | undefined {
  const { levels, curves } = profile;
  const factor = setup.factors[profile.factor];
  const { crossing, safe } = endOf(setup, origins, profile, side);
  if (setup.resolved.deterministic) return crossing && middleOf(factor, crossing.inner, crossing.outer, 0);
  if (crossing?.isJump) {
    const middle = middleOf(factor, crossing.inner, crossing.outer, FINEST.edge);
    if (middle !== undefined) return middle;
  }
  const marginAt = (to: number): number =>
    origins.reduce((least, origin, a) => {
      if (!origin.band || !curves[a]) return least;
      const { latent, variance } = shiftAt(levels, curves[a], to);
      const gap = Math.min(...edgesOf(origin).map((edge) => Math.abs(edge - latent)));
      return Math.min(least, gap / Math.sqrt(variance) || (gap === 0 ? 0 : Infinity));
    }, Infinity);
  const value = factor.value as number;
  const passed = levels.filter((level) => (level - value) * side > 0 && (safe - level) * side >= 0);
  const near = !crossing
    ? []
    : crossing.isJump
      ? [crossing.outer]
      : [Math.floor, Math.ceil].map((round) => snapped(factor, crossing.at, round));
  const [best] = [...near, ...passed]
    .filter((to) => to !== value && to >= levels[0] && to <= levels.at(-1)!)
    .map((to) => ({ to, margin: marginAt(to) }))
    .sort((a, b) => a.margin - b.margin);
  return best?.margin < SETTLED ? best.to : undefined;
}

/** `rounds` are what this pass may spend. */
export function nextLevels<G>(
  setup: ExplainSetup<G>,
  origins: readonly Origin[],
  profiles: readonly Profile[],
  rounds: number,
): WantedLevel[] {
  const steep = profiles.flatMap((profile) => steepLevels(setup, origins, profile));
  const edges = (isInBands(origins) ? profiles : []).flatMap((profile) =>
    [-1, 1].flatMap((side) => {
      const to = edgeLevel(setup, origins, profile, side);
      return to === undefined ? [] : { factor: profile.factor, to };
    }),
  );
  const costOf = (wantedLevels: readonly Omit<WantedLevel, 'rounds'>[]): number =>
    sum(wantedLevels.map(({ factor, to }) => shareOfCases(setup, [[factor, to]])));
  const left = rounds - setup.plan.level * costOf(steep);
  const each = setup.resolved.deterministic ? 1 : Math.max(setup.plan.level, Math.floor(left / costOf(edges)));
  return [...edges.map((edge) => ({ ...edge, rounds: each })), ...steep];
}

/**
 * Each level takes its number's next stretch of the genome's seeds, so that neighbours do not share their luck. One that
 * is tried again goes on where it left off, until it has met all those seeds.
 */
export function levelTreatments<G>(
  { plan, allows, factors }: ExplainSetup<G>,
  played: readonly Treatment[],
  wantedLevels: readonly WantedLevel[],
): Treatment[] {
  const made: Treatment[] = [];
  for (const { factor, to, rounds } of wantedLevels.filter((wanted) => allows([[wanted.factor, wanted.to]]))) {
    const own = [...played, ...made].filter(({ role, changes }) => role !== 'mix' && changes[0][0]?.[0] === factor);
    const same = own.filter(({ changes }) => changes[0][0][1] === to);
    const total = (treatments: Treatment[]): number => sum(treatments.map((treatment) => treatment.rounds));
    const first =
      (same.length > 0
        ? same[0].first + total(same)
        : total(own) + Math.floor((factor * plan.centre) / factors.length)) % plan.centre;
    const more = Math.min(rounds, plan.centre - total(same));
    const before = Math.min(more, plan.centre - first);
    if (before > 0) made.push({ role: 'level', changes: [[[factor, to]]], first, rounds: before });
    if (more > before) made.push({ role: 'level', changes: [[[factor, to]]], first: 0, rounds: more - before });
  }
  return made;
}
