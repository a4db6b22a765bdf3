// A notebook's cells, and the `// %%` markers between them.

export interface Cell {
  kind: 'code' | 'markdown';
  /** What follows the marker. */
  title: string;
  /** With `\n` line ends, and for prose without the comment signs. */
  text: string;
  /** The cell as the file had it, so that an unchanged cell keeps every byte. */
  raw?: string;
  /** The file's line on which `text` starts, from 1. */
  line?: number;
}

export interface Notebook {
  cells: Cell[];
  byteOrderMark: boolean;
  lineEnd: '\n' | '\r\n';
}

export const MARKER = /^\/\/ ?%%(?:[ \t]+(.*?))?\s*$/;

// A line of a cell's own that looks like a marker is stored with one more backslash before its `%%`.
export const escapeLine = (line: string): string => line.replace(/^(\/\/ ?\\*)(?=%%)/, '$1\\');
export const unescapeLine = (line: string): string => line.replace(/^(\/\/ ?\\*)\\(?=%%)/, '$1');

export const sameCell = (a: Cell, b: Cell | undefined): boolean =>
  a.kind === b?.kind && a.title === b.title && a.text === b.text;

/** How messages name a cell. */
export const cellName = (cells: readonly Cell[], index: number): string =>
  `cell ${index + 1}${cells[index]?.title ? ` "${cells[index].title}"` : ''}`;
