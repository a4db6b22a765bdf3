// A generated notebook and its edit, in the real kernel.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { project } from '../support/project.ts';
import { FILES } from './generated-notebooks.ts';

/** Runs both, and the second once more with --fresh. With `isClone`, only the records are there for the second. */
export async function requireSameAsFresh(pair, isClone) {
  // Only the lead looks into what is shown, so a getter that counts would part the threads.
  const [before, after] = pair.map((text) => text.replace(/show\((.*)\);/g, 'show(JSON.stringify($1));'));
  const { json, write, path, folder } = project({ ...FILES, 'a.ga-run': before });
  const run = (...flags) => json('a.ga-run', '--workers', '1', ...flags);
  await run();
  write('a.ga-run', after);
  if (isClone) rmSync(path('a.runs/.cache'), { recursive: true });
  const [cached, fresh] = [await run(), await run('--fresh')];
  const said = ({ results, shown }) => [results.map(({ id, result }) => [id, result]), shown];
  assert.deepEqual(said(cached), said(fresh), `${before}\n----\n${after}`);
  rmSync(folder, { recursive: true });
  return { calls: cached.results.length, reused: cached.results.filter((one) => one.cached).length };
}
