// A growing collection of numbers, held as a few sorted lists, longest first. Adding to it and reading a percentile
// both take logarithmic time, where one list would be copied and sorted again at every step.

export type SortedRuns = readonly (readonly number[])[];

/** A run is merged into the one before it unless that is so many times as long. */
const GROWTH = 8;

function merge(a: readonly number[], b: readonly number[]): number[] {
  const merged: number[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length;)
    merged.push(j === b.length || (i < a.length && a[i] <= b[j]) ? a[i++] : b[j++]);
  return merged;
}

/** Neither argument is changed, and the result shares their long runs. */
export function joinRuns(a: SortedRuns, b: SortedRuns): SortedRuns {
  const joined: (readonly number[])[] = [];
  for (let run of [...a, ...b].sort((x, y) => y.length - x.length)) {
    while (joined.length > 0 && joined.at(-1)!.length < GROWTH * run.length) run = merge(joined.pop()!, run);
    joined.push(run);
  }
  return joined;
}

/** The first index from 0 to `length` at which `holds` is true, given that it stays true from there on. */
function firstWhere(length: number, holds: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The value that has `rank` others below it. */
function valueAt(runs: SortedRuns, rank: number): number {
  if (runs.length === 1) return runs[0][rank];
  const countUpTo = (value: number): number =>
    runs.reduce((all, run) => all + firstWhere(run.length, (i) => run[i] > value), 0);
  return Math.min(...runs.map((run) => run[firstWhere(run.length, (i) => countUpTo(run[i]) > rank)] ?? Infinity));
}

/** Interpolates linearly between the two nearest values. */
export function quantileOfRuns(runs: SortedRuns, share: number): number {
  const position = share * (runs.reduce((all, run) => all + run.length, 0) - 1);
  const below = valueAt(runs, Math.floor(position));
  return below + (position - Math.floor(position)) * (valueAt(runs, Math.ceil(position)) - below);
}
