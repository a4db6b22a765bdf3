// `simulator`: an outside program as a function to call from `fitness`.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { host } from '../../host/current-host.ts';
import { frozenCopy } from '../../input/json.ts';
import { quote, requireKnown } from '../../input/messages.ts';
import { filesProtocol } from './files-protocol.ts';
import { linesProtocol } from './lines-protocol.ts';
import { SimulatorFailure } from './program.ts';

interface Options {
  command: string;
  args?: readonly string[];
  /**
   * 'lines': one long-lived process, a JSON line each way; the reply starts with `ga-run:`, and other output is log.
   * 'files': a process per trial, with {input} and {output} in `args`.
   */
  protocol?: 'lines' | 'files';
  /** Files that make up the simulator: a change to one makes results stale. */
  files: readonly string[];
  /** Seconds for one answer, its start included. Default 60. */
  timeout?: number;
}

/** A run that is being stopped kills its simulators a moment before its threads, which must not start them again. */
const RESTART_MS = 100;

const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every((item) => typeof item === 'string');

/** Godot, and Python or C# on Windows, do not read stdin as UTF-8. */
const asciiJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[^ -~]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`);

function checked(options: Options): Required<Options> {
  requireKnown('simulator', 'option', options, ['command', 'args', 'protocol', 'files', 'timeout']);
  const { command, args = [], protocol = 'lines', files, timeout = 60 } = options;
  function require(holds: boolean, name: keyof Options, what: string): void {
    if (!holds) throw new Error(`simulator: ${name} must be ${what}, but is ${quote(options[name], 120)}.`);
  }
  require(typeof command === 'string' && command !== '', 'command', "a program's name or path");
  require(isTexts(args), 'args', 'a list of strings');
  require(protocol === 'lines' || protocol === 'files', 'protocol', "'lines' or 'files'");
  require(isTexts(files), 'files', "a list of the simulator's files and folders");
  require(typeof timeout === 'number' &&
    timeout > 0 &&
    timeout <= 1e6, 'timeout', 'above 0 and at most 1,000,000 seconds');
  const hasPlaces = ['{input}', '{output}'].every((place) => args.some((arg) => arg.includes(place)));
  require(protocol === 'lines' || hasPlaces, 'args', "a list with {input} and {output}, for the protocol 'files'");
  return { command, args: [...args], protocol, files, timeout };
}

/** A simulator in any language, as a function to call from `fitness`. */
export function simulator<Out = Record<string, number | boolean>>(options: Options): (input: unknown) => Promise<Out> {
  const { command, args, protocol, files, timeout } = checked(options);
  const folder = host().directory();
  for (const file of files)
    if (!existsSync(host().use(file, 'simulator')))
      throw new Error(`simulator: files names "${file}", which does not exist.`);
  const launch = { command: /[\\/]/.test(command) ? host().use(command, 'command') : command, args, folder, timeout };
  const ask = protocol === 'lines' ? linesProtocol(launch) : filesProtocol(launch);

  function explain(error: unknown, input: string): never {
    if (!(error instanceof SimulatorFailure)) throw error;
    const lines = [
      `The simulator ${error.message}.`,
      `Command: ${[command, ...args].map((word) => (/^[\w{}=:./-]+$/.test(word) ? word : quote(word))).join(' ')}`,
      `Input: ${input.length > 1000 ? `${input.slice(0, 1000)}…` : input}`,
      `Last output: ${error.output.trim().split(/\r?\n/).slice(-12).join('\n  ') || '(none)'}`,
    ];
    throw new Error(lines.join('\n'));
  }

  let queue: Promise<unknown> = Promise.resolve();
  return async (value) => {
    const input = asciiJson(frozenCopy(value, "the simulator's input"));
    const retry = (error: unknown): Promise<unknown> =>
      error instanceof SimulatorFailure && error.isDeath
        ? sleep(RESTART_MS).then(() => ask(input))
        : Promise.reject(error as Error);
    const answer = queue.then(() => ask(input).catch(retry));
    queue = answer.catch(() => {});
    return answer.catch((error: unknown) => explain(error, input)) as Promise<Out>;
  };
}
