// How a game is started, and the `{name}`s in that.
import type { Variables } from '../../host/programs.ts';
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
