// Which tests run. `npm test` has every kind of test, `npm run test:all` has every test, and `npm run bench` repeats
// the studies on all their seeds.
import assert from 'node:assert/strict';
import binomialCdf from '@stdlib/stats-base-dists-binomial-cdf';
import { sum } from '../../src/numeric/math.ts';

export const isAll = process.env.GA_RUN_TIER === 'all';
const isBench = process.env.GA_RUN_TIER === 'bench';

/** For one of a table of tests. Outside `test:all`, the others are listed as pending. */
export const itIf = (isQuick) => (isQuick || isAll ? it : it.skip);

export const itInAll = (...test) => itIf(false)(...test);

export const describeInAll = (...suite) => (isAll ? describe : describe.skip)(...suite);

/** `npm test` tries the newest, beside the Node that runs it. */
export const OTHER_NODES = isAll ? ['node20', 'node22', 'node24', 'node26'] : ['node26'];

export const STUDY = '(a study)';

/** A test over `few` seeds, which the benchmark runs over `many`. `body` is given the number. */
export const study = (title, { few, many }, body) => it(`${title} ${STUDY}`, () => body(isBench ? many : few));

const LUCK = 0.025;

/**
 * That the share of true values lies within the limits. The benchmark takes them as they are. On a test's few seeds, it
 * fails only where a chance within them would give such a share less than once in 40.
 */
export function assertShare(values, { least = 0, most = 1 }) {
  const [count, all] = [values.filter(Boolean).length, values.length];
  const isTooLow = (n) => n / all < least && (isBench || binomialCdf(n, all, least) < LUCK);
  const isTooHigh = (n) => n / all > most && (isBench || binomialCdf(all - n, all, 1 - most) < LUCK);
  assert.ok(isTooLow(0) || isTooHigh(all), `${all} values are too few to fail`);
  assert.ok(!isTooLow(count) && !isTooHigh(count), `${count} of ${all}, wanted from ${least} to ${most}`);
}

/** That the mean of independent values lies near what is wanted. A test allows two standard errors more than the benchmark. */
export function assertMean(values, wanted, within) {
  const mean = sum(values) / values.length;
  const error = Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / (values.length - 1) / values.length);
  assert.ok(Math.abs(mean - wanted) < within + (isBench ? 0 : 2 * error), `${mean}, wanted ${wanted} ± ${within}`);
}
