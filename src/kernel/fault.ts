// Carries errors between threads, and gives their places as cells and lines.
import { SourceMap, type SourceMapPayload } from 'node:module';
import { cellName, type Cell } from '../notebook/cell.ts';
import { placeInCells } from '../notebook/module.ts';
import { BUNDLE, ENTRY, type Program } from './program.ts';

/** In a cell, or in a local file. Lines and columns count from 0. */
export type Place = ({ cell: number; file?: undefined } | { file: string; cell?: undefined }) & {
  line: number;
  column: number;
};

export interface Fault extends Pick<RawFault, 'isLacking'> {
  message: string;
  /** The cell that was running. */
  cell?: number;
  /** Innermost first. */
  places: Place[];
}

const MOST_PLACES = 6;

export function locate({ message, stack = '', cell, isLacking }: RawFault, program: Program): Fault {
  const map = new SourceMap(JSON.parse(program.sourceMap) as SourceMapPayload);
  const places = [...stack.matchAll(new RegExp(`${BUNDLE}:(\\d+):(\\d+)`, 'g'))].flatMap(
    ([, line, column]): Place[] => {
      const entry = map.findEntry(Number(line) - 1, Number(column) - 1);
      if (!('originalSource' in entry) || entry.originalSource.startsWith('ga-run:')) return [];
      const { originalSource, originalLine, originalColumn } = entry;
      const at =
        originalSource === ENTRY ? placeInCells(program, originalLine) : { file: originalSource, line: originalLine };
      return [{ ...at, column: originalColumn }];
    },
  );
  const distinct = [...new Map(places.map((place) => [`${place.cell ?? place.file} ${place.line}`, place])).values()];
  return { message, cell, isLacking, places: distinct.slice(0, MOST_PLACES) };
}

/** `notebook` is the file's name, for places that an editor or a terminal can follow. */
export function describeFault({ message, cell, places }: Fault, cells: readonly Cell[], notebook?: string): string {
  const lines = places.map((place) => {
    if (place.file !== undefined) return `${place.file}:${place.line + 1}:${place.column + 1}`;
    const first = cells[place.cell]?.line;
    const inFile = notebook && first ? ` (${notebook}:${first + place.line}:${place.column + 1})` : '';
    return `${cellName(cells, place.cell)}, line ${place.line + 1}${inFile}`;
  });
  if (cell !== undefined && !places.some((place) => place.cell === cell)) lines.push(cellName(cells, cell));
  return [message, ...lines.map((line) => `    at ${line}`)].join('\n');
}

/** An error, with its place still in terms of the bundle. */
export interface RawFault {
  message: string;
  stack?: string;
  cell?: number;
  /** The notebook read a field of a result that the earlier engine's record of it lacks. */
  isLacking?: boolean;
}

/** The deepest cause's stack comes first, since that is nearest to the user's mistake. */
export function rawFault(error: unknown, cell?: number): RawFault {
  const stacks: string[] = [];
  for (let at = error; at instanceof Error && stacks.length < 5; at = at.cause) stacks.unshift(at.stack ?? '');
  const message =
    error instanceof Error ? `${error.name === 'Error' ? '' : `${error.name}: `}${error.message}` : String(error);
  const { gaRunCell, gaRunLacking } = (error ?? {}) as { gaRunCell?: number; gaRunLacking?: boolean };
  return { message, stack: stacks.join('\n'), cell: cell ?? gaRunCell, isLacking: gaRunLacking };
}

export const errorOf = ({ message, stack, cell, isLacking }: RawFault): Error =>
  Object.assign(new Error(message), { stack, gaRunCell: cell, gaRunLacking: isLacking });
