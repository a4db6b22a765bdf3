import assert from 'node:assert/strict';
import fc from 'fast-check';
import { createRng, stats } from 'ga-run';
import { portableMath } from '../../src/kernel/thread/portable-math.ts';
import { percentileInterval, sdInterval } from '../../src/numeric/intervals.ts';
import { hashOf } from '../../src/numeric/keys.ts';
import { near } from '../support/numbers.ts';

const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));

describe('random streams', () => {
  it('are unrelated for neighbouring seeds', () => {
    const firsts = times(5000, (seed) => createRng(seed).float());
    near(stats.estimate(firsts).mean, 0.5, 0.015);
    near(stats.pearson(firsts.slice(1), firsts.slice(0, -1)).r, 0, 0.045);
    assert.notEqual(createRng(1).float(), createRng('1').float());
  });

  it('draw evenly, both ends included', () => {
    const rng = createRng('even');
    const [dice, orders] = [times(6000, () => rng.int(1, 6)), times(6000, () => rng.shuffle([1, 2, 3]).join(''))];
    for (const draws of [dice, orders]) {
      assert.equal(new Set(draws).size, 6);
      for (const value of new Set(draws)) near(draws.filter((one) => one === value).length, 1000, 100);
    }
    near(times(6000, () => rng.normal(5, 2)).filter((x) => Math.abs(x - 5) < 2).length / 6000, 0.683, 0.02);
  });

  it('refuse what has no answer', () => {
    assert.throws(() => createRng(1).int(3, 1), /smaller first/);
    assert.throws(() => createRng(1).pick([]), /empty/);
    assert.throws(() => createRng(1).chance(NaN), /NaN/);
  });
});

describe('the hash of JSON', () => {
  it('tells apart genomes that hold the same few values in other places', () => {
    for (const values of [
      [true, false],
      [0, 1],
      [null, false],
      ['a', 'b'],
    ]) {
      const rows = times(1024, (bits) => times(10, (i) => values[(bits >> i) & 1]));
      const objects = rows.map((row) => Object.fromEntries(row.map((value, i) => [`trait${i}`, value])));
      for (const genomes of [rows, objects]) assert.equal(new Set(genomes.map(hashOf)).size, 1024, `${values}`);
    }
    assert.equal(new Set(times(5, (length) => hashOf(times(length, () => 0)))).size, 5);
  });

  it('takes no notice of the order of keys', () => assert.equal(hashOf({ a: 1, b: [2] }), hashOf({ b: [2], a: 1 })));
});

describe('statistics', () => {
  it("give Wilson's interval for booleans and Student's for numbers", () => {
    const share = stats.estimate(times(100, (i) => i < 35));
    near(share.low, 0.263642, 1e-5);
    near(share.high, 0.447456, 1e-5);
    const mean = stats.estimate([1, 2, 3, 4, 5]);
    near(mean.high, 3 + 2.776445 * Math.sqrt(0.5), 1e-5);
    assert.deepEqual(stats.estimate([7]), { mean: 7, low: -Infinity, high: Infinity, trials: 1 });
  });

  it("give Pearson's r and its two-sided p", () => {
    // With two degrees of freedom, p is 1 - |r|.
    const { r, p } = stats.pearson([1, 2, 3, 4], [1, 3, 2, 4]);
    near(r, 0.8, 1e-12);
    near(p, 0.2, 1e-9);
    assert.throws(() => stats.pearson([1, 1, 1], [1, 2, 3]), /every value of x is 1/);
    assert.throws(() => stats.pearson([1, 2, 3], [1, 2, 3, 4]), /needs pairs/);
  });

  it('drop zeros and correct for ties in signed ranks', () => {
    // Differences 0, 1, -1, 2, 3: the negative rank is 1.5 against 5 expected, with variance 7.5 - 6/48.
    const { z, p } = stats.wilcoxon([5, 4.2, 2.2, 7, 8], [5, 3.2, 3.2, 5, 5]);
    near(z, -3.5 / Math.sqrt(7.375), 1e-12);
    near(p, 0.1975, 1e-4);
  });

  it('hold the true percentile and spread of skewed values about 95 times in 100', () => {
    const rng = createRng('coverage');
    const held = times(600, () => {
      const values = times(400, () => -Math.log(1 - rng.float())).sort((a, b) => a - b);
      const { mean } = stats.estimate(values);
      const sd = Math.sqrt(values.reduce((all, x) => all + (x - mean) ** 2, 0) / 399);
      const holds = ([low, high], truth) => low <= truth && truth <= high;
      return [holds(percentileInterval(values, 0.9, 0.05), Math.LN10), holds(sdInterval(values, sd, 0.05), 1)];
    });
    for (const i of [0, 1]) near(held.filter((both) => both[i]).length / 600, 0.95, 0.03);
  });

  it("of a standard deviation are Bonett's, with the kurtosis about a trimmed mean", () => {
    // Two of these eight are trimmed at each end, which leaves a mean of 4.5.
    const values = [1, 2, 3, 4, 5, 6, 7, 28];
    const [squares, fourths] = [
      [7, 2],
      [4.5, 4],
    ].map(([centre, power]) => values.reduce((all, x) => all + (x - centre) ** power, 0));
    const [z, sd] = [1.959963984540054, Math.sqrt(squares / 7)];
    const c = 8 / (8 - z);
    const error = c * Math.sqrt(((8 * fourths) / squares ** 2 - 5 / 8) / 7);
    sdInterval(values, sd, 0.05).forEach((end, i) =>
      near(end, Math.sqrt(c * sd ** 2 * Math.exp((2 * i - 1) * z * error)), 1e-9),
    );
  });
});

describe('portable maths', () => {
  it("agrees with the language's own, to rounding and at every special value", () => {
    assert.equal(Object.keys(portableMath).length, 22);
    const value = fc.oneof(fc.double({ min: -50, max: 50 }), fc.constantFrom(0, -0, 1, -1, Infinity, -Infinity, NaN));
    for (const [name, portable] of Object.entries(portableMath)) {
      const law = fc.property(value, value, (x, y) => {
        const [ours, native] = [portable(x, y), Math[name](x, y)];
        if (native === 0 || !Number.isFinite(native)) assert.equal(ours, native, name);
        else near(ours, native, 1e-13 * Math.abs(native) + 1e-320);
      });
      fc.assert(law, { seed: 1, numRuns: 500 });
    }
  });

  it('coerces, and takes what `**` and hypot take', () => {
    const { pow, hypot, log10, exp } = portableMath;
    assert.deepEqual(
      [pow(2n, 70n), pow('3', 2), hypot(2, 3, 6), hypot(), log10(1000), exp(null)],
      [1n << 70n, 9, 7, 0, 3, 1],
    );
  });
});
