// The wesnoth sample, with the real game.
import assert from 'node:assert/strict';
import { cpSync, readdirSync } from 'node:fs';
import { needs } from '../support/programs.ts';
import { project, ROOT } from '../support/project.ts';

const GUARD = 'userdata/data/add-ons/Ford/units/Guard.cfg';

function copied() {
  const home = project();
  cpSync(`${ROOT}/samples/wesnoth`, home.folder, { recursive: true, filter: (path) => !path.endsWith('.cache') });
  return home;
}

describe('the wesnoth sample', () => {
  it('connects the game in at most 15 lines, with no file of glue', () => {
    const { read, folder } = copied();
    assert.ok(/^const data = [^]*?^\s*$/m.exec(read('wesnoth.ga-run'))[0].trim().split('\n').length <= 15);
    assert.deepEqual(readdirSync(folder).sort(), ['ford.patch', 'userdata', 'wesnoth.ga-run', 'wesnoth.runs']);
  });

  it('plays real games with the numbers that it is given, and leaves its files alone', async function () {
    needs(this, 'wesnoth');
    const { json, edit, read, path } = copied();
    const [guard, files] = [read(GUARD), readdirSync(path('userdata'), { recursive: true })];
    const weak = '{ ...data.shipped, guardHealth: 1, guardDamage: 1 }';
    const strong = '{ ...data.shipped, guardHealth: 500, guardDamage: 99 }';
    edit(
      'wesnoth.ga-run',
      /^\/\/ %% Tune the ford[^]*/m,
      `// %% Play\nconsole.log(JSON.stringify(await Promise.all([${weak}, ${strong}, ${weak}, ${strong}].map(game))));`,
    );
    const { stderr } = await json('wesnoth.ga-run');
    assert.ok(stderr.includes(JSON.stringify([false, true, false, true].map((won) => ({ won })))), stderr);
    assert.deepEqual([read(GUARD), readdirSync(path('userdata'), { recursive: true })], [guard, files]);
  });

  it('has a patch that git takes, after which its records say that the winner was applied', async () => {
    const { git, run, read } = copied();
    git('apply', '--directory=userdata', 'ford.patch');
    const [{ genome }] = JSON.parse(read('wesnoth.runs/tune-the-ford.json')).result.finalists;
    assert.match(
      read(GUARD),
      new RegExp(`hitpoints=${genome.guardHealth}\n[^]*damage=${genome.guardDamage}   # per strike`),
    );
    await run('report', 'wesnoth.ga-run');
    assert.match(read('wesnoth.report.html'), /Applied: the game/);
    assert.doesNotMatch(read('wesnoth.report.html'), /Stale: /);
  });
});
