// A game as it is: how near 300 games of Wesnoth come, and how the time to read a data file grows with its size.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gameData } from 'ga-run';
import { needed } from '../support/programs.ts';
import { newFolder, project, ROOT } from '../support/project.ts';
import { holds, median, seconds } from './support.ts';

/** The sample as it stands, but for its target and seed. Its `measure` judges the winner, on 600 games that the search never saw. */
async function wonAfterTuning(wanted, seed) {
  const home = project();
  for (const name of ['wesnoth.ga-run', 'userdata'])
    cpSync(join(ROOT, 'samples/wesnoth', name), home.path(name), { recursive: true });
  home.edit('wesnoth.ga-run', /target\([\d.]+,([^]*)budget: 300/, `target(${wanted},$1budget: 300, seed: ${seed}`);
  home.edit('wesnoth.ga-run', '[data.shipped, run.best.genome]', '[run.best.genome]');
  const { results } = await home.json('wesnoth.ga-run', '--workers', '2');
  if (home.read('ford.patch')) home.git('apply', '--directory=userdata', 'ford.patch');
  return results[1].result.candidates[0].metrics.won.mean;
}

/** The sample's target, and one that lies between two of the game's steps. */
export async function wesnoth({ first }) {
  needed('wesnoth');
  const rows = [];
  for (const wanted of [0.7, 0.6]) {
    const won = [];
    for (let seed = first; seed < first + 5; seed++) won.push(await wonAfterTuning(wanted, seed));
    const off = median(won.map((one) => 100 * Math.abs(one - wanted)));
    rows.push({
      target: wanted,
      'the winners win': won.map((one) => one.toFixed(3)).join(', '),
      'median points off': off.toFixed(1),
      holds: holds(off <= 5),
    });
  }
  return rows;
}

/** Each gives a unit's text, what stands around all of them, and the place of the last unit's health. */
const FORMATS = {
  json: [(i) => `  { "name": "u${i}", "hp": ${i}, "speed": 1.5 },\n`, '[\n', ']', (i) => [{ name: `u${i}` }, 'hp']],
  yaml: [(i) => `- name: u${i}\n  hp: ${i}\n  speed: 1.5\n`, '', '', (i) => [{ name: `u${i}` }, 'hp']],
  toml: [
    (i) => `[[unit]]\nname = "u${i}"\nhp = ${i}\nspeed = 1.5\n\n`,
    '',
    '',
    (i) => ['unit', { name: `u${i}` }, 'hp'],
  ],
  xml: [
    (i) => `  <unit name="u${i}" hp="${i}"><speed>1.5</speed></unit>\n`,
    '<units>\n',
    '</units>',
    (i) => ['units', 'unit', { name: `u${i}` }, 'hp'],
  ],
  ini: [(i) => `[unit]\nname=u${i}\nhp=${i}\nspeed=1.5\n\n`, '', '', (i) => ['unit', { name: `u${i}` }, 'hp']],
  csv: [(i) => `u${i},${i},1.5,a unit that walks\n`, 'name,hp,speed,note\n', '', (i) => [{ name: `u${i}` }, 'hp']],
  lua: [(i) => `units.u${i} = { hp = ${i}, speed = 1.5 }\n`, '', '', (i) => new RegExp(`u${i} = \\{ hp = (\\d+)`)],
};

export async function dataFiles() {
  const [folder, rows] = [newFolder(), []];
  for (const [format, [unit, head, foot, at]] of Object.entries(FORMATS)) {
    const times = [];
    for (const megabytes of [2, 20]) {
      const units = [];
      for (let size = 0; size < 1e6 * megabytes; size += units.at(-1).length) units.push(unit(units.length));
      writeFileSync(join(folder, `units.${format}`), head + units.join('') + foot);
      const last = units.length - 1;
      async function readAndDiff() {
        const data = await gameData(folder, { hp: { file: `units.${format}`, at: at(last) } });
        if (data.shipped.hp !== last || !data.diff({ hp: 7 })) throw new Error(`It misread the ${format}.`);
      }
      const runs = [];
      while (runs.length < 5) runs.push(await seconds(readAndDiff));
      times.push(median(runs));
    }
    const ratio = times[1] / times[0];
    rows.push({
      format,
      's for 2 MB': times[0].toFixed(2),
      's for 20 MB': times[1].toFixed(2),
      ratio: ratio.toFixed(1),
      holds: holds(ratio <= 12),
    });
  }
  return rows;
}
