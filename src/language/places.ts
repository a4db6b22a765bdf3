// A notebook as the language service is given it, and places in it.
import type { Cell } from '../notebook/cell.ts';

/** Both count from 0. */
export interface Point {
  line: number;
  character: number;
}

export type Span = [Point, Point];

export type Place = ({ cell: number; file?: undefined } | { file: string; cell?: undefined }) & { span: Span };

export type Cursor = Point & { cell: number };

export interface Snapshot {
  path: string;
  cells: Pick<Cell, 'kind' | 'text'>[];
  /** The paths and text of files with unsaved edits. */
  drafts: [string, string][];
}
