// Thousands of trials per CPU second on one thread, beside the JavaScript peers, which are installed apart.
import { execFileSync, execSync } from 'node:child_process';
import { join } from 'node:path';
import { holds, median } from './support.ts';

const cwd = join(import.meta.dirname, 'peers');
const NAMES = ['ga-run', 'genetic-search', 'otus', 'bare loop'];
const ROUNDS = 7;

export function throughput() {
  execSync('npm install --no-package-lock --no-audit --no-fund --silent', { cwd, stdio: 'inherit' });
  return ['OneMax-100', 'Rastrigin-30'].map((task) => {
    const rate = (name) => Number(execFileSync(process.execPath, ['race.mjs', name, task], { cwd, encoding: 'utf8' }));
    const rounds = Array.from({ length: ROUNDS }, () => NAMES.map(rate));
    const rates = NAMES.map((_, i) => median(rounds.map((round) => round[i])));
    const lead = rates[0] / Math.max(rates[1], rates[2]);
    return {
      problem: task,
      ...Object.fromEntries(NAMES.map((name, i) => [name, Math.round(rates[i] / 1000)])),
      'against the faster peer': lead.toFixed(1),
      'against the bare loop': (rates[0] / rates[3]).toFixed(2),
      holds: holds(lead >= 3),
    };
  });
}
