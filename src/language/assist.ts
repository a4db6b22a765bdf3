// Help while typing: completions, hovers and signatures.
import ts from 'typescript';
import type { Cursor, Span } from './places.ts';
import type { Project } from './project.ts';

export interface Completion {
  name: string;
  /** TypeScript's word for it, such as 'method'. */
  kind: string;
  sortText: string;
  insertText?: string;
  span?: Span;
  /** It is one of the library's names, and no cell imports it yet. */
  needsImport?: boolean;
}

export interface Description {
  code: string;
  docs: string;
}

export interface Signatures {
  signatures: (Description & { parameters: Description[] })[];
  activeSignature: number;
  activeParameter: number;
}

const text = ts.displayPartsToString;
const PREFERENCES = { includeCompletionsWithInsertText: true, quotePreference: 'single' } as const;

function libraryOf({ service, checker }: Project): ts.Symbol[] {
  const index = service.getProgram()!.getSourceFile(service.getProgram()!.getRootFileNames().at(-1)!)!;
  return checker.getExportsOfModule(checker.getSymbolAtLocation(index)!);
}

export function completions(project: Project, cursor: Cursor, trigger?: string): Completion[] {
  const { service, file } = project;
  const triggerCharacter = trigger as ts.CompletionsTriggerCharacter | undefined;
  const found = service.getCompletionsAtPosition(file, project.offsetOf(cursor), { ...PREFERENCES, triggerCharacter });
  if (!found) return [];
  const own = found.entries.map(({ name, kind, sortText, insertText, replacementSpan }) => ({
    name,
    kind,
    sortText,
    insertText,
    span: replacementSpan && project.placeOf(file, replacementSpan).span,
  }));
  const known = new Set(own.map(({ name }) => name));
  const others = known.has('globalThis') ? libraryOf(project).filter(({ name }) => !known.has(name)) : [];
  const kindOf = (name: string): string => (/^[A-Z]/.test(name) ? 'interface' : 'function');
  return [...own, ...others.map(({ name }) => ({ name, kind: kindOf(name), sortText: '12', needsImport: true }))];
}

export function completionDetail(project: Project, cursor: Cursor, { name, needsImport }: Completion): Description {
  const { service, file, checker } = project;
  if (needsImport) {
    const symbol = libraryOf(project).find((one) => one.name === name)!;
    const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    return { code: `import { ${name} } from 'ga-run'`, docs: text(target.getDocumentationComment(checker)) };
  }
  const offset = project.offsetOf(cursor);
  const detail = service.getCompletionEntryDetails(file, offset, name, undefined, undefined, PREFERENCES, undefined);
  return { code: text(detail?.displayParts), docs: text(detail?.documentation) };
}

export function hover(project: Project, cursor: Cursor): (Description & { span: Span }) | undefined {
  const info = project.service.getQuickInfoAtPosition(project.file, project.offsetOf(cursor));
  if (!info) return undefined;
  const { span } = project.placeOf(project.file, info.textSpan);
  return { code: text(info.displayParts), docs: text(info.documentation), span };
}

export function signatures(project: Project, cursor: Cursor): Signatures | undefined {
  const help = project.service.getSignatureHelpItems(project.file, project.offsetOf(cursor), undefined);
  if (!help) return undefined;
  const all = help.items.map((item) => {
    const parameters = item.parameters.map((one) => ({ code: text(one.displayParts), docs: text(one.documentation) }));
    const list = parameters.map(({ code }) => code).join(text(item.separatorDisplayParts));
    const code = text(item.prefixDisplayParts) + list + text(item.suffixDisplayParts);
    return { code, docs: text(item.documentation), parameters };
  });
  return { signatures: all, activeSignature: help.selectedItemIndex, activeParameter: help.argumentIndex };
}
