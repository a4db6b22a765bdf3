// The tests that are studies, each over all its seeds and held to its limits exactly.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { newFolder, ROOT } from '../support/project.ts';
import { STUDY } from '../support/tiers.ts';
import { holds } from './support.ts';

export function studies() {
  const output = join(newFolder(), 'studies.json');
  const flags = ['--fgrep', STUDY, '--timeout', '0', '--reporter', 'json', '--reporter-option', `output=${output}`];
  const { stderr } = spawnSync(
    process.execPath,
    ['node_modules/mocha/bin/mocha.js', ...flags, 'test/!(editor)/*.test.ts'],
    {
      cwd: ROOT,
      encoding: 'utf8',
    },
  );
  if (!existsSync(output)) throw new Error(stderr);
  const { passes, failures } = JSON.parse(readFileSync(output, 'utf8'));
  return [...passes, ...failures].map((test) => ({
    study: test.fullTitle.replace(` ${STUDY}`, ''),
    fault: test.err.message?.split('\n')[0] ?? '',
    holds: holds(passes.includes(test)),
  }));
}
