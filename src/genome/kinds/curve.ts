// `gene.curve`: a smooth curve of keyframes that stays within its range.
import { InvalidValue, pathTo, sameJson } from '../../input/json.ts';
import { quote, requireKnown, requireNumber, requireWhole } from '../../input/messages.ts';
import { clamp, mean } from '../../numeric/math.ts';
import type { Rng } from '../../numeric/rng.ts';
import { curveAt, type Curve, type Keyframe } from '../curve-at.ts';
import { defineGene } from '../define.ts';
import { oneTrait, type Gene } from '../kind.ts';
import { requireItems } from './array.ts';
import { nudge, requireRange } from './number.ts';
import { requireFields } from './object.ts';
import { requireTrend, type Trend } from './trend.ts';

export interface CurveOptions {
  keys: number;
  x?: [number, number];
  y?: [number, number];
  trend?: Trend;
}

const HEIGHTS = 17;

/** Keyframes from one end of `x` to the other (both ranges are 0 to 1 by default). The curve stays within `y`. */
export function curve(options: CurveOptions): Gene<Curve> {
  requireKnown('gene.curve', 'option', options, ['keys', 'x', 'y', 'trend']);
  const { keys, trend } = options;
  requireWhole('gene.curve: keys', keys, 2, 100);
  const [left, right] = endsOf('x', options.x);
  const [bottom, top] = endsOf('y', options.y);
  requireTrend('gene.curve', trend);
  const direction = trend === 'rising' ? 1 : trend === 'falling' ? -1 : 0;
  const width = right - left;
  const height = top - bottom;
  const gap = width / (20 * keys);
  const steepest = (2 * (keys - 1) * height) / width;
  requireNumber('gene.curve: the steepest slope that x and y allow', (100 * keys * height) / width);
  const last = keys - 1;

  /** The slopes that keep a key's Bézier handles, and so the curve, in range and true to the trend. */
  function slopeLimits(points: Curve, i: number): [number, number] {
    const { x, y } = points[i];
    let [least, most] = [-Infinity, Infinity];
    for (const other of [points[i - 1], points[i + 1]]) {
      if (!other) continue;
      const reach = (other.x - x) / 3;
      const ends = (direction ? [y, other.y] : [bottom, top]).map((end) => (end - y) / reach);
      least = Math.max(least, Math.min(...ends));
      most = Math.min(most, Math.max(...ends));
    }
    return [least, most];
  }

  /** The nearest valid curve. */
  function settle(rough: Curve): Curve {
    const sorted = [...rough].sort((a, b) => a.x - b.x);
    const ys = sorted.map(({ y }) => clamp(y, bottom, top) + 0);
    if (direction) ys.sort((a, b) => direction * (a - b));
    const points: Keyframe[] = [];
    sorted.forEach(({ x, slope }, i) => {
      const placed = i === 0 ? left : i === last ? right : clamp(x, points[i - 1].x + gap, right - (last - i) * gap);
      points.push({ x: placed + 0, y: ys[i], slope });
    });
    const smoothed = points.map((key, i) =>
      Object.freeze({ ...key, slope: clamp(key.slope, ...slopeLimits(points, i)) + 0 }),
    );
    return Object.freeze(smoothed);
  }

  function mutate(value: Curve, rng: Rng): Curve {
    for (;;) {
      const moved = rng.int(0, last);
      const move = ({ x, y, slope }: Keyframe): Keyframe => ({
        x: moved === 0 || moved === last ? x : clamp(x + (nudge(rng) * width) / 2, left + gap, right - gap),
        y: y + nudge(rng) * height,
        slope: slope + nudge(rng) * 2 * steepest,
      });
      const result = settle(value.map((key, i) => (i === moved ? move(key) : key)));
      if (!sameJson(result, value)) return result;
    }
  }

  // Curves from outside need not span x, and keep their slopes: a designer's own curve is taken as it was drawn.
  function adopt(value: unknown, path: string): Curve {
    const points: Keyframe[] = [];
    for (const [i, given] of requireItems(value, keys, keys, path).entries()) {
      const at = pathTo(path, i);
      const { x, y, slope } = requireFields(given, ['x', 'y', 'slope'], at) as unknown as Keyframe;
      const before = points[i - 1];
      if (![x, y, slope].every(Number.isFinite))
        throw new InvalidValue(at, `is ${quote(given)}, not three finite numbers`);
      if (x < left || x > right) throw new InvalidValue(pathTo(at, 'x'), `is ${x}, outside ${left} to ${right}`);
      if (y < bottom || y > top) throw new InvalidValue(pathTo(at, 'y'), `is ${y}, outside ${bottom} to ${top}`);
      if (before && x <= before.x)
        throw new InvalidValue(pathTo(at, 'x'), `is ${x}, not to the right of the key before`);
      if (direction * slope < 0 || (before && direction * (y - before.y) < 0))
        throw new InvalidValue(at, `is not ${trend}`);
      points.push(Object.freeze({ x: x + 0, y: y + 0, slope: slope + 0 }));
    }
    return Object.freeze(points);
  }

  const heights = (value: Curve): number[] =>
    Array.from({ length: HEIGHTS }, (_, i) => curveAt(value, left + (width * i) / (HEIGHTS - 1)));

  return defineGene<Curve>({
    space: { type: 'curve', keys, heights: { min: bottom + 0, max: top + 0, step: 0, isLog: false } },
    shape: `curve ${[keys, left, right, bottom, top, direction].join(' ')}`,
    sample: (rng) =>
      settle(
        Array.from({ length: keys }, (_, i) => ({
          x: left + (width * (i + rng.float() - 0.5)) / last,
          y: bottom + height * rng.float(),
          slope: (direction ? direction * rng.float() : 2 * rng.float() - 1) * steepest,
        })),
      ),
    cross(a, b, rng) {
      const cut = rng.int(0, keys);
      const splice = (head: Curve, tail: Curve): Curve =>
        cut === 0 ? tail : cut === keys ? head : settle([...head.slice(0, cut), ...tail.slice(cut)]);
      return [splice(a, b), splice(b, a)];
    },
    ...oneTrait(mutate),
    adopt,
    distance(a, b) {
      const others = heights(b);
      return Math.min(1, mean(heights(a).map((y, i) => Math.abs(y - others[i]))) / height);
    },
    coordinates: {
      read: (value) =>
        [
          ...value.map(({ y }) => (y - bottom) / height),
          ...value.map(({ slope }) => clamp(0.5 + slope / (4 * steepest), 0, 1)),
          ...value.slice(1, last).map(({ x }) => (x - left) / width),
        ].map((at) => ({ at, spacing: 0 })),
      write: (value, to) =>
        settle(
          value.map(({ x }, i) => ({
            x: i === 0 || i === last ? x : clamp(left + to[2 * keys + i - 1] * width, left + gap, right - gap),
            y: bottom + to[i] * height,
            slope: (to[keys + i] - 0.5) * 4 * steepest,
          })),
        ),
    },
    observe: (value, path, report) => report(path, { from: left, to: right, heights: heights(value) }),
  });
}

function endsOf(name: string, range: [number, number] = [0, 1]): [number, number] {
  if (!Array.isArray(range) || range.length !== 2 || range[0] === range[1]) {
    throw new Error(`gene.curve: ${name} must be two different numbers, [min, max], but is ${quote(range)}.`);
  }
  requireRange(`gene.curve: ${name}`, ...range);
  return range;
}
