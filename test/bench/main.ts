// npm run bench -- [SUITE...] [--berlin52 PATH] [--knapsack PATH] [--sudoku PATH] [--seeds N] [--first SEED]
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { dataFiles, wesnoth } from './as-it-is.ts';
import { arenaBank, fiftySquads } from './banks.ts';
import { cheats, knownResults, levels, mistakes, peerBot } from './bots.ts';
import { calibrations, sudoku } from './calibrations.ts';
import { curves } from './curves.ts';
import { data } from './data.ts';
import { exact } from './exact.ts';
import { few, fights } from './few.ts';
import { effects, ranges, strongest } from './explaining.ts';
import { bestBuilds, needles } from './exploits.ts';
import { fronts } from './fronts.ts';
import { gym } from './gym.ts';
import { clone, edits, estimates, hours } from './hours.ts';
import { latency } from './latency.ts';
import { baseline, noisy } from './noisy.ts';
import { eightUnits, hands, loneEdits, sixtyUnits, twelveUnits } from './patches.ts';
import { otherDecks, plantedCards } from './playtests.ts';
import { scaling } from './scaling.ts';
import { sliders } from './sliders.ts';
import { studies } from './studies.ts';
import { machines, threads } from './threads.ts';
import { throughput } from './throughput.ts';

const SUITES = {
  gym,
  few,
  fights,
  noisy,
  baseline,
  exact,
  fronts,
  curves,
  calibrations,
  sudoku,
  loneEdits,
  eightUnits,
  twelveUnits,
  hands,
  sixtyUnits,
  arenaBank,
  fiftySquads,
  needles,
  bestBuilds,
  knownResults,
  levels,
  peerBot,
  cheats,
  mistakes,
  plantedCards,
  otherDecks,
  throughput,
  threads,
  machines,
  scaling,
  latency,
  hours,
  clone,
  edits,
  estimates,
  wesnoth,
  dataFiles,
  data,
  effects,
  ranges,
  strongest,
  sliders,
  studies,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: Object.fromEntries(
    ['berlin52', 'knapsack', 'sudoku', 'seeds', 'first'].map((name) => [name, { type: 'string' }]),
  ),
});
const unknown = positionals.find((name) => !Object.hasOwn(SUITES, name));
if (unknown) throw new Error(`There is no suite "${unknown}". The suites are ${Object.keys(SUITES).join(', ')}.`);
const options = { ...values, seeds: Number(values.seeds ?? 200), first: Number(values.first ?? 1) };

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0].model}`);
for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
  const rows = await SUITES[name](options);
  const columns = Object.keys(rows[0]);
  const lines = [columns, columns.map(() => '---'), ...rows.map((row) => columns.map((column) => row[column]))];
  console.log(`\n## ${name}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
  if (rows.some((row) => row.holds === 'NO')) process.exitCode = 1;
}
