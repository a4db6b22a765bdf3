// Figures and names, as a designer reads them.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { goalTitle, traitTitle } from '../../src/calls/report.ts';
import { specData, specName } from '../../src/views/chart-data.ts';
import { edgeText, plain, spelled, withInterval } from '../../src/views/figures.ts';

describe('a figure', () => {
  for (const [mean, low, high, isShare, text] of [
    [0.3571, 0.3462, 0.3674, true, '35.7% (34.6 to 36.7)'],
    [0.8333, 0.664, 0.927, true, '83% (66 to 93)'],
    [0.9996, 0.9971, 0.99995, true, '99.96% (99.7 to 100.0)'],
    [72.213, 71.862, 72.561, false, '72.2 (71.9 to 72.6)'],
    [1143.2, 1001.7, 1278.1, false, '1140 (1000 to 1280)'],
    [1.234e15, 1.1e15, 1.4e15, false, '1,200,000,000,000,000 (1,100,000,000,000,000 to 1,400,000,000,000,000)'],
    [17 / 60, 17 / 60, 17 / 60, true, '28.3%'],
  ])
    it(`has the digits that its interval supports: ${text}`, () =>
      assert.equal(withInterval({ mean, low, high }, isShare), text));

  it('is never written with an exponent, or with all the digits of a third', () => {
    assert.deepEqual(
      [1e15, 0.00001234, 2.5e30].map((value) => plain(value)),
      ['1,000,000,000,000,000', '0.00001234', '2.5 × 10³⁰'],
    );
    assert.deepEqual([edgeText(17 / 60, true, 0.1), edgeText(0.28335, true, 0.1)], ['28.33%', '28.335%']);
    const law = fc.property(fc.double(), fc.double({ min: 0, noNaN: true }), fc.boolean(), (mean, half, isShare) =>
      assert.doesNotMatch(withInterval({ mean, low: mean - half, high: mean + half }, isShare), /\de|NaN|undefined/),
    );
    fc.assert(law, { seed: 1, numRuns: 2000 });
  });

  it('gives more digits only to the end that lies near an edge', () =>
    assert.equal(
      withInterval({ mean: 0.4638, low: 0.45001, high: 0.47765 }, true, [0.45, 0.55]),
      '46.4% (45.001 to 47.8)',
    ));

  it('stays on its side of an edge, and near its value', () => {
    const number = fc.integer({ min: -1e7, max: 1e7 }).map((n) => n / 1000);
    const law = fc.property(number, fc.integer({ min: 1, max: 1e6 }), number, (mean, size, edge) => {
      const shown = Number(spelled({ mean, low: mean - size / 1000, high: mean + size / 1000 }, false, [edge])[0]);
      assert.ok(mean === edge || Math.sign(shown - edge) === Math.sign(mean - edge));
      assert.ok(Math.abs(shown - mean) <= size / 2999);
    });
    fc.assert(law, { seed: 1, numRuns: 2000 });
  });
});

describe('a name', () => {
  it('of a statistic is in words', () =>
    assert.deepEqual(
      ['p50', 'p90', 'p1', 'p22', 'sd'].map((of) => goalTitle({ metric: 'x', of })),
      [
        'the median of x',
        'the 90th percentile of x',
        'the 1st percentile of x',
        'the 22nd percentile of x',
        'the standard deviation of x',
      ],
    ));

  it("of a list's trait has no empty brackets", () =>
    assert.deepEqual(['[].damage', 'squad[]', 'waves[].units[].hp', '[0]', '[2].hp', 'hp[3]'].map(traitTitle), [
      'damage of each item',
      'each item in squad',
      'hp of each item in units of each item in waves',
      'item 1',
      'item 3: hp',
      'hp[3]',
    ]));
});

describe("the CSV file of a notebook's own chart", () => {
  const panel = (title, speed) => ({
    title,
    data: { values: [{ unit: 'Orc', speed, paint: '#f00', nudge: 4 }] },
    mark: { type: 'bar', dx: { expr: 'datum.nudge' } },
    encoding: { x: { field: 'unit' }, y: { field: 'speed', title: 'Speed' }, color: { field: 'paint', scale: null } },
  });
  const spec = { concat: [panel('Before', 1), panel('After', 2)] };

  it('holds the data and no drawing columns, and is named after its axes', () => {
    assert.deepEqual(specData(spec), [
      ['Panel', 'unit', 'Speed'],
      ['Before', 'Orc', 1],
      ['After', 'Orc', 2],
    ]);
    assert.equal(specName(spec), 'Speed by unit');
  });
});
