// The language service's answers, in the editor's terms.
import * as vscode from 'vscode';
import type { Completion, Description } from '../../language/assist.ts';
import type { LanguageClient } from '../../language/client.ts';
import type { Cursor, Place, Snapshot, Span } from '../../language/places.ts';
import { cellAt, NOTEBOOK, snapshotOf } from '../document.ts';

const { CompletionItemKind: Kind, languages } = vscode;

const KINDS: Record<string, vscode.CompletionItemKind> = {
  keyword: Kind.Keyword,
  property: Kind.Field,
  method: Kind.Method,
  function: Kind.Function,
  class: Kind.Class,
  interface: Kind.Interface,
  type: Kind.Interface,
  string: Kind.Constant,
  module: Kind.Module,
  script: Kind.File,
  directory: Kind.Folder,
};

export const rangeOf = ([from, to]: Span): vscode.Range =>
  new vscode.Range(from.line, from.character, to.line, to.character);

const markdownOf = ({ code, docs }: Description): vscode.MarkdownString =>
  new vscode.MarkdownString().appendCodeblock(code, 'typescript').appendMarkdown(docs);

interface Site {
  notebook: Snapshot;
  cursor: Cursor;
  locate(place: Place): vscode.Location;
}

function siteOf(document: vscode.TextDocument, { line, character }: vscode.Position): Site {
  const { notebook, index } = cellAt(document)!;
  const cells = notebook.getCells();
  return {
    notebook: snapshotOf(notebook),
    cursor: { cell: index, line, character },
    locate: ({ cell, file, span }) =>
      new vscode.Location(file === undefined ? cells[cell].document.uri : vscode.Uri.file(file), rangeOf(span)),
  };
}

type Item = vscode.CompletionItem & { site: Site; completion: Completion };

function itemOf(site: Site, completion: Completion): Item {
  const { name, kind, sortText, insertText, span, needsImport } = completion;
  const importing = `import { ${kind === 'interface' ? 'type ' : ''}${name} } from 'ga-run';\n`;
  return {
    site,
    completion,
    label: needsImport ? { label: name, description: 'ga-run' } : name,
    kind: KINDS[kind] ?? Kind.Variable,
    sortText,
    insertText,
    filterText: span && insertText?.startsWith('[') ? `.${name}` : insertText,
    range: span && rangeOf(span),
    additionalTextEdits: needsImport ? [vscode.TextEdit.insert(new vscode.Position(0, 0), importing)] : undefined,
  };
}

export function registerProviders(language: LanguageClient): vscode.Disposable[] {
  const cells = { notebookType: NOTEBOOK, language: NOTEBOOK };
  const places =
    (question: 'definitions' | 'references') => async (document: vscode.TextDocument, position: vscode.Position) => {
      const { notebook, cursor, locate } = siteOf(document, position);
      return (await language.ask(notebook, question, cursor)).map(locate);
    };
  return [
    languages.registerCompletionItemProvider(
      cells,
      {
        async provideCompletionItems(document, position, _, { triggerCharacter }) {
          const site = siteOf(document, position);
          const found = await language.ask(site.notebook, 'completions', site.cursor, triggerCharacter);
          return found.map((completion) => itemOf(site, completion));
        },
        async resolveCompletionItem(item) {
          const { code, docs } = await language.ask(
            item.site.notebook,
            'completionDetail',
            item.site.cursor,
            item.completion,
          );
          return Object.assign(item, { detail: code, documentation: new vscode.MarkdownString(docs) });
        },
      } satisfies vscode.CompletionItemProvider<Item>,
      ...`.'"/`,
    ),
    languages.registerHoverProvider(cells, {
      async provideHover(document, position) {
        const { notebook, cursor } = siteOf(document, position);
        const found = await language.ask(notebook, 'hover', cursor);
        return found && new vscode.Hover(markdownOf(found), rangeOf(found.span));
      },
    }),
    languages.registerSignatureHelpProvider(
      cells,
      {
        async provideSignatureHelp(document, position) {
          const { notebook, cursor } = siteOf(document, position);
          const found = await language.ask(notebook, 'signatures', cursor);
          const signatures = found?.signatures.map(({ code, docs, parameters }) => ({
            label: code,
            documentation: new vscode.MarkdownString(docs),
            parameters: parameters.map((one) => new vscode.ParameterInformation(one.code, one.docs)),
          }));
          return found && { ...found, signatures: signatures! };
        },
      },
      ...'(,',
    ),
    languages.registerDocumentFormattingEditProvider(cells, {
      async provideDocumentFormattingEdits(document, { tabSize, insertSpaces }) {
        const notebook = snapshotOf(cellAt(document)!.notebook);
        const changes = await language.ask(notebook, 'formatting', document.getText(), { tabSize, insertSpaces });
        return changes.map(({ span, text }) => vscode.TextEdit.replace(rangeOf(span), text));
      },
    }),
    languages.registerDefinitionProvider(cells, { provideDefinition: places('definitions') }),
    languages.registerReferenceProvider(cells, { provideReferences: places('references') }),
    languages.registerRenameProvider(cells, {
      async prepareRename(document, position) {
        const { notebook, cursor } = siteOf(document, position);
        return rangeOf(await language.ask(notebook, 'renamable', cursor));
      },
      async provideRenameEdits(document, position, name) {
        const { notebook, cursor, locate } = siteOf(document, position);
        const edit = new vscode.WorkspaceEdit();
        for (const change of await language.ask(notebook, 'renames', cursor, name)) {
          const { uri, range } = locate(change);
          edit.replace(uri, range, change.text);
        }
        return edit;
      },
    }),
  ];
}
