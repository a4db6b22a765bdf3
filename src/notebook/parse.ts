// Reads a .ga-run file, which is TypeScript with `// %%` markers, as cells.
import { MARKER, unescapeLine, type Cell, type Notebook } from './cell.ts';

export const MOST_BYTES = 5_000_000;
export const TOO_LARGE = 'The notebook is larger than the limit of 5 MB. Move its data to a file beside it.';
const MOST_CELLS = 2000;
const PROSE = /^\[markdown\]\s*/i;

const bare = (line: string): string => line.replace(/\r?\n$/, '');

/** Cuts text into cells. `isEnd` says that no cell follows, so that a last empty line is the cell's own. */
export function cellsOf(text: string, isEnd = true): Cell[] {
  const groups: { head: Pick<Cell, 'kind' | 'title' | 'line'>; marker: string; lines: string[] }[] = [];
  (text.match(/[^\n]*\n|[^\n]+/g) ?? []).forEach((line, i) => {
    const marker = MARKER.exec(bare(line));
    const last = groups.at(-1);
    if (marker) {
      const label = marker[1] ?? '';
      const kind = PROSE.test(label) ? 'markdown' : 'code';
      groups.push({ head: { kind, title: label.replace(PROSE, ''), line: i + 2 }, marker: line, lines: [] });
    } else if (!last || (last.head.kind === 'markdown' && !/^\s*(\/\/|$)/.test(line))) {
      // Code under prose, with no marker of its own, must not silently become prose.
      groups.push({ head: { kind: 'code', title: '', line: i + 1 }, marker: '', lines: [line] });
    } else last.lines.push(line);
  });
  return groups.map(({ head, marker, lines }, i) => {
    const own = lines.map((line) => unescapeLine(bare(line)));
    if (own.at(-1) === '' && (i < groups.length - 1 || !isEnd)) own.pop();
    const shown = head.kind === 'markdown' ? own.map((line) => line.replace(/^\s*(\/\/ ?|$)/, '')) : own;
    return { ...head, text: shown.join('\n'), raw: marker + lines.join('') };
  });
}

function conflictLine(text: string): number | undefined {
  const start = /^<{7}( |\r?$)/m.exec(text);
  const isConflict = start && /^(={7}\r?$|>{7}( |\r?$))/m.test(text.slice(start.index));
  return isConflict ? text.slice(0, start.index).split('\n').length : undefined;
}

function textOf(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error('The notebook is not UTF-8 text. Save it again as UTF-8.');
  }
}

export function parseNotebook(bytes: Uint8Array): Notebook {
  if (bytes.length > MOST_BYTES) throw new Error(TOO_LARGE);
  const whole = textOf(bytes);
  const byteOrderMark = whole.startsWith('\uFEFF');
  const text = byteOrderMark ? whole.slice(1) : whole;
  const conflict = conflictLine(text);
  if (conflict)
    throw new Error(
      `The notebook has a git conflict marker on line ${conflict}. Resolve the conflict in a text editor.`,
    );
  const cells = cellsOf(text);
  if (cells.length > MOST_CELLS)
    throw new Error(`The notebook has ${cells.length} cells, and the limit is ${MOST_CELLS}.`);
  return { cells, byteOrderMark, lineEnd: /^[^\n]*\r\n/.test(text) ? '\r\n' : '\n' };
}
