// What the editor and the language service's thread say to each other.
import type { Cell } from '../notebook/cell.ts';
import { ANSWERS } from './main.ts';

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

type Answers = typeof ANSWERS;
export type Question = keyof Answers;
export type Arguments<Q extends Question> = Parameters<Answers[Q]> extends [unknown, ...infer Rest] ? Rest : never;
export type Answer<Q extends Question> = ReturnType<Answers[Q]>;

export type Request =
  { id: number; question: Question; notebook: Snapshot; args: unknown[] } | { id?: undefined; close: string };

export type Reply = { id: number; answer?: unknown; error?: string };
