import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { gene, ladder, optimizer } from 'ga-run';
import { viewsOfRecords } from '../../src/actions/event-views.ts';
import { printRecord } from '../../src/records/print.ts';
import { parseRecord, readRecords } from '../../src/records/read.ts';
import { createNamer } from '../../src/records/record.ts';
import { viewText } from '../../src/views/text.ts';
import { notebook, project, ROOT } from '../support/project.ts';
import { itInAll } from '../support/tiers.ts';

const KEPT = `${ROOT}/test/fixtures/format-1`;
const stored = readRecords(`${KEPT}/kept.runs`);
const textOf = ({ id, record }) =>
  viewText(viewsOfRecords([{ id, cell: 0, shown: { name: id, report: record } }])[0].view);

describe('what format 1 stored', () => {
  it('opens whole', () => {
    assert.equal(stored.length, 12);
    for (const one of stored) {
      assert.deepEqual(JSON.parse(printRecord(one.record)), JSON.parse(one.text));
      assert.match(textOf(one), /trials.*from its record/);
    }
  });

  it('resumes, as snapshots', () => {
    const saved = JSON.parse(readFileSync(`${KEPT}/snapshots.json`, 'utf8'));
    const search = optimizer({ genome: gene.int(1, 100) }, { population: 3, resume: saved.optimizer });
    search.tell(search.ask());
    assert.deepEqual(
      search.history.map(({ generation }) => generation),
      [0, 1],
    );
    assert.equal(ladder([], { winRatio: 0.5, k: 20, resume: saved.ladder }).rating('player'), 1010);
  });

  it('resumes alike whether a tally holds a cell or a bare number', () => {
    const { bareTallies } = JSON.parse(readFileSync(`${KEPT}/snapshots.json`, 'utf8'));
    const inCells = JSON.parse(JSON.stringify(bareTallies), (key, held) =>
      key === 'cells' ? held.map((x) => [{ n: 1, sum: x, m2: 0, min: x, max: x, binary: false }]) : held,
    );
    const [cells, bare] = [inCells, bareTallies].map((resume) => {
      const search = optimizer({ genome: gene.int(1, 100) }, { population: 3, resume });
      search.tell(search.ask());
      return search.history;
    });
    assert.deepEqual([bare.length, bare[0].best, bare[0].mean, bare[0].worst], [2, 93, 41, 7]);
    assert.deepEqual(bare, cells);
  });
});

describe('what format 2 stored', () => {
  it('opens whole', () => {
    const all = ['format-2/kept', 'format-2-calls/calls'].flatMap((name) =>
      readRecords(`${ROOT}/test/fixtures/${name}.runs`),
    );
    assert.equal(all.length, 41);
    for (const one of all) {
      assert.deepEqual(JSON.parse(printRecord(one.record)), JSON.parse(one.text));
      assert.match(textOf(one), /from its record/);
    }
  });
});

describe('what format 3 stores', () => {
  it('has the digests of engine 3. If this fails, a seed gives other results: raise ENGINE', async () => {
    const { code, stdout } = await project().run('verify', `${ROOT}/test/fixtures/format-3/kept.ga-run`);
    assert.equal(stdout.match(/: same$/gm).length, 23, stdout);
    assert.equal(code, 0);
  });
});

describe('a record', () => {
  it('with a value of the wrong type is refused, by the path to it', () => {
    const FREE = ['genome', 'champion', 'winner', 'params', 'settings', 'at', 'values'];
    const leavesOf = (value, path) =>
      typeof value === 'object' && value !== null
        ? Object.entries(value).flatMap(([key, part]) => (FREE.includes(key) ? [] : leavesOf(part, [...path, key])))
        : [path];
    const law = fc.property(fc.constantFrom(...stored), fc.nat(), ({ text }, where) => {
      const json = JSON.parse(text);
      const leaves = leavesOf(json, []);
      const path = leaves[where % leaves.length];
      path.slice(0, -1).reduce((part, key) => part[key], json)[path.at(-1)] = [[]];
      const { fault } = parseRecord('r', Buffer.from(JSON.stringify(json)));
      assert.ok(fault?.startsWith(`The record r.json is damaged at ${path[0]}`), `${path}: ${fault}`);
    });
    fc.assert(law, { seed: 1, numRuns: 1000 });
  });

  it('that is cut short is refused as no JSON', () => {
    const law = fc.property(fc.constantFrom(...stored), fc.nat(), ({ text }, where) => {
      const { fault } = parseRecord('r', Buffer.from(text.slice(0, where % (text.length - 2))));
      assert.match(fault, /^The record r.json is not valid JSON/);
    });
    fc.assert(law, { seed: 1 });
  });

  it('whose parts do not fit together is named, and not drawn', () => {
    const { record } = stored.find(({ id }) => id === 'noisy');
    const [winner] = record.result.finalists;
    const spoilt = { ...record, result: { ...record.result, finalists: [{ ...winner, cases: {} }] } };
    assert.match(textOf({ id: 'r', record: spoilt }), /^Warning: The record r.json is damaged/);
  });

  it('of a later format asks for a later version', () => {
    assert.match(parseRecord('r', Buffer.from('{ "format": 4 }')).fault, /needs a newer ga-run/);
  });

  it('is refused if no release wrote its format and its engine together', () => {
    const faultOf = (format, engine) =>
      parseRecord('r', Buffer.from(JSON.stringify({ ...JSON.parse(stored[0].text), format, engine }))).fault;
    for (const pair of [
      [2, 1],
      [3, 2],
      [1, 2],
      [2, 3],
      [1, 0],
    ])
      assert.match(faultOf(...pair), /which no release of ga-run wrote/);
    for (const pair of [
      [1, 1],
      [2, 2],
      [3, 3],
      [3, 4],
    ])
      assert.equal(faultOf(...pair), undefined);
  });

  it('past the limit is refused unread', () => {
    assert.match(readRecords(project({ 'big.json': Buffer.alloc(100_000_001) }).folder)[0].fault, /limit of 100 MB/);
  });

  it('has a safe name of its own', () => {
    assert.deepEqual(['../a b', 'A b', 'a-b-2', 'con', '?'].map(createNamer()), [
      'a-b',
      'A-b-2',
      'a-b-2-2',
      'con_',
      'run',
    ]);
  });

  itInAll('is small: 100 KB for a run, 500 KB for 27 points of 5 seeds and 100 generations', async () => {
    const { json, records } = project({
      'a.ga-run': notebook({
        Run: `const game = problem({ genome: gene.array(gene.real(0, 1), 100), deterministic: true, fitness: (x) => x.reduce((a, b) => a + b) });
await evolve(game, { algorithm: 'ga', generations: 100 });`,
        Sweep:
          "await sweep(game, { algorithm: 'ga', generations: 100, over: { population: [4, 6, 8], mutation: [0.2, 0.5, 0.9], crossover: [0, 0.1, 0.2] } });",
      }),
    });
    await json('a.ga-run');
    assert.ok(records()['run.json'].length < 100_000);
    assert.ok(records()['sweep.json'].length < 500_000);
  });
});
