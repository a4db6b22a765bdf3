// One set of laws, for every kind of gene.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { createRng, curveAt, gene } from 'ga-run';
import { dimensionsOf, readCoordinates } from '../../src/genome/coordinates.ts';
import { kindOf } from '../../src/genome/define.ts';
import { givenGenome } from '../../src/genome/given-genome.ts';
import { eachTrait } from '../../src/genome/kind.ts';
import { traitsOf } from '../../src/genome/space.ts';

const within = (low, high) => (x) => typeof x === 'number' && x >= low && x <= high;
const among = (values) => (x) => values.some((value) => JSON.stringify(value) === JSON.stringify(x));
const allDiffer = (values) => new Set(values).size === values.length;
const heights = (curve) => Array.from({ length: 101 }, (_, i) => curveAt(curve, i / 10));
const isCurve = (curve) =>
  curve.length === 4 &&
  curve.every((key, i) => i === 0 || key.x > curve[i - 1].x) &&
  heights(curve).every(within(-1 - 1e-9, 3 + 1e-9));
const parity = {
  sample: (rng) => 2 * rng.int(0, 3),
  mutate: (value, rng) => (value + 2 * rng.int(1, 3)) % 8,
  cross: (a, b) => [b, a],
};

/** Each gene, a test of its values that owes nothing to it, and how many values it has, if they can be counted. */
const LEAVES = {
  real: [gene.real(-2, 5), within(-2, 5)],
  'real on a log scale': [gene.real(0.01, 100, { log: true }), within(0.01, 100)],
  'real in steps': [gene.real(0, 0.5, { step: 0.1 }), among([0, 0.1, 0.2, 0.3, 0.4, 0.5]), 6],
  int: [gene.int(-1, 3), among([-1, 0, 1, 2, 3]), 5],
  'int in steps': [gene.int(1, 10, { step: 4 }), among([1, 5, 9]), 3],
  'int on a log scale': [gene.int(1, 6, { log: true }), among([1, 2, 3, 4, 5, 6]), 6],
  'int of one value': [gene.int(5, 5), among([5]), 1],
  bool: [gene.bool(), among([true, false]), 2],
  choice: [gene.choice(['a', null, { b: 1 }]), among(['a', null, { b: 1 }]), 3],
  fixed: [gene.fixed({ x: [1] }), among([{ x: [1] }]), 1],
  allocation: [
    gene.allocation(['a', '__proto__', 'c'], 3),
    (x) => Object.values(x).every(among([0, 1, 2, 3])) && x.a + x['__proto__'] + x.c === 3,
    10,
  ],
  permutation: [gene.permutation([1, 2, 2, 3]), (x) => x.toSorted().join() === '1,2,2,3', 12],
  curve: [gene.curve({ keys: 4, x: [0, 10], y: [-1, 3] }), isCurve],
  'rising curve': [
    gene.curve({ keys: 4, x: [0, 10], y: [-1, 3], trend: 'rising' }),
    (x) => isCurve(x) && heights(x).every((y, i, all) => i === 0 || y >= all[i - 1] - 1e-9),
  ],
  'rising array': [
    gene.array(gene.int(1, 3), 3, { trend: 'rising' }),
    (x) => x.length === 3 && x.every(among([1, 2, 3])) && x[0] <= x[1] && x[1] <= x[2],
    10,
  ],
  'falling array': [
    gene.array(gene.choice([5, 10, 100]), 2, { trend: 'falling' }),
    (x) => x.length === 2 && x.every(among([5, 10, 100])) && x[0] >= x[1],
    6,
  ],
  variants: [
    gene.oneOf({
      bow: gene.object({ range: gene.int(5, 6) }),
      axe: gene.object({ range: gene.fixed(1), heavy: gene.bool() }),
      fist: gene.object({}),
    }),
    among([
      ...[5, 6].map((range) => ({ kind: 'bow', range })),
      ...[true, false].map((heavy) => ({ kind: 'axe', range: 1, heavy })),
      { kind: 'fist' },
    ]),
    5,
  ],
  custom: [gene.custom(parity), among([0, 2, 4, 6]), 4],
  'an operator that is sometimes wrong': [
    gene.int(0, 3).with({ mutate: (value, rng) => value + rng.int(-5, 5) }),
    among([0, 1, 2, 3]),
    4,
  ],
  'list with unique keys': [
    gene.list(gene.object({ id: gene.int(1, 3) }), { min: 1, max: 3, uniqueBy: ['id'] }),
    (x) => within(1, 3)(x.length) && x.every(({ id }) => among([1, 2, 3])(id)) && allDiffer(x.map(({ id }) => id)),
    15,
  ],
};

const NESTS = {
  '': (leaf) => leaf,
  ' in an object': ([one, is, n]) => [
    gene.object({ one, on: gene.bool() }),
    (x) => Object.keys(x).join() === 'one,on' && is(x.one) && typeof x.on === 'boolean',
    2 * n,
  ],
  ' in an array': ([one, is, n]) => [gene.array(one, 2), (x) => x.length === 2 && x.every(is), n * n],
  ' in objects in a list': ([one, is, n]) => [
    gene.list(gene.object({ one }), { min: 0, max: 2 }),
    (x) => x.length <= 2 && x.every((item) => is(item.one)),
    1 + n + n * n,
  ],
};

const isFrozen = (x) => typeof x !== 'object' || x === null || (Object.isFrozen(x) && Object.values(x).every(isFrozen));

describe('the laws of genes', () => {
  for (const [name, leaf] of Object.entries(LEAVES)) {
    it(`hold for ${name}, alone and nested`, () => {
      for (const [where, nest] of Object.entries(NESTS)) {
        const [subject, isValid, values] = nest(leaf);
        function lineage(seed) {
          const rng = createRng(seed);
          const made = [subject.sample(rng), subject.sample(rng)];
          for (let i = 0; i < 4; i++)
            made.push(subject.mutate(made.at(-1), rng), ...subject.cross(made.at(-1), made.at(-2), rng));
          return made;
        }
        const law = fc.property(fc.nat(), (seed) => {
          const made = lineage(seed);
          assert.deepEqual(JSON.parse(JSON.stringify(made)), lineage(seed));
          for (const value of made) assert.ok(isValid(value) && isFrozen(value), `${JSON.stringify(value)}${where}`);
        });
        fc.assert(law, { seed: 1, numRuns: 25 });

        if (!values) continue;
        const rng = createRng(name);
        let last = subject.sample(rng);
        for (const next of [() => subject.sample(rng), () => (last = subject.mutate(last, rng))]) {
          const seen = new Set();
          for (let i = 0; i < 100_000 && seen.size < values; i++) seen.add(JSON.stringify(next()));
          assert.equal(seen.size, values, `every value is reached${where}`);
        }
      }
    });
  }

  it('include that its space has exactly the traits of its values, and holds each value', () => {
    for (const [name, leaf] of Object.entries(LEAVES)) {
      for (const [where, nest] of Object.entries(NESTS)) {
        const [kind, rng] = [kindOf(nest(leaf)[0], name), createRng(name)];
        const [traits, seen] = [new Map(traitsOf(kind.space).map(({ path, space }) => [path, space])), new Set()];
        assert.deepEqual(JSON.parse(JSON.stringify(kind.space)), kind.space);
        for (let i = 0; i < 50; i++) {
          const genome = kind.sample(rng);
          assert.ok([NaN, readCoordinates(kind, genome).length].includes(dimensionsOf(kind.space)), name + where);
          eachTrait(kind, genome, (_, value, path) => {
            const { type, range, options } = traits.get(path || 'genome');
            seen.add(path || 'genome');
            if (type === 'choice') assert.ok(among(options)(value), name + where);
            if (type !== 'number') return;
            const steps = range.step && (value - range.min) / range.step;
            assert.ok(within(range.min, range.max)(value) && Math.abs(steps - Math.round(steps)) < 1e-9, name + where);
          });
        }
        assert.deepEqual(seen, new Set(traits.keys()), name + where);
      }
    }
  });

  it("include that a space gives a number's true ends and scale, and the variant that a trait belongs to", () => {
    const weapon = gene.oneOf({
      bow: gene.object({ range: gene.int(1, 10, { step: 4, log: true }) }),
      fist: gene.object({}),
    });
    assert.deepEqual(traitsOf(kindOf(gene.object({ weapon }), '').space), [
      { path: 'weapon.kind', space: { type: 'choice', options: ['bow', 'fist'] } },
      {
        path: 'weapon.bow.range',
        space: { type: 'number', range: { min: 1, max: 9, step: 4, isLog: true } },
        parent: { path: 'weapon.kind', variant: 'bow' },
      },
    ]);
  });

  it("include that a given list's items need their traits, however often the list is empty", () => {
    for (const max of [1, 2, 9]) {
      const kind = kindOf(gene.list(gene.object({ hp: gene.int(1, 9) }), { min: 0, max }), '');
      assert.deepEqual(givenGenome(kind, [{ hp: 50 }], 'squad'), [{ hp: 50 }]);
      assert.throws(() => givenGenome(kind, [{}], 'squad'), /squad\[0\].hp is missing/);
    }
  });

  it('let a real reach both ends of its range and all between', () => {
    const [real, rng, seen] = [gene.real(-2, 5), createRng(1), []];
    for (let i = 0; i < 3000; i++) seen.push(real.mutate(seen.at(-1) ?? 0, rng));
    assert.deepEqual([Math.min(...seen), Math.max(...seen)], [-2, 5]);
    assert.equal(new Set(seen.map((x) => Math.floor(10 * x))).size, 71);
  });
});

describe('a wrong gene', () => {
  const WRONG = [
    [() => gene.real(2, 1), /gene.real: min \(2\) is above max \(1\)/],
    [() => gene.int(0.5, 3), /min must be a whole number/],
    [() => gene.real(0, 1, { log: true }), /min must be above 0/],
    [() => gene.real(0, 1, { stepp: 1 }), /no option "stepp". Did you mean "step"/],
    [() => gene.int(0, 9, { log: true }), /gene.int: with log, min must be above 0/],
    [() => gene.array(gene.bool(), 3, { trend: 'rising' }), /the item must be a number/],
    [() => gene.array(gene.int(1, 3), 3, { trend: 'up' }), /must be 'rising' or 'falling', but is "up"/],
    [() => gene.oneOf({}), /a gene for each variant/],
    [() => gene.oneOf({ bow: gene.int(1, 3) }), /"bow" must give an object/],
    [() => gene.oneOf({ bow: gene.object({ kind: gene.bool() }) }), /"bow" has a field "kind"/],
    [() => gene.choice([]), /at least one value/],
    [() => gene.fixed(new Date(0)), /not plain JSON/],
    [() => gene.object({ hp: 5 }), /"hp" must be a gene/],
    [() => gene.allocation(['a', 'a'], 3), /different names/],
    [() => gene.array(gene.array(gene.bool(), 1000), 1000), /1,000,000 traits, and the limit is 100,000/],
    [() => gene.list(gene.int(1, 2), { min: 3, max: 3, uniqueBy: [(x) => x] }).sample(createRng(1)), /cannot find 3/],
    [
      () =>
        gene
          .int(0, 1)
          .with({ sample: () => 7 })
          .sample(createRng(1)),
      /sample operator.*outside 0 to 1/,
    ],
  ];
  for (const [make, message] of WRONG) it(`is refused: ${message.source}`, () => assert.throws(make, message));
});

describe('curveAt', () => {
  it('is cubic Hermite between keys, and flat outside', () => {
    const curve = [
      { x: 0, y: 10, slope: 40 },
      { x: 1, y: 90, slope: 120 },
    ];
    assert.deepEqual(
      [-1, 0.25, 0.5, 2].map((x) => curveAt(curve, x)),
      [10, 22.5, 40, 90],
    );
  });
});
