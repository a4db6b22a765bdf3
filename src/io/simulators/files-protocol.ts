// The simulator protocol 'files': a process for each trial, which reads one JSON file and writes another.
import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { host } from '../../host/current-host.ts';
import { MOST_REPLY, Program, SimulatorFailure, type Launch } from './program.ts';

/**
 * One for all trials. A note of each trial's own folder could still be on its way to the host when the run is stopped.
 */
function ownFolder(): string {
  const folder = join(tmpdir(), `ga-run-${randomUUID()}`);
  host().own({ folder });
  mkdirSync(folder, { mode: 0o700 });
  return folder;
}

export function filesProtocol(launch: Launch): (input: string) => Promise<unknown> {
  let parent: string | undefined;
  return async (text) => {
    const folder = mkdtempSync(join((parent ??= ownFolder()), 'trial-'));
    const paths = { input: join(folder, 'input.json'), output: join(folder, 'output.json') };
    try {
      writeFileSync(paths.input, text);
      const args = launch.args.map((arg) =>
        arg.replace(/\{(input|output)\}/g, (_, name: keyof typeof paths) => paths[name]),
      );
      const program = new Program({ ...launch, args });
      program.child.stdin.end();
      const { how, code } = await program.within(launch.timeout, program.ended);
      if (code !== 0) throw new SimulatorFailure(how, program.output, true);
      const size = statSync(paths.output, { throwIfNoEntry: false })?.size;
      if (size === undefined) throw new SimulatorFailure('ended without writing its {output} file', program.output);
      if (size > MOST_REPLY) throw new SimulatorFailure('answered with more than the limit of 10 MB', program.output);
      return program.parse(new TextDecoder().decode(readFileSync(paths.output)));
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  };
}
