// The script of an HTML report. It puts each view in the place of its plain text.
import { callSource } from '../src/views/cell-calls.ts';
import { COPIED, type OutputAction, type View } from '../src/views/view.ts';
import { element } from './dom.ts';
import { viewWidget } from './view.ts';

declare const acquireVsCodeApi: (() => { postMessage(action: OutputAction): void }) | undefined;

/** Where the editor shows the report, it saves files itself. */
const editor = typeof acquireVsCodeApi === 'function' ? acquireVsCodeApi() : undefined;

async function perform(action: OutputAction): Promise<string | undefined> {
  // Only the notebook editor can, so page.css hides that button.
  if (action.type === 'apply') return undefined;
  if (action.type !== 'save')
    return navigator.clipboard.writeText(action.type === 'copy' ? action.text : callSource(action, 'problem')).then(
      () => (action.type === 'copy' ? COPIED : `${COPIED} the code`),
      () => 'The browser refused to copy',
    );
  if (editor) return void editor.postMessage(action);
  const href = URL.createObjectURL(new Blob([action.text]));
  element('a', { href, download: action.name }).click();
  URL.revokeObjectURL(href);
  return undefined;
}

for (const text of document.querySelectorAll<HTMLElement>('[data-view]')) {
  const widget = viewWidget(perform);
  text.replaceWith(widget.root);
  widget.update(JSON.parse(text.dataset.view!) as View);
}
