// How much of the difference between a generation's members goes with each trait: the correlation ratio, less what
// chance would give (Kelley 1935, "An unbiased correlation ratio measure"), pooled over the generations.
import type { Observation } from '../../genome/kind.ts';
import { ascending, mean, quantile, square, sum } from '../../numeric/math.ts';

/** By goal: the squared differences that a trait accounts for, all of them, and how far luck moves the first. */
export type Squares = [explained: number, total: number, error: number][];

/** Numbers fall into thirds, and so do curves, by their mean height. */
function groupsOf(seen: readonly Observation[]): string[] {
  if (seen.some((one) => typeof one === 'string')) return seen.map(String);
  const values = seen.map((one) => (typeof one === 'object' ? mean(one.heights) : Number(one)));
  const cuts = [1 / 3, 2 / 3].map((share) => quantile(ascending(values), share));
  return values.map((value) => cuts.map((cut) => Math.sign(value - cut)).join());
}

/** `results` has, for each sighting of the trait, its member's value for each goal. */
export function squaresOf(seen: readonly Observation[], results: readonly (readonly number[])[]): Squares {
  const groups = groupsOf(seen);
  return results[0].map((_, goal) => {
    const byGroup = new Map<string, number[]>();
    results.forEach(({ [goal]: value }, i) => {
      if (!Number.isFinite(value)) return;
      if (!byGroup.has(groups[i])) byGroup.set(groups[i], []);
      byGroup.get(groups[i])!.push(value);
    });
    const squares = (values: number[]): number =>
      sum(values.map((value) => value * value)) - square(sum(values)) / values.length;
    const [parts, all] = [[...byGroup.values()], [...byGroup.values()].flat()];
    const [between, free] = [parts.length - 1, all.length - parts.length];
    const centre = mean(all);
    const about = (values: number[]): number => squares(values.map((value) => value - centre));
    const [total, within] = [about(all), sum(parts.map(about))];
    if (free <= 0 || !Number.isFinite(total)) return [0, 0, 0];
    const error = total * Math.sqrt((2 * between) / (free * (all.length + 1)));
    return [total - (within * (between + free)) / free, total, error];
  });
}

/** From 0 to 1, for the goal that the trait moves most. A standard error comes off, so that luck alone gives little. */
export function influenceOf(frames: readonly Squares[]): number {
  const shares = (frames[0] ?? []).map((_, goal) => {
    const [explained, totals, errors] = [0, 1, 2].map((part) => frames.map((frame) => frame[goal][part]));
    return (sum(explained) - Math.sqrt(sum(errors.map(square)))) / sum(totals) || 0;
  });
  return Math.round(1000 * Math.max(0, ...shares)) / 1000;
}
