// The source map that a debugger is given. Each cell is a source of its own there, so that its lines are the editor's.
import { resolve, dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decode, encode, type SourceMapSegment } from '@jridgewell/sourcemap-codec';
import type { Cell } from '../notebook/cell.ts';
import { placeInCells } from '../notebook/module.ts';
import { ENTRY, type Program } from './program.ts';

/** What a debugger calls a cell. There is no such file. */
export const cellSourcePath = (notebook: string, cell: number): string => `${notebook}.cell-${cell + 1}.ts`;

/** `notebook` is its path as the user's editor has it, through any links. */
export function withDebugMap(program: Program, notebook: string, cells: readonly Cell[]): Program {
  const map = JSON.parse(program.sourceMap) as { sources: string[]; mappings: string };
  const joints = new Set(program.starts.map(({ line }) => line - 1));
  function moved(segment: SourceMapSegment): SourceMapSegment {
    const [from, source, line, ...rest] = segment;
    if (source === undefined || map.sources[source].startsWith('ga-run:')) return [from];
    if (map.sources[source] !== ENTRY) return segment;
    const place = placeInCells(program, line!);
    return joints.has(line!)
      ? [from]
      : ([from, map.sources.length + place.cell, place.line, ...rest] as SourceMapSegment);
  }
  const paths = [
    ...map.sources.map((path) => resolve(dirname(notebook), path)),
    ...cells.map((_, cell) => cellSourcePath(notebook, cell)),
  ];
  const forDebugger = {
    ...map,
    sources: paths.map((path) => pathToFileURL(path).href),
    sourcesContent: [...map.sources.map(() => null), ...cells.map(({ text }) => text)],
    mappings: encode(decode(map.mappings).map((segments) => segments.map(moved))),
  };
  const encoded = Buffer.from(JSON.stringify(forDebugger)).toString('base64');
  return { ...program, bundle: `${program.bundle}\n//# sourceMappingURL=data:application/json;base64,${encoded}` };
}
