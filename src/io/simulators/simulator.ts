// `simulator`: an outside program as a function to call from `fitness`.
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { host } from '../../host/current-host.ts';
import { isAmong } from '../../host/files.ts';
import { statsOf } from '../../host/folders.ts';
import { isPath, programAt } from '../../host/programs.ts';
import { inputsNamed, isEmptyInput } from '../../host/selection.ts';
import { frozenCopy } from '../../input/json.ts';
import { listed, quote } from '../../input/messages.ts';
import { ambient } from '../../numeric/ambient.ts';
import { folderOfData } from '../game-data/data-folder.ts';
import { filesProtocol } from './files-protocol.ts';
import { adviceOnGodot, requireGodotBuilt } from './godot-project.ts';
import { argumentsOf, IN_COPY, unseenFields } from './launch.ts';
import { linesProtocol } from './lines-protocol.ts';
import { logProtocol } from './log-protocol.ts';
import { checked, type SimulatorOptions } from './options.ts';
import { playedData } from './played-data.ts';
import { SimulatorFailure } from './program.ts';
import { inTurn, withRestarts } from './restarts.ts';
import { socketProtocol } from './socket-protocol.ts';

const PROTOCOLS = { lines: linesProtocol, files: filesProtocol, socket: socketProtocol };

/** Godot, and Python or C# on Windows, do not read stdin as UTF-8. */
const asciiJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[^ -~]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Notes that results depend on the files, and gives them as paths and selections. */
function useFiles(entries: readonly string[], folder: string): string[] {
  return host()
    .unwatched(() => inputsNamed(entries, folder))
    .flatMap(({ entry, paths }) => {
      const fulls = paths.map((path) => host().use(path, 'simulator'));
      if (fulls.length === 0) throw new Error(`simulator: files names "${entry}", and also leaves it out.`);
      if (!host().unwatched(() => fulls.every(isEmptyInput))) return paths;
      throw new Error(
        `simulator: files names "${entry}", which ${paths.some((path) => path !== entry) ? 'matches no file' : 'does not exist'}.`,
      );
    });
}

/** The same for what an argument names, alone or after "=", unless `entries` have it or leave it out. */
function useArguments(args: readonly string[], entries: readonly string[], folder: string): string[] {
  const listed = entries.filter((entry) => !entry.startsWith('!')).map((entry) => resolve(folder, entry));
  function isInput(path: string): boolean {
    const full = resolve(folder, path);
    const stats = /^\/(dev|proc)\//.test(full) ? undefined : statsOf(full);
    // Every run changes the folder of the notebook, and that for temporary files.
    const isBusy = (): boolean => [folder, tmpdir()].some((busy) => isAmong(busy, [full]));
    return Boolean(stats?.isFile() || (stats?.isDirectory() && !isBusy())) && !isAmong(full, listed);
  }
  const paths = host().unwatched(() => {
    const named = [...new Set(args.flatMap((arg) => [arg, arg.slice(arg.indexOf('=') + 1)]))].filter(isInput);
    const exclusions = [...entries.filter((entry) => entry.startsWith('!')), '!*.log'];
    return inputsNamed([...named, ...exclusions], folder).flatMap((one) => one.paths);
  });
  for (const path of paths) host().use(path, 'argument');
  return paths;
}

function firstFound(commands: readonly string[], fileOf: (command: string) => string | undefined): string {
  const paths = commands.map(fileOf);
  // Windows has aliases for programs that are not installed, too, and those only open its Store.
  const found =
    commands.find((_, i) => paths[i] && host().unwatched(() => statsOf(paths[i]!))) ??
    commands.find((_, i) => paths[i]);
  if (found !== undefined) return found;
  throw new Error(
    `simulator: command names ${listed(
      commands.map((one) => quote(one)),
      10,
    )}, and none is found. Put one on the PATH, or give its whole path.`,
  );
}

/** A simulator in any language, as a function to call from `fitness`. */
export function simulator<Out = Record<string, number | boolean>>(
  options: SimulatorOptions<Out>,
): (input: unknown) => Promise<Out> {
  const { command: named, args, protocol, read, env, timeout, ...given } = checked(options);
  const [folder, found] = [host().directory(), given.data && folderOfData(given.data)];
  const data = found && playedData(found);
  const entries = [...given.files, ...(data?.entries ?? [])];
  const files = [...useFiles(entries, folder), ...useArguments(args, entries, folder)];
  const source = resolve(folder, found?.folder ?? '');
  /** With the user's own folder in place of its copy. */
  const own = (text: string): string => (data ? text.replaceAll(IN_COPY, () => source) : text);
  host().unwatched(() => requireGodotBuilt(args.map(own), folder));
  const fileOf = (one: string): string | undefined => host().unwatched(() => programAt(own(one), folder, env));
  const command = typeof named === 'string' ? named : firstFound(named, fileOf);
  const file = isPath(command) ? host().use(fileOf(command) ?? own(command), 'command') : command;
  const started = data && command.startsWith(IN_COPY) ? join(IN_COPY, relative(source, file)) : file;
  const launch = { command: started, args, env, folder, timeout, data };
  const log = protocol === 'log' ? logProtocol(launch, read!) : undefined;
  const ask = withRestarts(
    protocol === 'log' ? log!.ask : PROTOCOLS[protocol](launch),
    protocol === 'lines' || protocol === 'socket',
  );

  function explain(error: unknown, input: string): never {
    if (!(error instanceof SimulatorFailure)) throw error;
    const { message, detail, output } = error;
    ambient.failure = `The simulator ${message}`;
    const lines = [
      `${ambient.failure}${detail ? `: ${detail.replace(/\.$/, '')}` : ''}.`,
      adviceOnGodot(output),
      `Command: ${[command, ...args].map((word) => (/^[\w{}=:./-]+$/.test(word) ? word : quote(word))).join(' ')}`,
      `Input: ${input.length > 1000 ? `${input.slice(0, 1000)}…` : input}`,
      `Last output: ${output.trim().split(/\r?\n/).slice(-12).join('\n  ') || '(none)'}`,
    ];
    throw new Error(lines.filter(Boolean).join('\n'));
  }

  const askInTurn = (input: string): Promise<string> => ask(input).catch((error: unknown) => explain(error, input));
  /** All that the game gets to see of an input. */
  function keyOf(text: string): unknown {
    const input: unknown = JSON.parse(text);
    return [log ? argumentsOf(launch, input) : text, [...(data?.valuesOf(input).values() ?? [])]];
  }
  // The timeout changes no answer, so raising it loses none.
  const game = {
    command: own(command),
    args,
    protocol,
    env,
    files,
    blanked: data?.blanked,
    transcripts: log?.transcripts,
  };
  const cached = host().cachedAnswers(log || data ? { ...game, keyOf } : game, askInTurn);
  // A log that is read again needs the data's copy too, so it must wait for the game before it.
  const [answerTo, checkFields] = log ? [inTurn(cached), unseenFields(launch)] : [cached];
  return async (value) => {
    const input = frozenCopy(value, "the simulator's input");
    checkFields?.(input);
    return JSON.parse(await answerTo(asciiJson(input))) as Out;
  };
}
