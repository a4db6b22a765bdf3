// A game as it is in a notebook: its workers, its cache, and its records once a result is applied.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { applicationsOf } from '../../src/actions/apply.ts';
import { notebook, project } from '../support/project.ts';
import { itInAll } from '../support/tiers.ts';
import { READ, tuned, tuning, UNITS } from './game.ts';

/** The spot check's, and those that show a game to repeat. */
const FEW = 15;
const withBaseline = () => {
  const files = tuning('\n  baseline: data.shipped,');
  return { ...files, 'a.ga-run': files['a.ga-run'].replace('gene.int(2, 4)', 'gene.real(1, 4, { step: 0.5 })') };
};

describe("a notebook that tunes a game's own files", () => {
  it('throws no game away when the winner is applied, or when read changes', async () => {
    const { play, apply, read, edit } = tuned();
    const first = await play();
    assert.ok(first.played >= 80 && first.winner.hp > 60, JSON.stringify(first.winner));
    assert.equal(read('game/units.ini'), UNITS);
    apply();
    assert.equal(
      read('game/units.ini'),
      UNITS.replace('30', first.winner.hp).replace('1.50', `${first.winner.speed}.0`),
    );
    const second = await play();
    assert.ok(second.played < FEW, `${second.played}`);
    assert.deepEqual([second.winner, read('x.patch')], [first.winner, '']);
    edit('a.ga-run', "includes('WON') }", "includes('WON'), lost: log.includes('LOST') }");
    const third = await play();
    assert.ok(third.played < FEW, `${third.played}`);
    const { won, lost } = third.results[0].result.finalists[0].metrics;
    assert.equal(won.mean + lost.mean, 1);
    edit('game/units.ini', 'slow', 'fast');
    assert.ok((await play()).played >= 80);
  });

  it('never takes one game for another when its places change their order', async () => {
    const [a, b] = ['a', 'b'].map((name) => `${name}: { file: '${name}.ini', at: ['n'] }`);
    const { json, edit } = project({
      'game/a.ini': 'n=0\n',
      'game/b.ini': 'n=0\n',
      'a.ga-run': notebook({
        Run: `import { gameData } from 'ga-run';
const data = await gameData('game', { ${a}, ${b} });
const game = simulator({ command: 'cat', args: ['{dir}/a.ini'], protocol: 'log', data, read: (log) => ({ a: Number(log.slice(2)) }) });
const fight = problem({ genome: gene.bool(), fitness: () => game({ a: 1, b: 2 }), repeatable: false });
show((await measure(fight, [true], { trials: 2 }))[0].metrics.a.mean);`,
      }),
    });
    assert.deepEqual((await json('a.ga-run')).shown, [1]);
    edit('a.ga-run', `${a}, ${b}`, `${b}, ${a}`);
    edit('a.ga-run', 'a: 1, b: 2', 'a: 2, b: 1');
    assert.deepEqual((await json('a.ga-run')).shown, [2]);
  });

  itInAll('keeps what a game left in its copy, once read looks there', async () => {
    const { play, edit } = tuned();
    await play();
    edit(
      'a.ga-run',
      READ,
      "(log, { dir }) => ({ won: log.includes('WON'), hp: Number(readFileSync(`${dir}/result`, 'utf8')) })",
    );
    assert.ok((await play()).played >= 80);
    edit('a.ga-run', 'hp: Number', 'twice: 2 * Number');
    const { played, winner, results } = await play();
    assert.ok(played < FEW, `${played}`);
    assert.equal(results[0].result.finalists[0].metrics.twice.mean, 2 * winner.hp);
  });

  it('says that a result was applied, verifies it, and starts anew from its values', async () => {
    const { play, apply, run, read, write, edit } = tuned(withBaseline());
    const { winner } = await play();
    apply();
    const applied = read('game/units.ini');
    for (const text of [applied, applied.replaceAll('\n', '\r\n')]) {
      write('game/units.ini', text);
      const { code, stdout, stderr } = await run('verify', 'a.ga-run');
      assert.match(
        stdout,
        new RegExp(`tune: applied: the game's files now have hp ${winner.hp}.*\n  x.patch: same`),
        stderr,
      );
      assert.equal(code, 0);
    }
    await run('report', 'a.ga-run');
    assert.match(read('a.report.html'), /Applied: the game/);
    assert.doesNotMatch(read('a.report.html'), /Stale: /);

    for (const [from, to] of [
      [`hp=${winner.hp}`, `hp=${winner.hp}0`],
      ['slow', 'fast'],
    ]) {
      write('game/units.ini', applied);
      edit('game/units.ini', from, to);
      assert.match((await run('verify', 'a.ga-run')).stdout, /tune: stale: game has changed/);
    }
    write('game/units.ini', applied);
    assert.deepEqual((await play()).results[0].result.baseline.genome, winner);
  });

  it('calls half of a result stale, and gives the editor the whole to apply', async () => {
    const { play, run, path, edit, write, apply, read } = tuned();
    const { winner, results } = await play();
    const changes = () => applicationsOf(path('a.ga-run'), results[0].result.digest, winner)[0].changes();
    const [{ wanted }] = changes();
    edit('game/units.ini', '30', String(winner.hp));
    assert.match((await run('verify', 'a.ga-run')).stdout, /tune: stale/);
    assert.throws(changes, /game\/units.ini has changed since this result was found/);
    write('game/units.ini', UNITS);
    apply();
    assert.deepEqual([String(wanted), changes()], [read('game/units.ini'), []]);
  });

  itInAll('verifies an applied result where the notebook also imports the file, and has a later record', async () => {
    const files = tuning('\n  baseline: units,');
    files['game/units.json'] = '{"hp": 30, "speed": 2}';
    files['game.sh'] = files['game.sh'].replace(/^hp=.*/, 'hp=$(tr -cs 0-9 " " < "$1/units.json" | cut -d" " -f2)');
    files['a.ga-run'] = files['a.ga-run']
      .replaceAll("'units.ini', at: ['ogre', ", "'units.json', at: [")
      .replace('const data', "import units from './game/units.json';\nconst data")
      .replace('// %% Ship', '// %% Before\nawait measure(fight, [units], { trials: 20 });\n// %% Ship');
    const { play, apply, run } = tuned(files);
    await play();
    apply();
    assert.match((await run('verify', 'a.ga-run')).stdout, /tune: applied.*\n {2}before: same\n {2}x.patch: same/);
  });

  itInAll("may lie in the game's own folder", async () => {
    const { 'game/units.ini': units, ...files } = tuning();
    const { play, edit, git, run } = tuned({
      ...files,
      'units.ini': units,
      'a.ga-run': files['a.ga-run'].replace("gameData('game'", "gameData('.'"),
    });
    await play();
    edit('a.ga-run', '// %% Ship', '// %% Ship it');
    assert.ok((await play()).played < FEW);
    git('apply', 'x.patch');
    assert.match((await run('verify', 'a.ga-run')).stdout, /tune: applied/);
  });

  it('shares one copy of a large file among its workers, and no trial sees what another wrote to it', async () => {
    const files = { ...tuning(), 'game/music': 'x'.repeat(200_000), 'game/saves': 'x'.repeat(200_000) };
    files['game.sh'] +=
      'echo "$1 $(stat -c %i "$1/music")" >> copies.log; echo >> "$1/saves"; sleep 0.02; wc -c < "$1/saves"';
    files['a.ga-run'] = files['a.ga-run']
      .replace("includes('WON') }", "includes('WON'), size: Number(/(\\d+)\\s*$/.exec(log)[1]) }")
      .replace(/const run = [^]*/, 'await measure(fight, [{ hp: 50, speed: 2 }], { trials: 100 });');
    const { play, path } = tuned(files);
    const { results } = await play();
    assert.equal(results[0].result.candidates[0].metrics.size.mean, 200_001);
    const copies = [...new Set(readFileSync(path('copies.log'), 'utf8').trim().split('\n'))].map((line) =>
      line.split(' '),
    );
    assert.deepEqual([copies.length, new Set(copies.map(([, inode]) => inode)).size], [2, 1]);
    assert.throws(() => readFileSync(`${copies[0][0]}/music`), /ENOENT/);
  });
});
