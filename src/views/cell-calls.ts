// The calls that an output's buttons write: into a new cell in the editor, and onto the clipboard in a report.
import { sourceOf } from './json-as-code.ts';
import type { CellAction } from './view.ts';

export const callOf = (action: CellAction): string => (action.type === 'goOn' ? action.call : action.type);

/** The names that these cells' code imports. */
export const importedBy = (codes: readonly string[]): string[] =>
  codes.flatMap((code) =>
    [...code.matchAll(/^\s*import\s*\{([^}]*)\}/gm)].flatMap(([, names]) =>
      names.split(',').map((name) => name.trim()),
    ),
  );

/** A notebook is one module, so it may import a name only once. */
export const withImport = (call: string, text: string, imported: readonly string[]): string =>
  imported.includes(call) ? text : `import { ${call} } from 'ga-run';\n\n${text}`;

/** The options as code, with `after` first. */
function withAfter(options: object, after: string): string {
  const rest = sourceOf(options).slice(1);
  if (rest === '}') return `{ after: ${after} }`;
  return rest.startsWith('\n') ? `{\n  after: ${after},${rest}` : `{ after: ${after},${rest}`;
}

/** `problem` is code, and so is `run`: the constant that holds the search's result, if one does. */
export function callSource(action: CellAction, problem: string, run?: string): string {
  const options = sourceOf(action.options);
  if (action.type === 'evolve') return `await evolve(${problem}, ${options});`;
  if (action.type === 'goOn') {
    const hint = `// For another goal, write { ...${problem}, goal: { … } } here. To edit it above would play those games again.\n`;
    const call = `await ${action.call}(${problem}, ${withAfter(action.options, run ?? sourceOf({ digest: action.digest }))});`;
    return /^[\w$]+$/.test(problem) ? hint + call : call;
  }
  const last = options === '{}' ? '' : `, ${options}`;
  if (action.type === 'measure') return `await measure(${problem}, ${sourceOf([action.genome])}${last});`;
  if (run === undefined) return `await explain(${problem}, ${sourceOf(action.genome)}${last});`;
  const genome = action.isBest ? `${run}.best.genome` : sourceOf(action.genome);
  return `await explain(${problem}, ${genome}, ${withAfter(action.options, run)});`;
}
