import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { GATE } from '../support/gates.ts';
import { isRunning } from '../support/processes.ts';
import { CLI, project, until } from '../support/project.ts';

const NOTES_COMPILER = `import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
const compiler = Number(execFileSync('pgrep', ['-P', String(process.ppid), '-f', 'compiler.js']));
appendFileSync('compilers', compiler + ' ');`;

describe("the compiler's process", () => {
  it('serves one notebook after another, is replaced if it dies, and ends with the command', async () => {
    const { folder, read } = project({
      'a.ga-run': NOTES_COMPILER,
      'b.ga-run': `${NOTES_COMPILER}\n${GATE}
process.kill(compiler, 'SIGKILL');
while (isClosed(compiler)) await new Promise((resolve) => setTimeout(resolve, 10));`,
    });
    const args = [CLI, 'verify', 'a.ga-run', 'b.ga-run', 'a.ga-run'];
    const { status, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
    assert.equal(status, 0, stderr);
    const [first, second, third] = read('compilers').split(' ').map(Number);
    assert.deepEqual([second === first, third === first, third > 0], [true, false, true]);
    await until(() => !isRunning(third));
  });
});
