export function quantile(values, share) {
  const sorted = [...values].sort((a, b) => a - b);
  const at = share * (sorted.length - 1);
  return sorted[Math.floor(at)] + (at % 1) * (sorted[Math.ceil(at)] - sorted[Math.floor(at)]);
}

export const median = (values) => quantile(values, 0.5);

/** What `run` gives for each of `count` seeds, one after another. */
export async function overSeeds(count, run, first = 1) {
  const results = [];
  for (let seed = first; seed < first + count; seed++) results.push(await run(seed));
  return results;
}

export const share = (values) => values.filter(Boolean).length / values.length;

export const percent = (value) => `${(100 * value).toFixed(1)}%`;

export const holds = (condition) => (condition ? 'yes' : 'NO');

export async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

const row = (measure, value, detail, required, isEnough) => ({
  measure,
  value: `${Number(value.toPrecision(3))}${detail ? ` (${detail})` : ''}`,
  required,
  holds: holds(isEnough),
});

export const atLeast = (measure, value, least, detail) => row(measure, value, detail, `≥ ${least}`, value >= least);

export const atMost = (measure, value, most, detail) => row(measure, value, detail, `≤ ${most}`, value <= most);

const SEEDS = 20;

/** For runs so long that twenty must do. */
export const twentySeeds = ({ seeds, first }, run) => overSeeds(Math.min(seeds, SEEDS), run, first);

/** `least` is out of twenty. */
export const inSeeds = (measure, runs, isGood, least, detail) =>
  atLeast(`${measure}, seeds of ${runs.length}`, runs.filter(isGood).length, (least * runs.length) / SEEDS, detail);

export const spread = (values) => `${Math.min(...values)} to ${Math.max(...values)}`;
