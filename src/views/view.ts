// What an output consists of. The editor, the HTML report and the terminal each draw the same view.
import type { TopLevelSpec } from 'vega-lite';
import type { Verdict } from '../calls/candidate.ts';
import type { Trait } from '../calls/evolve/report.ts';

export type Tone = Verdict | 'warning' | 'note';

export interface Sentence {
  type: 'sentence';
  text: string;
  tone: Tone;
}

/** `value` is what a column is sorted by, where that is not its text. */
export type TableCell = string | { text: string; value: number };

export interface Table {
  type: 'table';
  title: string;
  columns: string[];
  rows: TableCell[][];
  sortable?: boolean;
  /** For each row, the options of an `evolve` call that runs it again. */
  calls?: object[];
  /** Offered for copying, with every digit. */
  winner?: unknown;
}

export type Row = Record<string, string | number | null>;

/** The spec reads the data set 'rows', so that a live chart takes new rows without being built anew. */
export interface Chart {
  title: string;
  spec: TopLevelSpec;
  rows: Row[];
  /** Takes a whole line. */
  wide?: boolean;
}

export type Block =
  | Sentence
  | Table
  | { type: 'charts'; charts: Chart[] }
  | { type: 'traits'; traits: Trait[] }
  /** A user's own Vega-Lite spec. */
  | { type: 'spec'; spec: object }
  | { type: 'text'; text: string };

export interface View {
  /** Absent for what `show` was given. */
  head?: { name: string; status: string; tone: Tone; progress?: { share: number; text: string }; folded?: boolean };
  blocks: Block[];
}

/** The type of a notebook output that holds a view. */
export const VIEW_MIME = 'application/vnd.ga-run.view+json';

/** What a drawn view may ask of its surroundings. */
export type OutputAction =
  { type: 'copy'; text: string } | { type: 'save'; name: string; text: string } | { type: 'evolve'; options: object };

export const sentence = (text: string, tone: Tone = 'none'): Sentence => ({ type: 'sentence', text, tone });

export const textOf = (cell: TableCell): string => (typeof cell === 'string' ? cell : cell.text);
