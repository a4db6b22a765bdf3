// "Apply to the game's files": a workspace edit, which VS Code previews and can undo.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { applicationsOf, type FileChange } from '../../actions/apply.ts';
import { messageOf } from '../../input/messages.ts';
import type { Apply } from '../../views/view.ts';

const SIGN_OF_NUMBER = /[\w.+-]/;

/** The stretch in which two lines differ, widened to whole numbers. */
function editOf(line: number, was: string, now: string): vscode.TextEdit {
  let [from, tail] = [0, 0];
  while (from < was.length && was[from] === now[from]) from++;
  while (tail < Math.min(was.length, now.length) - from && was.at(-1 - tail) === now.at(-1 - tail)) tail++;
  while (from > 0 && SIGN_OF_NUMBER.test(was[from - 1])) from--;
  while (tail > 0 && SIGN_OF_NUMBER.test(was.at(-tail)!)) tail--;
  return vscode.TextEdit.replace(
    new vscode.Range(line, from, line, was.length - tail),
    now.slice(from, now.length - tail),
  );
}

/** VS Code saves a whole file in one encoding and with one sort of line end, which must leave all its other bytes alone. */
async function editsOf({ now, wanted }: FileChange, document: vscode.TextDocument): Promise<vscode.TextEdit[]> {
  const [name, { encoding }] = [basename(document.fileName), document];
  if (document.isDirty) throw new Error(`${name} has changes that are not saved. Save or undo them first.`);
  if (!now.equals(await vscode.workspace.encode(document.getText(), { encoding })))
    throw new Error(
      `VS Code would change other bytes of ${name} too, since it has mixed line ends or is not in ${encoding}. Save data.diff() as a .patch, and use git apply.`,
    );
  const lines = (await vscode.workspace.decode(wanted, { encoding })).split(/\r\n?|\n/);
  return lines.flatMap((text, i) => (text === document.lineAt(i).text ? [] : editOf(i, document.lineAt(i).text, text)));
}

async function apply(notebook: vscode.NotebookDocument, { digest, genome }: Apply): Promise<void> {
  if (!vscode.workspace.isTrusted)
    throw new Error('Trust this folder first, since its records say which files to change.');
  const ways = applicationsOf(notebook.uri.fsPath, digest, genome);
  const way =
    ways.length > 1
      ? await vscode.window.showQuickPick(ways, { placeHolder: 'The files that this result is about' })
      : ways[0];
  const changes = way?.changes();
  if (!changes) return;
  if (changes.length === 0)
    return void vscode.window.showInformationMessage("The game's files have these values already.");
  const documents = await Promise.all(changes.map(({ full }) => vscode.workspace.openTextDocument(full)));
  const edit = new vscode.WorkspaceEdit();
  for (const [i, document] of documents.entries())
    for (const { range, newText } of await editsOf(changes[i], document)) edit.replace(document.uri, range, newText);
  // Only an edit that needs confirmation opens the preview, and it starts without a tick (microsoft/vscode#207578).
  edit.insert(documents[0].uri, new vscode.Position(0, 0), '', { label: 'Nothing', needsConfirmation: true });
  if (await vscode.workspace.applyEdit(edit)) for (const document of documents) await document.save();
}

export const applyResult = (notebook: vscode.NotebookDocument, action: Apply): Promise<void> =>
  apply(notebook, action).catch((error: unknown) => void vscode.window.showErrorMessage(messageOf(error)));
