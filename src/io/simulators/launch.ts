// How a game is started, and the `{name}`s in that.
import { host } from '../../host/current-host.ts';
import type { Variables } from '../../host/programs.ts';
import { fieldAt, fieldsBeside, requireSpelt } from '../../input/fields.ts';
import { listed, quote, suggest } from '../../input/messages.ts';
import type { PlayedData } from './played-data.ts';

export interface Launch {
  command: string;
  args: readonly string[];
  env: Variables;
  folder: string;
  /** Seconds for one answer. */
  timeout: number;
  data?: PlayedData;
}

const NAME = /\{(\{[\p{L}_][\p{L}\p{N}_.-]*\})\}|\{([\p{L}_][\p{L}\p{N}_.-]*)\}/gu;

/** Those in its arguments and variables. */
export const namesIn = ({ args, env }: Pick<Launch, 'args' | 'env'>): string[] => [
  ...new Set(
    [...args, ...Object.values(env)].flatMap((text) => [...text.matchAll(NAME)].flatMap(([, , name]) => name ?? [])),
  ),
];

export const IN_COPY = '{dir}';

/**
 * Puts each value in the place of its name, such as {port}. With `hasEscapes`, {{port}} becomes {port}. A program that
 * lies in the data's copy is started there.
 */
export function filledIn(launch: Launch, values: Record<string, string>, hasEscapes = false): Launch {
  const fill = (text: string): string =>
    text.replace(NAME, (place, escaped?: string, name = '') => {
      if (escaped) return hasEscapes ? escaped : `{${fill(escaped)}}`;
      return Object.hasOwn(values, name) ? values[name] : place;
    });
  const { command, args, env, data } = launch;
  return {
    ...launch,
    ...(data &&
      command.startsWith(IN_COPY) && { command: values.dir + command.slice(IN_COPY.length), folder: values.dir }),
    args: args.map(fill),
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, fill(value)])),
  };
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
