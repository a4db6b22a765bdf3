import type * as vscode from 'vscode';
import { parseNotebook } from '../notebook/parse.ts';
import { printCell, printNotebook } from '../notebook/print.ts';
import { cellOf, dataOf } from './document.ts';

export const serializer: vscode.NotebookSerializer = {
  deserializeNotebook(bytes) {
    const { cells, byteOrderMark, lineEnd } = parseNotebook(bytes);
    // Metadata shows in a diff, so a cell's own bytes are only kept where printing would not give them back.
    const lean = cells.map((cell, i) =>
      cell.raw === printCell(cell, lineEnd, i === cells.length - 1) ? { ...cell, raw: undefined } : cell,
    );
    return { cells: lean.map(dataOf), metadata: { byteOrderMark, lineEnd } };
  },

  serializeNotebook: ({ cells, metadata }) =>
    printNotebook({
      cells: cells.map(({ kind, value, metadata: own }) => cellOf(kind, value, own)),
      byteOrderMark: metadata?.byteOrderMark === true,
      lineEnd: metadata?.lineEnd === '\r\n' ? '\r\n' : '\n',
    }),
};
