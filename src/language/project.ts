// One notebook as TypeScript sees it: its cells joined into one file, in a service of its own.
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { joinCells, placeInCells, type Joined } from '../notebook/module.ts';
import { Tsconfigs, type Tsconfig } from '../notebook/tsconfig.ts';
import type { Place, Point, Snapshot, Span } from './places.ts';

const slashed = (path: string): string => path.replaceAll('\\', '/');

/** Holds the package's types, and in lib/ those of the language and of Node. */
const DIST = slashed(dirname(fileURLToPath(import.meta.url)));

const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  moduleDetection: ts.ModuleDetectionKind.Force,
  lib: ['lib.es2023.d.ts'],
  types: [],
  strict: true,
  allowJs: true,
  jsx: ts.JsxEmit.Preserve,
  resolveJsonModule: true,
  allowImportingTsExtensions: true,
  skipLibCheck: true,
  noEmit: true,
  paths: {
    'ga-run': [`${DIST}/types/index.d.ts`],
    'ga-run/runtime': [`${DIST}/types/runtime.d.ts`],
    'undici-types': [`${DIST}/lib/undici-types/index.d.ts`],
  },
};

export const isOurs = (file: string): boolean => file.startsWith(`${DIST}/`);

const registry = ts.createDocumentRegistry(ts.sys.useCaseSensitiveFileNames);

export class Project {
  readonly service: ts.LanguageService;
  readonly file: string;
  private joined: Joined = { source: '', starts: [] };
  private drafts = new Map<string, string>();
  private tsconfigs = new Tsconfigs();
  private options = OPTIONS;
  /** The notebook's tsconfig.json as it was last seen. */
  private seen = '';

  constructor(private readonly path: string) {
    this.file = `${slashed(path)}.ts`;
    const unsaved = (file: string): string | undefined =>
      file === this.file ? this.joined.source : this.drafts.get(file);
    const host: ts.LanguageServiceHost = {
      ...ts.sys,
      useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
      getCompilationSettings: () => this.options,
      getCurrentDirectory: () => dirname(path),
      getDefaultLibFileName: () => join(DIST, 'lib/lib.es2023.d.ts'),
      getScriptFileNames: () => [this.file, `${DIST}/lib/node/index.d.ts`, `${DIST}/types/index.d.ts`],
      getScriptVersion: (file) =>
        isOurs(file) ? '' : (unsaved(file) ?? String(statSync(file, { throwIfNoEntry: false })?.mtimeMs)),
      resolveModuleNameLiterals: (literals, importer) => literals.map(({ text }) => this.resolve(text, importer)),
      getScriptSnapshot(file) {
        const text = unsaved(file) ?? ts.sys.readFile(file);
        return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text);
      },
    };
    this.service = ts.createLanguageService(host, registry);
  }

  update({ cells, drafts }: Snapshot): void {
    this.joined = joinCells(cells, () => ';');
    this.drafts = new Map(drafts.map(([path, text]) => [slashed(path), text]));
    this.tsconfigs = new Tsconfigs();
    const own = this.tsconfigOf(this.path)?.options ?? {};
    if (JSON.stringify(own) === this.seen) return;
    const { experimentalDecorators, customConditions } = own;
    [this.seen, this.options] = [JSON.stringify(own), { ...OPTIONS, experimentalDecorators, customConditions }];
    this.service.cleanupSemanticCache();
  }

  private tsconfigOf(file: string): Tsconfig | undefined {
    return isOurs(file) || file.includes('/node_modules/') ? undefined : this.tsconfigs.nearest(file);
  }

  /** As in a run, each file's aliases are those of its own tsconfig.json. */
  private resolve(specifier: string, importer: string): ts.ResolvedModuleWithFailedLookupLocations {
    const isOwn = Object.hasOwn(OPTIONS.paths!, specifier);
    const places = isOwn ? [] : (this.tsconfigOf(importer)?.placesOf(specifier) ?? []);
    const found = [...places, specifier].map((one) => ts.resolveModuleName(one, importer, this.options, ts.sys));
    return found.find(({ resolvedModule }) => resolvedModule) ?? found[0];
  }

  get tree(): ts.SourceFile {
    return this.service.getProgram()!.getSourceFile(this.file)!;
  }

  get checker(): ts.TypeChecker {
    return this.service.getProgram()!.getTypeChecker();
  }

  offsetOf({ cell, line, character }: Point & { cell: number }): number {
    const start = this.joined.starts.find((one) => one.cell === cell)!;
    return this.tree.getPositionOfLineAndCharacter(start.line + line, character);
  }

  /** The cell that holds an offset of the joined file, and the offset in it. */
  cellAt(offset: number): { cell: number; offset: number } {
    const start = this.joined.starts.findLast((one) => one.offset <= offset) ?? this.joined.starts[0];
    return { cell: start.cell, offset: offset - start.offset };
  }

  placeOf(file: string, { start, length }: ts.TextSpan): Place {
    const tree = this.service.getProgram()!.getSourceFile(file)!;
    const [from, to] = [start, start + length].map((offset) => tree.getLineAndCharacterOfPosition(offset));
    if (file !== this.file) return { file, span: [from, to] };
    // What is unfinished in a cell shows at the line that joins it to the next.
    const { cell, line } = placeInCells(this.joined, Math.max(0, from.line - Number(this.isJoint(from.line))));
    const span: Span = [
      { line, character: from.character },
      { line: line + to.line - from.line, character: to.character },
    ];
    return { cell, span };
  }

  private isJoint(line: number): boolean {
    return this.joined.starts.some((start) => start.line - 1 === line);
  }
}
