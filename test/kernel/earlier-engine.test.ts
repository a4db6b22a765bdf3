// `verify` on records that an earlier engine made.
import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { asOfRelease2 } from '../support/earlier.ts';
import { notebook, project, ROOT } from '../support/project.ts';
import { itIf, itInAll } from '../support/tiers.ts';

function copyOf(fixture) {
  const copy = project();
  cpSync(`${ROOT}/test/fixtures/${fixture}`, copy.folder, { recursive: true });
  return copy;
}

async function verified({ run }, name) {
  const { code, stdout } = await run('verify', `${name}.ga-run`, '--json');
  const [{ records, files }] = JSON.parse(stdout).notebooks;
  const entries = [...records, ...files].map(({ record, file, status }) => [record ?? file, status]);
  return { code, statuses: Object.fromEntries(entries), causes: records.map(({ cause }) => cause).join('\n') };
}

describe('verify on the records of engine 1', () => {
  it('measures their candidates again, says so, and leaves sweeps, duels and waves unchecked', async () => {
    const { code, statuses, causes } = await verified(project({}, `${ROOT}/test/fixtures/format-1`), 'kept');
    const withStatus = (wanted) => Object.keys(statuses).filter((id) => statuses[id] === wanted);
    assert.deepEqual(withStatus('not checked'), ['sweep', 'duel', 'wave']);
    assert.equal(withStatus('same').length, 9);
    assert.match(causes, /only its confirming trials were played again/);
    assert.equal(code, 0);
  });

  it('returns the recorded result, and checks nothing after a field that the record lacks', async () => {
    const { code, statuses, causes } = await verified(copyOf('format-1-inputs'), 'inputs');
    assert.deepEqual(statuses, {
      tune: 'same',
      measure: 'same',
      check: 'same',
      'after-the-history': 'not checked',
      'best.json': 'same',
    });
    assert.match(causes, /the notebook reads history of "tune"/);
    assert.equal(code, 0);
  });

  it('fails on an edit to a record of today that it cannot reach, and a run keeps the edited one', async () => {
    const copy = copyOf('format-1-inputs');
    const old = copy.read('inputs.runs/tune.json');
    await copy.json('inputs.ga-run');
    copy.write('inputs.runs/tune.json', old);
    assert.equal((await verified(copy, 'inputs')).statuses['after-the-history'], 'not checked');
    copy.edit('inputs.runs/after-the-history.json', /("genome":\{"bias":0\.)/, '$11');
    const { code, statuses, causes } = await verified(copy, 'inputs');
    assert.deepEqual([code, statuses['after-the-history']], [1, 'different']);
    assert.match(causes, /it was edited after the run that wrote it/);
    assert.match((await copy.json('inputs.ga-run')).stderr, /kept as inputs.runs\/.removed\/after-the-history.2.json/);
  });

  it('plays only the trials that confirmed the winner', async () => {
    const { json, edit, start, path, read } = project({
      'a.ga-run': notebook({
        Tune: `import { appendFileSync } from 'node:fs';
const fitness = (x, { rng }) => (process.env.TALLY && appendFileSync(process.env.TALLY, '.'), rng.chance(x));
await evolve(problem({ genome: gene.real(0, 1), fitness, goal: target(0.4, { within: 0.1 }) }), { budget: 2000 });`,
      }),
    });
    const [{ result }] = (await json('a.ga-run')).results;
    edit('a.runs/tune.json', /^[^]*$/, asOfRelease2);
    assert.equal((await start(['verify', 'a.ga-run'], { env: { TALLY: path('tally') } }).ended).code, 0);
    assert.equal(read('tally').length, result.finalists[0].metrics.fitness.trials);
  });

  const SPOILT = {
    'an edited winner': ['inputs.runs/tune.json', /("genome":\{"bias":0\.)\d/, '$19', 'tune', 'different'],
    'a winner outside its gene': ['inputs.runs/tune.json', /("genome":\{"bias":)0/, '$17', 'tune', 'different'],
    'an edited mean': ['inputs.runs/check.json', /("mean":0\.\d\d)/, '$11', 'check', 'different'],
    'an edited band': ['inputs.runs/tune.json', '[3,5]', '[3,6]', 'tune', 'different'],
    'an edited sheet': ['units.csv', '2', '2.0', 'tune', 'stale'],
    'an edited simulator': ['game/main.mjs', 'import', ' import', 'after-the-history', 'stale'],
  };
  for (const [name, [file, from, to, id, status]] of Object.entries(SPOILT)) {
    itIf(['an edited winner', 'an edited sheet'].includes(name))(`fails with ${name}`, async () => {
      const copy = copyOf('format-1-inputs');
      copy.edit(file, from, to);
      const { code, statuses } = await verified(copy, 'inputs');
      assert.deepEqual([code, statuses[id]], [1, status]);
    });
  }

  it("goes by that engine's rules for inputs, and compares no interval", async () => {
    const copy = copyOf('format-1-inputs');
    rmSync(copy.path('game/.settings'));
    copy.edit('inputs.runs/measure.json', /("low":0\.)\d/, '$10');
    copy.edit('best.json', /("low": \d)/, '$10');
    const { code, statuses } = await verified(copy, 'inputs');
    assert.deepEqual([code, statuses['best.json']], [0, 'not checked']);
  });

  itInAll('keeps such a record when a run replaces it', async () => {
    const copy = copyOf('format-1-inputs');
    const old = copy.read('inputs.runs/tune.json');
    assert.match((await copy.json('inputs.ga-run')).stderr, /kept as inputs.runs\/.removed\/tune.json/);
    assert.equal(copy.read('inputs.runs/.removed/tune.json'), old);
    const { code, causes } = await verified(copy, 'inputs');
    assert.deepEqual([code, causes.trim()], [0, '']);
  });
});

/** Makes the first number after `from` another. */
const nudged = (from) => (text) =>
  text.replace(new RegExp(`(${from})(\\d+)`), (_, before, n) => before + (Number(n) - 7));

/** Edits each record, and gives the status that each then has. */
async function statusesAfter(copy, name, edits) {
  for (const [id, edit] of Object.entries(edits)) copy.edit(`${name}.runs/${id}.json`, /^[^]*$/, edit);
  const { code, statuses } = await verified(copy, name);
  assert.equal(code, 1);
  return Object.fromEntries(Object.keys(edits).map((id) => [id, statuses[id]]));
}

const allDifferent = (edits) => Object.fromEntries(Object.keys(edits).map((id) => [id, 'different']));

describe('verify on the records of engine 2', () => {
  it('passes on every call, and leaves only sweeps, duels and waves unchecked', async () => {
    for (const [fixture, name, count] of [
      ['format-2-calls', 'calls', 25],
      ['format-2', 'kept', 19],
    ]) {
      const { code, statuses } = await verified(project({}, `${ROOT}/test/fixtures/${fixture}`), name);
      const others = Object.entries(statuses).filter(([, status]) => status !== 'same');
      assert.deepEqual(
        others,
        ['sweep', 'duel', 'wave'].map((id) => [id, 'not checked']),
      );
      assert.deepEqual([code, Object.keys(statuses).length], [0, count]);
    }
  });

  it('fails on an edited winner in each kind of record', async () => {
    const hp = nudged('"genome":\\{"hp":');
    const edge = (text) => text.replace(/("genome":\{"edge":)(\d+)/, (_, before, n) => before + (n < 20 ? 35 : 5));
    const BY_HP = [
      'evolve-after',
      'explain-after',
      'patch-after',
      'patch-unneeded',
      'patch-exact',
      'explore-after',
      'explore-exact',
      'measure-duel',
      'measure-wave',
    ];
    const edits = {
      ...Object.fromEntries(BY_HP.map((id) => [id, hp])),
      ...Object.fromEntries(['hunt-measure', 'hunt-patch', 'hunt-after'].map((id) => [id, edge])),
      'check-roster': nudged('"might":'),
    };
    assert.deepEqual(await statusesAfter(copyOf('format-2-calls'), 'calls', edits), allDifferent(edits));
  });

  itInAll('fails on an edited edit, worst case or verdict', async () => {
    const edits = {
      patch: nudged('"now":'),
      'hunt-check': (text) =>
        text.replace(/("worst":\[\{.*?"value":)[\d.]+,"low":[\d.]+,"high":[\d.]+/, '$10.1,"low":0.09,"high":0.11'),
      'hunt-measure': (text) => text.replaceAll(/"verdict":"(missed|unsure)"/g, '"verdict":"met"'),
    };
    assert.deepEqual(await statusesAfter(copyOf('format-2-calls'), 'calls', edits), allDifferent(edits));
  });
});

describe("verify on today's sweeps, duels and waves, once the engine has risen", () => {
  function earlier() {
    const copy = copyOf('format-3');
    for (const [name, text] of Object.entries(copy.records('kept')))
      copy.write(`kept.runs/${name}`, asOfRelease2(text));
    return copy;
  }

  it('plays their confirmations again', async () => {
    const { code, statuses, causes } = await verified(earlier(), 'kept');
    const { playtest, calibrate, ...others } = statuses;
    assert.deepEqual(
      [code, playtest, calibrate, ...new Set(Object.values(others))],
      [0, 'not checked', 'not checked', 'same'],
    );
    assert.equal(causes.match(/only its confirming trials/g).length, 21);
  });

  it('fails on an edited winner', async () => {
    /** Gives the winner the value of another genome, wherever the record holds it. */
    const replaced = (pick) => (text) => {
      const record = JSON.parse(text);
      const [winner, other] = pick(record).map((genome) => JSON.stringify(genome));
      return JSON.stringify(record).replaceAll(winner, other);
    };
    const ofField = replaced(({ field: { genomes } }) => [
      genomes[0],
      genomes.findLast((one) => !isDeepStrictEqual(one, genomes[0])),
    ]);
    const edits = {
      sweep: replaced(({ points }) => [points[0].winner, points.at(-1).winner]),
      duel: ofField,
      wave: ofField,
    };
    assert.deepEqual(await statusesAfter(earlier(), 'kept', edits), allDifferent(edits));
  });
});
