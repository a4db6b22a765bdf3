// Writes cells as a .ga-run file, keeping the bytes of those that have not changed.
import { escapeLine, sameCell, type Cell, type Notebook } from './cell.ts';
import { cellsOf } from './parse.ts';

/** A cell as it is written when nothing is known of how the file had it. */
export function printCell({ kind, title, text }: Cell, lineEnd: string, isLast: boolean): string {
  const marker = ['// %%', kind === 'markdown' && '[markdown]', title].filter(Boolean).join(' ');
  const lines =
    text === '' ? [] : text.split('\n').map((line) => (kind === 'code' ? line : line === '' ? '//' : `// ${line}`));
  return [marker, ...lines.map(escapeLine), ...(isLast ? [] : ['']), ''].join(lineEnd);
}

/** Cells that have not changed keep their bytes, as long as the whole still reads back the same. */
export function printNotebook({ cells, byteOrderMark, lineEnd }: Notebook): Uint8Array {
  function print(keeps: (raw: string, index: number) => boolean): string {
    const parts = cells.map((cell, i) => {
      const isLast = i === cells.length - 1;
      const { raw } = cell;
      const isIntact = raw !== undefined && (isLast || raw.endsWith('\n')) && sameCell(cell, cellsOf(raw, isLast)[0]);
      return isIntact && keeps(raw, i) ? raw : printCell(cell, lineEnd, isLast);
    });
    return parts.join('');
  }
  const kept = print(() => true);
  const read = cellsOf(kept);
  const isFaithful = read.length === cells.length && cells.every((cell, i) => sameCell(cell, read[i]));
  const text = isFaithful ? kept : print((raw, i) => i === 0 || /^\/\/ ?%%(\s|$)/.test(raw));
  return new TextEncoder().encode((byteOrderMark ? '\uFEFF' : '') + text);
}
