// Carries errors between threads, and gives their places as cells and lines.
import { SourceMap, type SourceMapPayload } from 'node:module';
import { cellName, type Cell } from '../notebook/cell.ts';
import { placeInCells } from '../notebook/module.ts';
import { PlayError, type TrialsTask } from '../trials/job.ts';
import { BUNDLE, ENTRY, type Program } from './program.ts';
import { withWayOut } from './ways-out.ts';

/** In a cell, or in a local file. Lines and columns count from 0. */
export type Place = ({ cell: number; file?: undefined } | { file: string; cell?: undefined }) & {
  line: number;
  column: number;
};

/** One trial, with all that it takes to play it again. `call` is its call's id. */
export interface FailedTrial {
  call: string;
  task: TrialsTask;
}

export interface Fault extends Pick<RawFault, 'lacking' | 'unsaved'> {
  message: string;
  /** The cell that was running. */
  cell?: number;
  /** Innermost first. */
  places: Place[];
  trial?: FailedTrial;
}

const MOST_PLACES = 6;

export type Point = Pick<Place, 'line' | 'column'>;

/** Gives a function from a point of compiled code to where that came from. */
export function originIn(sourceMap: string): (point: Point) => (Point & { file: string }) | undefined {
  const map = new SourceMap(JSON.parse(sourceMap) as SourceMapPayload);
  return ({ line, column }) => {
    const entry = map.findEntry(line, column);
    if (!('originalSource' in entry)) return undefined;
    return { file: entry.originalSource, line: entry.originalLine, column: entry.originalColumn };
  };
}

/** A line of a stack for where a function starts, if it is the bundle's. */
export function frameOf(own: unknown, { bundle }: Program): string {
  const at = typeof own === 'function' ? bundle.indexOf(String(own)) : -1;
  const before = bundle.slice(0, at).split('\n');
  return at < 0 ? '' : `${BUNDLE}:${before.length}:${before.at(-1)!.length + 1}`;
}

/** The bundle asks the kernel where the user wrote `import.meta`. */
const asWritten = (message: string): string => message.replace(/\S*\.placeOf\(\.\.\.\)\.meta/, 'import.meta');

const origins = new WeakMap<Program, ReturnType<typeof originIn>>();

export function locate({ message, stack = '', cell, lacking, unsaved, call, task }: RawFault, program: Program): Fault {
  const originOf = origins.get(program) ?? origins.set(program, originIn(program.sourceMap)).get(program)!;
  const places = [...stack.matchAll(new RegExp(`${BUNDLE}:(\\d+):(\\d+)`, 'g'))].flatMap(
    ([, line, column]): Place[] => {
      const origin = originOf({ line: Number(line) - 1, column: Number(column) - 1 });
      if (!origin || origin.file.startsWith('ga-run:')) return [];
      return [origin.file === ENTRY ? { ...placeInCells(program, origin.line), column: origin.column } : origin];
    },
  );
  const keys = places.map((place) => `${place.cell ?? place.file} ${place.line}`);
  return {
    message: withWayOut(asWritten(message)),
    cell,
    lacking,
    unsaved,
    places: places.filter((_, i) => keys.indexOf(keys[i]) === i).slice(0, MOST_PLACES),
    trial: task && call !== undefined ? { call, task } : undefined,
  };
}

/** Its places in words. `notebook` is the file's name, for places that a terminal can follow. */
export function namedPlaces(
  { cell, places }: Fault,
  cells: readonly Cell[],
  notebook?: string,
): { name: string; place: Place }[] {
  function nameOf(place: Place): string {
    if (place.file !== undefined) return `${place.file}:${place.line + 1}:${place.column + 1}`;
    const first = cells[place.cell]?.line;
    const inFile = notebook && first ? ` (${notebook}:${first + place.line}:${place.column + 1})` : '';
    return `${cellName(cells, place.cell)}, line ${place.line + 1}${inFile}`;
  }
  const named = places.map((place) => ({ name: nameOf(place), place }));
  const lacksCell = cell !== undefined && !places.some((place) => place.cell === cell);
  return lacksCell ? [...named, { name: cellName(cells, cell), place: { cell, line: 0, column: 0 } }] : named;
}

export const describeFault = (fault: Fault, cells: readonly Cell[], notebook?: string): string =>
  [fault.message, ...namedPlaces(fault, cells, notebook).map(({ name }) => `    at ${name}`)].join('\n');

/** An error, with its place still in terms of the bundle. */
export interface RawFault {
  message: string;
  stack?: string;
  cell?: number;
  /** The id of a call whose result came from its record, which lacks something that the notebook has read. */
  lacking?: string;
  /** The run needs these files to be saved first. */
  unsaved?: string[];
  /** The trial that failed, and the id of its call. */
  task?: TrialsTask;
  call?: string;
  /** It is about the function that plays trials, or what that returns. */
  isOfPlayer?: boolean;
}

/** The deepest cause's stack comes first, since that is nearest to the user's mistake. */
export function rawFault(error: unknown, cell?: number): RawFault {
  const stacks: string[] = [];
  for (let at = error; at instanceof Error && stacks.length < 5; at = at.cause) stacks.unshift(at.stack ?? '');
  const message =
    error instanceof Error ? `${error.name === 'Error' ? '' : `${error.name}: `}${error.message}` : String(error);
  const known = (error as { gaRunFault?: RawFault } | undefined)?.gaRunFault;
  const own = error instanceof PlayError && { isOfPlayer: true, task: error.task };
  return { ...known, ...own, message, stack: stacks.join('\n'), cell: cell ?? known?.cell };
}

export const unsavedFault = (unsaved: string[]): { message: string; unsaved: string[] } => ({
  message: `${unsaved.join(', ')} must be saved first.`,
  unsaved,
});

export const errorOf = (fault: RawFault): Error =>
  Object.defineProperty(Object.assign(new Error(fault.message), { stack: fault.stack }), 'gaRunFault', {
    value: fault,
  });
