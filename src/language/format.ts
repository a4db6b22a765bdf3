// Formats a cell as VS Code does a TypeScript file.
import ts from 'typescript';
import type { Span } from './places.ts';
import type { Project } from './project.ts';

/** The cell is taken by itself, so that a brace left open in another does not indent it. */
export function formatting(
  _: Project,
  text: string,
  { tabSize, insertSpaces }: { tabSize: number; insertSpaces: boolean },
): { span: Span; text: string }[] {
  const file = 'cell.ts';
  const host: ts.LanguageServiceHost = {
    getCompilationSettings: () => ({}),
    getCurrentDirectory: () => '',
    getDefaultLibFileName: () => '',
    getScriptFileNames: () => [file],
    getScriptVersion: () => '',
    getScriptSnapshot: () => ts.ScriptSnapshot.fromString(text),
    fileExists: () => false,
    readFile: () => undefined,
  };
  const changes = ts
    .createLanguageService(host, undefined, ts.LanguageServiceMode.Syntactic)
    .getFormattingEditsForDocument(file, {
      ...ts.getDefaultFormatCodeSettings('\n'),
      insertSpaceAfterFunctionKeywordForAnonymousFunctions: true,
      tabSize,
      indentSize: tabSize,
      convertTabsToSpaces: insertSpaces,
    });
  const lines = ts.createSourceMapSource(file, text);
  return changes.map(({ span: { start, length }, newText }) => ({
    span: [lines.getLineAndCharacterOfPosition(start), lines.getLineAndCharacterOfPosition(start + length)],
    text: newText,
  }));
}
