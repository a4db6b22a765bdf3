// The code cells as one module, and the way back from its lines to theirs.
import type { Cell } from './cell.ts';

export interface Joined {
  source: string;
  /** For each code cell: its index, and the offset and the line (from 0) at which its text starts. */
  starts: { cell: number; offset: number; line: number }[];
}

/** `before` gives one line to stand in front of each cell. */
export function joinCells(cells: readonly Pick<Cell, 'kind' | 'text'>[], before: (cell: number) => string): Joined {
  const joined: Joined = { source: '', starts: [] };
  let line = 0;
  cells.forEach(({ kind, text }, cell) => {
    if (kind !== 'code') return;
    joined.source += `${before(cell)}\n`;
    joined.starts.push({ cell, offset: joined.source.length, line: ++line });
    joined.source += `${text}\n`;
    line += text.split('\n').length;
  });
  return joined;
}

/** Lines count from 0. */
export function placeInCells({ starts }: Pick<Joined, 'starts'>, line: number): { cell: number; line: number } {
  const start = starts.findLast((one) => one.line - 1 <= line) ?? { cell: 0, line: 0 };
  return { cell: start.cell, line: Math.max(0, line - start.line) };
}
