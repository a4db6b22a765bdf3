// Text with `// %%` markers that is pasted into a cell stands for several cells, as it would in the file.
import { escapeLine, MARKER, type Cell } from './cell.ts';
import { cellsOf } from './parse.ts';

/** `pasted` is where the new text starts and ends in the cell's. Undefined if it holds no marker on a line of its own. */
export function cellsAfterPaste(
  { title, text }: Pick<Cell, 'title' | 'text'>,
  pasted: [number, number],
): Cell[] | undefined {
  let hasMarker = false;
  const marked = text.replace(/^.*$/gm, (line, at: number) => {
    const isNewMarker = at >= pasted[0] && at + line.length <= pasted[1] && MARKER.test(line);
    hasMarker ||= isNewMarker;
    return isNewMarker ? line : escapeLine(line);
  });
  if (!hasMarker) return undefined;
  const cells = cellsOf(marked.trimEnd()).map((cell) => ({ kind: cell.kind, title: cell.title, text: cell.text }));
  if (MARKER.test(marked.split('\n')[0])) return cells;
  return cells[0].text.trim() === '' ? cells.slice(1) : [{ ...cells[0], title }, ...cells.slice(1)];
}
