// The simulator protocol 'files': a process for each trial, which reads one JSON file and writes another.
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { host } from '../../host/current-host.ts';
import type { Ask } from '../../host/host.ts';
import { scratchFolder } from '../../host/scratch.ts';
import { filledIn, type Launch } from './launch.ts';
import { MOST_REPLY, Program, SimulatorFailure, TOO_LONG } from './program.ts';

export function filesProtocol(launch: Launch): Ask {
  let parent: string | undefined;
  async function play(text: string, dir?: string): Promise<string> {
    const folder = mkdtempSync(join((parent ??= scratchFolder(host())), 'trial-'));
    const paths = { input: join(folder, 'input.json'), output: join(folder, 'output.json') };
    try {
      host().unwatched(() => writeFileSync(paths.input, text));
      const program = new Program(filledIn(launch, dir === undefined ? paths : { ...paths, dir }));
      program.child.stdin.end();
      const { how, code } = await program.within(launch.timeout, program.ended);
      if (code !== 0) throw new SimulatorFailure(how, program.output, { exit: { code } });
      const size = statSync(paths.output, { throwIfNoEntry: false })?.size;
      if (size === undefined) throw new SimulatorFailure('ended without writing its {output} file', program.output);
      if (size > MOST_REPLY) throw new SimulatorFailure(TOO_LONG, program.output);
      return program.requireJson(new TextDecoder().decode(host().unwatched(() => readFileSync(paths.output))));
    } finally {
      // On Windows, a game that was just killed may still hold its files.
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }
  return (text) => launch.data?.play(JSON.parse(text), (dir) => play(text, dir)) ?? play(text);
}
