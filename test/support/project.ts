// A throw-away folder of notebooks, and the built command to run in it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { shareCompiler } from './shared-compiler.ts';

export const ROOT = join(import.meta.dirname, '../..');
export const CLI = join(ROOT, 'dist/cli.js');

const home = realpathSync(mkdtempSync(join(tmpdir(), 'ga-run-test-')));
process.on('exit', () => rmSync(home, { recursive: true, force: true }));

// Only npm needs the machine's own authorities, and loading them takes longer than all the rest of Node's start.
export const CERTIFICATES = { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS };
delete process.env.NODE_EXTRA_CA_CERTS;

export const newFolder = () => mkdtempSync(join(home, 'p'));

const ALONE = { flags: [], env: {} };
let shared;

/** Every file of every sample, its records and what it has shown included. */
export const sampleFiles = () =>
  execFileSync('git', ['ls-files', 'samples'], { cwd: ROOT, encoding: 'utf8' }).trim().split('\n');

/** Cells by title, after one that imports the whole library. */
export const notebook = (cells) =>
  Object.entries({
    Imports:
      'import { between, check, duel, evolve, gene, maximize, measure, minimize, problem, readTable, replay, save, show, simulator, sweep, target } from "ga-run";',
    ...cells,
  })
    .map(([title, text]) => `// %% ${title}\n${text.trim()}\n`)
    .join('\n');

/** Far more than anything takes on an idle machine, since only a failing test waits it out. */
export const WAIT_MS = 90_000;

/** Asks again until the answer is truthy, and gives it. */
export async function until(ask, what = String(ask), ms = WAIT_MS) {
  for (const end = Date.now() + ms; Date.now() < end; await sleep(30)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`It never came to: ${what}`);
}

export function project(files = {}, folder = newFolder()) {
  const path = (name) => join(folder, name);
  const read = (name) => readFileSync(path(name), 'utf8');
  function write(name, text) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  }
  for (const [name, text] of Object.entries(files)) write(name, text);

  /** `output` fills as the command goes, and `ended` gives it with the exit code. */
  function start(args, { node = process.execPath, cli = CLI, env = {} } = {}) {
    const isAlone = node !== process.execPath || process.env.GA_RUN_TIER;
    const own = isAlone ? ALONE : (shared ??= shareCompiler(join(home, 'compiler')));
    const child = spawn(node, [...own.flags, cli, ...args], {
      cwd: folder,
      env: { ...process.env, ...own.env, ...env },
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    return { child, output, ended: once(child, 'close').then(([code]) => ({ code, ...output })) };
  }
  const run = (...args) => start(args).ended;
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args], {
      cwd: folder,
      encoding: 'utf8',
      stdio: 'pipe',
    });

  return {
    folder,
    path,
    read,
    write,
    start,
    run,
    git,
    edit(name, from, to) {
      if (read(name).replace(from, to) === read(name)) throw new Error(`${name} has no ${from}`);
      write(name, read(name).replace(from, to));
    },
    /** Runs a notebook that must succeed, and gives its JSON. */
    async json(...args) {
      const { code, stdout, stderr } = await run('run', ...args, '--json');
      if (code !== 0) throw new Error(stderr);
      return { ...JSON.parse(stdout), stderr };
    },
    records: (name = 'a') =>
      Object.fromEntries(
        readdirSync(path(`${name}.runs`))
          .filter((file) => !file.startsWith('.') && !['shown', 'trials'].includes(file))
          .map((file) => [file, read(`${name}.runs/${file}`)]),
      ),
    commit() {
      git('init', '-q');
      git('add', '-A');
      git('commit', '-qm', 'Test');
    },
  };
}
