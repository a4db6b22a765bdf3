// The calls that an output's buttons write: into a new cell in the editor, and onto the clipboard in a report.
import { sourceOf } from './json-as-code.ts';
import type { CellAction } from './view.ts';

/** `problem` is code, and so is `run`: the constant that holds the search's result, if one does. */
export function callSource(action: CellAction, problem: string, run?: string): string {
  const options = sourceOf(action.options);
  if (action.type === 'evolve') return `await evolve(${problem}, ${options});`;
  const last = options === '{}' ? '' : `, ${options}`;
  if (action.type === 'measure') return `await measure(${problem}, ${sourceOf([action.genome])}${last});`;
  if (run === undefined) return `await explain(${problem}, ${sourceOf(action.genome)}${last});`;
  const rest = options.slice(1);
  const after =
    rest === '}'
      ? `{ after: ${run} }`
      : rest.startsWith('\n')
        ? `{\n  after: ${run},${rest}`
        : `{ after: ${run},${rest}`;
  return `await explain(${problem}, ${action.isBest ? `${run}.best.genome` : sourceOf(action.genome)}, ${after});`;
}
