// The simulator protocol 'log': a process for each trial, which knows nothing of ga-run. Its outcome is read from what it prints.
import { host } from '../../host/current-host.ts';
import type { Ask, Transcripts } from '../../host/host.ts';
import { fieldAt, fieldsBeside, requireSpelt } from '../../input/fields.ts';
import { frozenCopy } from '../../input/json.ts';
import { listed, messageOf, quote, suggest } from '../../input/messages.ts';
import type { Leavings } from '../game-data/private-copy.ts';
import { filledIn, namesIn, type Launch } from './launch.ts';
import { Program, SimulatorFailure } from './program.ts';

export type ReadLog = (log: string, game: { dir?: string; exitCode: number }) => unknown;

const MOST_LOG = 50_000_000;

/** All that `read` may look at. It has `leavings` if `read` looked into the copy, and those were few. */
interface Transcript {
  log: string;
  exitCode: number;
  leavings?: Leavings;
}

/** The text for each `{name}` in the arguments and variables. */
export function argumentsOf(launch: Launch, input: unknown): Record<string, string> {
  const entries = namesIn(launch).flatMap((name) => {
    const value = fieldAt(input, name);
    if (name === 'dir' && launch.data) return [];
    if (value !== undefined) return [[name, typeof value === 'string' ? value : JSON.stringify(value)]];
    const advice =
      name === 'dir' ? 'For a copy of the data, add the option data.' : suggest(name, fieldsBeside(input, []));
    throw new Error(
      `simulator: args or env has {${name}}, but the input has no such field. ${advice} For the braces themselves, write {{${name}}}.`,
    );
  });
  return Object.fromEntries(entries);
}

/** Gives a function that checks an input for fields which the game would never see. */
export function unseenFields(launch: Launch): (input: unknown) => void {
  const [places, warned] = [launch.data?.names ?? [], new Set<string>()];
  return (input) => {
    const unseen = fieldsBeside(input, [...places, ...namesIn(launch)]).filter((name) => !warned.has(name));
    if (unseen.length === 0) return;
    requireSpelt(
      'simulator',
      unseen,
      places.filter((name) => fieldAt(input, name) === undefined),
    );
    for (const name of unseen) warned.add(name);
    host().warn(
      `The game never sees ${listed(unseen.map((name) => quote(name)))}: neither its data nor its args have a place of that name.`,
    );
  };
}

/** Stdout comes first, since two pipes are read in any order, and a line of one could be cut by the other. */
async function run(launch: Launch): Promise<Transcript & { how: string; output: string }> {
  const program = new Program(launch);
  const printed = ['', ''];
  program.child.stdin.end();
  [program.child.stdout, program.child.stderr].forEach((stream, i) =>
    stream.on('data', (text: string) =>
      printed[0].length + printed[1].length > MOST_LOG ? program.kill() : (printed[i] += text),
    ),
  );
  const { how, code } = await program.within(launch.timeout, program.ended);
  const [[out, errors], { output }] = [printed, program];
  if (out.length + errors.length > MOST_LOG) throw new SimulatorFailure('printed more than the limit of 50 MB', output);
  if (code === null) throw new SimulatorFailure(how, output, { exit: { code } });
  return { log: out + (out && errors && !out.endsWith('\n') ? '\n' : '') + errors, exitCode: code, how, output };
}

export function logProtocol(launch: Launch, read: ReadLog): { ask: Ask; transcripts: Transcripts } {
  const { data } = launch;
  let last: Transcript;

  /** As JSON. Undefined where the game did not finish. */
  function outcomeOf({ log, exitCode }: Transcript, dirOf: () => string | undefined): string | undefined {
    const outcome = read(log, {
      exitCode,
      get dir() {
        return data && dirOf();
      },
    });
    return outcome === undefined || outcome === null ? undefined : JSON.stringify(frozenCopy(outcome, 'the outcome'));
  }

  async function ask(text: string): Promise<string> {
    const input: unknown = JSON.parse(text);
    const fields = argumentsOf(launch, input);
    const play = async (dir?: string): Promise<Awaited<ReturnType<typeof run>> & { dir?: string }> => ({
      ...(await run(filledIn(launch, dir === undefined ? fields : { ...fields, dir }, true))),
      dir,
    });
    const { log, exitCode, how, output, dir } = await (data ? data.play(input, play) : play());
    let outcome: string | undefined;
    let left: Pick<Transcript, 'leavings'> | undefined;
    try {
      outcome = outcomeOf({ log, exitCode }, () => ((left ??= { leavings: data!.copy.handOver() }), dir));
    } catch (error) {
      throw new SimulatorFailure(`${how}, and read failed on its log`, output, {
        detail: messageOf(error),
        exit: exitCode ? { code: exitCode } : undefined,
      });
    }
    if (outcome === undefined)
      throw new SimulatorFailure(`${how}, but read found no end of the game in its log`, output, {
        exit: exitCode ? { code: exitCode } : undefined,
      });
    last = { log, exitCode, ...left };
    return outcome;
  }

  function answerOf(kept: string, text: string): string | undefined {
    const transcript = JSON.parse(kept) as Transcript;
    let isLacking = false;
    let dir: string | undefined;
    function dirOf(): string {
      if ((isLacking = !transcript.leavings)) throw new Error('The cache lacks the files of this game.');
      return (dir ??= data!.copy.prepare(data!.valuesOf(JSON.parse(text)), transcript.leavings));
    }
    try {
      const outcome = outcomeOf(transcript, dirOf);
      return isLacking ? undefined : outcome;
    } catch {
      // The game is played, and a fault of `read` shows then.
      return undefined;
    }
  }

  return { ask, transcripts: { last: () => JSON.stringify(last), answerOf } };
}
