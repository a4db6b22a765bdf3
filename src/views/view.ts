// What an output consists of. The editor, the HTML report and the terminal each draw the same view.
import type { TopLevelSpec } from 'vega-lite';
import type { Trait } from '../calls/evolve/report.ts';
import type { Verdict } from '../estimates/candidate.ts';
import type { WhatIfPanel } from './explain/what-if.ts';

export type Tone = Verdict | 'warning' | 'advice' | 'note';

export interface Sentence {
  type: 'sentence';
  text: string;
  tone: Tone;
  /** It answers the call's question, and stands first. */
  isAnswer?: true;
}

/** `value` is what its column is sorted by. `tone` gives it a verdict's sign and colour. */
export interface Figure {
  text: string;
  value: number;
  tone?: Verdict;
  /** A curve at even steps, which is drawn in place of the text. */
  heights?: number[];
}

export type TableCell = string | Figure;

export interface Table {
  type: 'table';
  title: string;
  columns: string[];
  rows: TableCell[][];
  /** How to read it. */
  note?: string;
  sortable?: boolean;
  /** For each row, the options of an `evolve` call that runs it again. */
  calls?: object[];
  /** Offered for copying and saving, with every digit. */
  winner?: unknown;
  /** What the buttons call it, if it is not its call's best genome: such as "point 3" or "unconfirmed genome". */
  called?: string;
  /** The options of an `explain` call for the winner. */
  explain?: object;
}

export type Row = Record<string, string | number | null>;

/**
 * A column of a chart's CSV file, and the field of the rows that fills it. Columns without a part say what a line is
 * about, such as a generation. The others give that part's figures for it; a part that is about no line holds for all.
 */
export type Column = [name: string, field: string, part?: string];

/** The spec reads the data set 'rows', so that a live chart takes new rows without being built anew. */
export interface Chart {
  title: string;
  spec: TopLevelSpec;
  rows: Row[];
  /** What its tooltips say. */
  columns: Column[];
  /** Takes a whole line. */
  wide?: boolean;
}

/**
 * Several groups of blocks, of which the reader sees one, beneath the charts. A list chooses it, and so does a mark whose
 * row has the group's key as `pick`. The chosen rows are given to the spec a second time, as the part 'chosen'.
 */
export interface Chooser {
  type: 'chooser';
  /** Names the list. */
  title: string;
  charts: Chart[];
  /** The reader's choice holds for as long as a group has its key. */
  groups: { key: string; name: string; blocks: Block[] }[];
  /** The key of the group that is shown until the reader chooses. By default, the first. */
  first?: string;
}

/** What need not be read to know the answer. It is folded unless `isOpen`. */
export interface Details {
  type: 'details';
  title: string;
  blocks: Block[];
  isOpen?: boolean;
}

export type Block =
  | Chooser
  | Details
  | Sentence
  | Table
  | { type: 'charts'; charts: Chart[] }
  | { type: 'traits'; traits: Trait[] }
  | WhatIfPanel
  /** A user's own Vega-Lite spec. */
  | { type: 'spec'; spec: object }
  | { type: 'text'; text: string }
  /** Lines for others to read, and the same as Markdown for its Copy button. */
  | { type: 'notes'; title: string; lines: string[]; markdown: string }
  | { type: 'button'; label: string; hint: string; action: CellAction | Apply };

export interface View {
  /** Absent for what `show` was given. */
  head?: { name: string; status: string; tone: Tone; progress?: { share: number; text: string }; folded?: boolean };
  blocks: Block[];
  /** In a report: what its notebook calls the problem and the result, and what it imports, for code that is copied. */
  origin?: { problem?: string; run?: string; imported: string[] };
}

/** The type of a notebook output that holds a view. */
export const VIEW_MIME = 'application/vnd.ga-run.view+json';

export interface GoOn {
  type: 'goOn';
  call: 'evolve' | 'patch' | 'explore';
  digest: string;
  options: object;
}

/** Asks for a new cell that makes this call. */
export type CellAction =
  | GoOn
  | { type: 'evolve'; options: object }
  | { type: 'explain' | 'measure'; genome: unknown; options: object; isBest?: boolean };

/** Asks the editor to write a design into the game's files. `digest` is that of its call's result. */
export interface Apply {
  type: 'apply';
  digest: string;
  genome: unknown;
}

/** What a drawn view may ask of its surroundings. */
export type OutputAction =
  { type: 'copy'; text: string } | { type: 'save'; name: string; text: string } | CellAction | Apply;

/** Carries one out. It may give a few words for the button that asked, such as "Copied". */
export type Perform = (action: OutputAction) => Promise<string | undefined>;

export const COPIED = '✓ Copied';

export const sentence = (text: string, tone: Tone = 'none'): Sentence => ({ type: 'sentence', text, tone });

export const answer = (text: string, tone?: Tone): Sentence => ({ ...sentence(text, tone), isAnswer: true });

export const textOf = (cell: TableCell): string => (typeof cell === 'string' ? cell : cell.text);

/** The group with that key, or else the one that is shown at first. */
export const groupOf = ({ groups, first }: Chooser, key?: string): Chooser['groups'][0] | undefined =>
  groups.find((group) => group.key === key) ?? groups.find((group) => group.key === first) ?? groups[0];
