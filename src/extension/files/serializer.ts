// From a .ga-run file's bytes to the editor's cells, and back.
import type * as vscode from 'vscode';
import { messageOf } from '../../input/messages.ts';
import { parseNotebook } from '../../notebook/parse.ts';
import { printCell, printNotebook } from '../../notebook/print.ts';
import { cellOf, dataOf } from '../document.ts';
import { bytesOfPlaceholder, isReload, placeholderFor } from './unreadable.ts';

function read(bytes: Uint8Array): vscode.NotebookData {
  const { cells, byteOrderMark, lineEnd } = parseNotebook(bytes);
  // Metadata shows in a diff, so a cell's own bytes are only kept where printing would not give them back.
  const lean = cells.map((cell, i) =>
    cell.raw === printCell(cell, lineEnd, i === cells.length - 1) ? { ...cell, raw: undefined } : cell,
  );
  // On a reload the editor merges the metadata into the old, so a placeholder's mark has to be taken back.
  return { cells: lean.map(dataOf), metadata: { byteOrderMark, lineEnd, unreadable: false } };
}

export const serializer: vscode.NotebookSerializer = {
  deserializeNotebook(bytes) {
    try {
      return read(bytes);
    } catch (error) {
      if (isReload(bytes)) return placeholderFor(messageOf(error), bytes);
      throw error;
    }
  },

  serializeNotebook(data) {
    const { cells, metadata } = data;
    if (metadata?.unreadable) return bytesOfPlaceholder(data);
    return printNotebook({
      cells: cells.map(({ kind, value, metadata: own }) => cellOf(kind, value, own)),
      byteOrderMark: metadata?.byteOrderMark === true,
      lineEnd: metadata?.lineEnd === '\r\n' ? '\r\n' : '\n',
    });
  },
};
