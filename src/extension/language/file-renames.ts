// Renaming a name in a game's file also renames it in the notebooks that use it. VS Code takes the edits of one
// provider alone, so this one asks the others for theirs, and adds its own.
import * as vscode from 'vscode';
import type { LanguageClient } from '../../language/client.ts';
import { cellAt, isOnDisk, NOTEBOOK, snapshotOf } from '../document.ts';
import { rangeOf } from './providers.ts';

const FILES = ['typescript', 'typescriptreact', 'javascript', 'javascriptreact'].map((language) => ({
  language,
  scheme: 'file',
}));

/** The workspace's notebooks that hold the word, whether they are open or not. */
async function notebooksWith(word: string): Promise<vscode.NotebookDocument[]> {
  const holds = (text: string): boolean => text.split(/[^\p{ID_Continue}$]+/u).includes(word);
  const open = vscode.workspace.notebookDocuments.filter(isOnDisk);
  const found = open.filter((notebook) => notebook.getCells().some(({ document }) => holds(document.getText())));
  for (const uri of await vscode.workspace.findFiles('**/*.ga-run', '**/{node_modules,*.runs}/**')) {
    if (open.some((notebook) => notebook.uri.fsPath === uri.fsPath)) continue;
    if (!holds(new TextDecoder().decode(await vscode.workspace.fs.readFile(uri)))) continue;
    await vscode.workspace.openNotebookDocument(uri).then(
      (notebook) => found.push(notebook),
      () =>
        void vscode.window.showWarningMessage(
          `${vscode.workspace.asRelativePath(uri)} cannot be read, so ${word} is not renamed there.`,
        ),
    );
  }
  return found;
}

/** The new name that each notebook is about to get, where it had no other unsaved edits. */
const awaited = new WeakMap<vscode.NotebookDocument, string>();

/** VS Code saves the files of a rename, but not its notebooks, and Save All passes over one that it has never shown. */
function saveRenamed({ document, contentChanges: [change] }: vscode.TextDocumentChangeEvent): void {
  const notebook = document.languageId === NOTEBOOK && change && cellAt(document)?.notebook;
  if (!notebook || !awaited.has(notebook)) return;
  const isSaved = vscode.workspace.getConfiguration('files').get<boolean>('refactoring.autoSave');
  if (isSaved && change.text.includes(awaited.get(notebook)!)) void notebook.save();
  awaited.delete(notebook);
}

export function registerFileRenames(language: LanguageClient): vscode.Disposable[] {
  let isAsking = false;
  async function askOthers<T>(command: string, ...args: unknown[]): Promise<T | undefined> {
    isAsking = true;
    try {
      return await vscode.commands.executeCommand<T>(command, ...args);
    } finally {
      isAsking = false;
    }
  }
  async function usersOf(document: vscode.TextDocument, position: vscode.Position): Promise<vscode.NotebookDocument[]> {
    const word = !isAsking && document.getWordRangeAtPosition(position);
    return word ? notebooksWith(document.getText(word)) : [];
  }

  // Where no notebook holds the word it gives nothing, and VS Code goes on to the next provider.
  const provider = vscode.languages.registerRenameProvider(FILES, {
    async prepareRename(document, position) {
      if ((await usersOf(document, position)).length === 0) return undefined;
      return askOthers<{ range: vscode.Range; placeholder: string }>('vscode.prepareRename', document.uri, position);
    },
    async provideRenameEdits(document, position, name) {
      const notebooks = await usersOf(document, position);
      if (notebooks.length === 0) return undefined;
      const edit = await askOthers<vscode.WorkspaceEdit>(
        'vscode.executeDocumentRenameProvider',
        document.uri,
        position,
        name,
      );
      if (!edit) return undefined;
      // An edit that only adds an alias, such as `round as bout`, leaves the name as it is for others.
      const renamed = edit
        .entries()
        .flatMap(([uri, edits]) =>
          edits
            .filter(
              ({ newText, range }) =>
                newText === name || (uri.fsPath === document.fileName && range.contains(position)),
            )
            .map(({ range: { start } }) => ({ file: uri.fsPath, line: start.line, character: start.character })),
        );
      for (const notebook of notebooks) {
        const cells = notebook.getCells();
        if (!notebook.isDirty) awaited.set(notebook, name);
        for (const { cell, span, text } of await language.ask(snapshotOf(notebook), 'renamesInCells', renamed, name))
          edit.replace(cells[cell!].document.uri, rangeOf(span), text);
      }
      return edit;
    },
  });
  return [provider, vscode.workspace.onDidChangeTextDocument(saveRenamed)];
}
