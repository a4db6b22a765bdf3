// The script of an HTML report. It puts each view in the place of its plain text.
import { callOf, callSource, withImport } from '../src/views/cell-calls.ts';
import { COPIED, type CellAction, type OutputAction, type View } from '../src/views/view.ts';
import { element } from './dom.ts';
import { viewWidget } from './view.ts';

declare const acquireVsCodeApi: (() => { postMessage(action: OutputAction): void }) | undefined;

/** Where the editor shows the report, it saves files itself. */
const editor = typeof acquireVsCodeApi === 'function' ? acquireVsCodeApi() : undefined;

/** The code does not show the problem where that is a loop's, or the call is made in another file. */
function codeOf(action: CellAction, { problem, run, imported }: View['origin'] = { imported: [] }): string {
  const hint = problem === undefined ? "// Put the problem's name in place of yourProblem.\n" : '';
  return withImport(callOf(action), hint + callSource(action, problem ?? 'yourProblem', run), imported);
}

async function perform(action: OutputAction, origin: View['origin']): Promise<string | undefined> {
  // Only the notebook editor can, so page.css hides that button.
  if (action.type === 'apply') return undefined;
  if (action.type !== 'save')
    return navigator.clipboard.writeText(action.type === 'copy' ? action.text : codeOf(action, origin)).then(
      () => (action.type === 'copy' ? COPIED : `${COPIED} the code, to paste at the notebook's end`),
      () => 'The browser refused to copy',
    );
  if (editor) return void editor.postMessage(action);
  const href = URL.createObjectURL(new Blob([action.text]));
  element('a', { href, download: action.name }).click();
  URL.revokeObjectURL(href);
  return undefined;
}

for (const text of document.querySelectorAll<HTMLElement>('[data-view]')) {
  const view = JSON.parse(text.dataset.view!) as View;
  const widget = viewWidget((action) => perform(action, view.origin));
  text.replaceWith(widget.root);
  widget.update(view);
}
