// What a simulator's protocol adds to a trial, and how the time to read a sheet grows with it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readTable, saveTable, simulator } from 'ga-run';
import writeWorkbook from 'write-excel-file/node';
import { atMost, median, overSeeds, seconds } from './support.ts';

const TRIALS = 2000;
const ECHO = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => console.log('ga-run:' + line))`;
const COLUMNS = { name: 'string', hp: 'number', speed: 'number', flies: 'boolean' };
/** Linear time gives 10, and quadratic 100. */
const MOST_RATIO = 15;

const medianSeconds = async (count, work) => median(await overSeeds(count, () => seconds(work)));

/** A round trip to a simulator that only echoes, less the same trip over a bare pipe. */
async function linesOverhead() {
  const echo = simulator({ command: process.execPath, args: ['-e', ECHO], files: [] });
  const child = spawn(process.execPath, ['-e', ECHO]);
  const bare = (input) => (child.stdin.write(`${JSON.stringify(input)}\n`), once(child.stdout, 'data'));
  const msOf = async (ask) =>
    (1000 / TRIALS) *
    (await seconds(() => overSeeds(TRIALS, (seed) => ask({ boss: { hp: 1240, damage: 23.7 }, seed }))));
  const pairs = (await overSeeds(10, async () => [await msOf(echo), await msOf(bare)])).slice(1);
  child.kill();
  const [ours, pipe] = [0, 1].map((i) => median(pairs.map((pair) => pair[i])));
  return atMost(
    "what the 'lines' protocol adds to a pipe, ms a trial",
    ours - pipe,
    0.2,
    `${ours.toFixed(3)} − ${pipe.toFixed(3)}`,
  );
}

const WRITERS = {
  csv: (rows) => rows.map((row) => row.join(';').replace('.', ',')).join('\r\n'),
  xlsx: (rows) => writeWorkbook(rows).toBuffer(),
};

async function growth(folder, format) {
  const times = [];
  for (const size of [10_000, 100_000]) {
    const path = join(folder, `${size}.${format}`);
    const rows = Array.from({ length: size }, (_, i) => [`Unit ${i}`, 50 + (i % 900), (i % 70) / 4, i % 3 === 0]);
    writeFileSync(path, await WRITERS[format]([Object.keys(COLUMNS), ...rows]));
    await readTable(path, COLUMNS);
    times.push(await medianSeconds(3, () => readTable(path, COLUMNS)));
  }
  return atMost(
    `readTable on .${format}, 100,000 rows against 10,000`,
    times[1] / times[0],
    MOST_RATIO,
    `${times[1].toFixed(2)} s / ${times[0].toFixed(3)} s`,
  );
}

async function transposedGrowth(folder) {
  const times = await overSeeds(2, async (power) => {
    const [from, names] = [
      join(folder, `across${power}.csv`),
      Array.from({ length: 500 * 10 ** power }, (_, i) => `Unit ${i}`),
    ];
    writeFileSync(from, `name,${names}\nhp,${names.map(() => 50)}\n`);
    const changes = Object.fromEntries(names.map((name) => [name, { hp: 60 }]));
    return seconds(() => saveTable(`${from}.new.csv`, { from, transposed: true, key: 'name', changes }));
  });
  return atMost('saveTable on a transposed .csv, 50,000 units against 5,000', times[1] / times[0], MOST_RATIO);
}

/** Each in a process of its own, for its peak memory. */
async function editAgainstRead(folder) {
  const path = join(folder, 'large.xlsx');
  const header = ['name', ...Array.from({ length: 9 }, (_, i) => `stat${i}`)];
  const rows = Array.from({ length: 50_000 }, (_, i) => header.map((_, c) => (c === 0 ? `Unit ${i}` : (i * c) % 997)));
  writeFileSync(path, await WRITERS.xlsx([header, ...rows]));
  const cost = (call) => {
    const library = JSON.stringify(import.meta.resolve('../../dist/index.js'));
    const script = `import { readTable, saveTable } from ${library}; const start = performance.now(); await ${call};
      console.log(JSON.stringify([(performance.now() - start) / 1000, process.resourceUsage().maxRSS / 1024]));`;
    return JSON.parse(execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: folder }));
  };
  const read = cost("readTable('large.xlsx', { name: 'string', stat1: 'number' })");
  const edit = cost("saveTable('new.xlsx', { from: 'large.xlsx', key: 'name', changes: { 'Unit 7': { stat1: 1 } } })");
  return ['seconds', 'MB'].map((unit, i) =>
    atMost(
      `saveTable against readTable, 50,000 rows of 10, ${unit}`,
      edit[i] / read[i],
      2,
      `${edit[i].toFixed(1)} / ${read[i].toFixed(1)}`,
    ),
  );
}

export async function data() {
  const folder = mkdtempSync(join(tmpdir(), 'ga-run-bench-'));
  try {
    return [
      await linesOverhead(),
      await growth(folder, 'csv'),
      await growth(folder, 'xlsx'),
      await transposedGrowth(folder),
      ...(await editAgainstRead(folder)),
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
