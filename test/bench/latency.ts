// What a person or a game waits for.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { cellsOf } from '../../src/notebook/parse.ts';
import { runtimeSize } from '../runtime/size.ts';
import { project, ROOT } from '../support/project.ts';
import { atLeast, atMost, median, overSeeds, seconds } from './support.ts';

const boss = readFileSync(join(ROOT, 'samples/boss/boss.ga-run'), 'utf8');
const medianMs = async (count, work) => 1000 * median(await overSeeds(count, (seed) => seconds(() => work(seed))));

async function cachedRun() {
  const { json } = project({ 'a.ga-run': boss });
  await json('a.ga-run');
  return atMost('samples/boss from its cache, on the command line, ms', await medianMs(7, () => json('a.ga-run')), 700);
}

/** The editor keeps its compiler from one edit to the next. */
async function compiling() {
  const request = { cells: cellsOf(boss), build: { notebook: join(ROOT, 'samples/boss/boss.ga-run') } };
  const times = await overSeeds(7, async () => {
    const compiler = fork(join(ROOT, 'dist/compiler.js'), { execArgv: [], serialization: 'advanced' });
    const compile = () => seconds(() => (compiler.send(request), once(compiler, 'message')));
    return [await compile(), await compile().finally(() => compiler.kill())];
  });
  const [cold, warm] = [0, 1].map((i) => Math.round(1000 * median(times.map((pair) => pair[i]))));
  return atLeast('compiling samples/boss, a new compiler against a kept one', cold / warm, 5, `${cold} and ${warm} ms`);
}

/** The notebook changes before each question, as it does under a person's hands. */
async function completion() {
  const service = new Worker(join(ROOT, 'dist/language.js'), { execArgv: [] });
  const cells = cellsOf(boss);
  async function ask(id) {
    const typed = { kind: 'code', text: `// ${id}\nrun.best.genome.` };
    const notebook = { path: join(ROOT, 'samples/boss/boss.ga-run'), cells: [...cells, typed], drafts: [] };
    service.postMessage({
      id,
      question: 'completions',
      notebook,
      args: [{ cell: cells.length, line: 1, character: 16 }],
    });
    const [reply] = await once(service, 'message');
    if (!JSON.stringify(reply).includes('damage')) throw new Error(`No trait was offered: ${JSON.stringify(reply)}`);
  }
  await ask(0);
  const ms = await medianMs(21, ask);
  await service.terminate();
  return atMost("completing a winner's traits after an edit, ms", ms, 150);
}

async function runtime() {
  const { gene, optimizer } = await import(join(ROOT, 'dist/runtime.js'));
  const enemy = gene.object({ body: gene.choice(['light', 'heavy', 'swift']), stats: gene.array(gene.real(0, 1), 6) });
  const waves = optimizer({ genome: enemy }, { population: 9, generations: 1000 });
  const ms = await medianMs(200, () => waves.tell(waves.ask().map(({ stats }) => stats[0] * stats[1])));
  return [
    atMost('ask and tell for nine enemies, ms', ms, 1),
    atMost('ga-run/runtime, minified and gzipped, KB', runtimeSize(), 50),
    atMost('The same without play, KB', runtimeSize('play'), 40),
  ];
}

export const latency = async () => [await cachedRun(), await compiling(), await completion(), ...(await runtime())];
