// Gets one file ready for the bundle. Most go in as they are. One that its tsconfig.json changes, or that asks for its
// own place, is compiled by itself first, since a bundle has one set of options and one place.
import { dirname } from 'node:path';
import type { Loader, TransformResult, TsconfigRaw } from 'esbuild-wasm';
import type { Tsconfig } from '../../notebook/tsconfig.ts';
import { ENTRY } from '../program.ts';
import { TARGET, type Compiler } from './esbuild.ts';
import type { Findings } from './findings.ts';
import { MAY_ASK_PLACE, withOwnPlace } from './own-place.ts';

export interface Source {
  contents: string;
  loader: Loader;
  /** Back to the file, where it was compiled first. */
  map?: string;
}

type Options = NonNullable<TsconfigRaw['compilerOptions']>;

const KEEPING_IMPORTS = ['verbatimModuleSyntax', 'preserveValueImports', 'importsNotUsedAsValues'] as const;

/** What esbuild makes of either kind of decorator. */
const DECORATES = /\b__decorate(Class|Element)\(/;

/** The options that can change what code does, each with a sign of the code that it may change. */
function optionsFor({ contents, loader }: Source, isNotebook: boolean, { options }: Tsconfig): Options {
  const isTyped = loader.startsWith('ts');
  const names = [
    isTyped && /\bclass\b/.test(contents) ? ['experimentalDecorators', 'useDefineForClassFields', 'target'] : [],
    // A cell's imports may repeat another's, and name types without saying so.
    isTyped && !isNotebook ? KEEPING_IMPORTS : [],
    loader.endsWith('x') ? ['jsx', 'jsxFactory', 'jsxFragmentFactory', 'jsxImportSource'] : [],
  ].flat();
  return Object.fromEntries(Object.entries(options).filter(([name]) => names.includes(name)));
}

/** Loading the library does nothing. */
const effectOf = ({ code }: TransformResult): string => code.replace(/^import \{\} from "ga-run(\/runtime)?";\n/gm, '');

/** `file` is a full path, and `name` is what the bundle calls it. */
export async function prepare(
  compiler: Compiler,
  source: Source,
  { file, name }: { file: string; name: string },
  found: Findings,
): Promise<Source> {
  const { contents, loader } = source;
  if (loader === 'json' || loader === 'text') return source;
  const results = new Map<string, Promise<TransformResult>>();
  function compiled(tsconfig?: Tsconfig): Promise<TransformResult> {
    const tsconfigRaw = JSON.stringify({
      compilerOptions: tsconfig ? optionsFor(source, name === ENTRY, tsconfig) : {},
    });
    const how = { ...TARGET, loader, tsconfigRaw, sourcefile: name, sourcemap: true, sourcesContent: false };
    if (!results.has(tsconfigRaw)) results.set(tsconfigRaw, compiler.transform(contents, how));
    return results.get(tsconfigRaw)!;
  }
  const hasOptions = (one?: Tsconfig): boolean =>
    one !== undefined && Object.keys(optionsFor(source, name === ENTRY, one)).length > 0;

  const mayChange = loader.endsWith('x') || (loader === 'ts' && (name !== ENTRY || /\bclass\b/.test(contents)));
  const tsconfig = mayChange ? found.tsconfigOf(file) : undefined;
  // A tsconfig.json is an input only where the code would be another without it, so that a notebook and its files can
  // move to another project with their records.
  let isChanged = false;
  if (tsconfig) {
    const others = [undefined, found.tsconfigs.above(file, dirname(tsconfig.files[0]))];
    for (const other of others.filter((one) => hasOptions(one) || hasOptions(tsconfig))) {
      const own = effectOf(await compiled(tsconfig));
      // Code with one kind of decorator need not even parse as the other kind.
      const isOtherKind = !tsconfig.options.experimentalDecorators !== !other?.options.experimentalDecorators;
      isChanged ||= (isOtherKind && DECORATES.test(own)) || own !== effectOf(await compiled(other));
    }
    if (isChanged) found.addSettings(name, tsconfig.files);
  }
  if (!isChanged && !MAY_ASK_PLACE.test(contents)) return source;

  const { code, map } = await compiled(isChanged ? tsconfig : undefined);
  const unfit =
    tsconfig?.options.emitDecoratorMetadata &&
    code.includes('__decorateClass(') &&
    `${found.fromNotebook(tsconfig.path)} asks for emitDecoratorMetadata, which a notebook cannot give: decorators ` +
      'would see no design:type or design:paramtypes. Build with tsc, and import the result.';
  // Without that function, which a library such as reflect-metadata brings, tsc's own code does nothing either.
  const guard = unfit ? `if (Reflect.metadata) throw new Error(${JSON.stringify(unfit)});\n` : '';
  const placed = (MAY_ASK_PLACE.test(code) ? withOwnPlace(code, file, found) : code) + guard;
  const link = `//# sourceMappingURL=data:application/json;base64,${Buffer.from(map).toString('base64')}`;
  // As TypeScript, it may still pass on a type as if it were a value, but would lose the imports that it was to keep.
  const keepsImports = isChanged && name !== ENTRY && KEEPING_IMPORTS.some((option) => tsconfig!.options[option]);
  return { contents: placed + link, loader: loader.startsWith('ts') && !keepsImports ? 'ts' : 'js', map };
}
