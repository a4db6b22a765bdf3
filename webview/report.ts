// The script of an HTML report. It puts each view in the place of its plain text.
import { sourceOf } from '../src/views/json-as-code.ts';
import type { OutputAction, View } from '../src/views/view.ts';
import { element } from './dom.ts';
import { viewWidget } from './view.ts';

function perform(action: OutputAction): void {
  if (action.type !== 'save')
    return void navigator.clipboard.writeText(
      action.type === 'copy' ? action.text : `await evolve(problem, ${sourceOf(action.options)});`,
    );
  const href = URL.createObjectURL(new Blob([action.text]));
  element('a', { href, download: action.name }).click();
  URL.revokeObjectURL(href);
}

for (const text of document.querySelectorAll<HTMLElement>('[data-view]')) {
  const widget = viewWidget(perform);
  text.replaceWith(widget.root);
  widget.update(JSON.parse(text.dataset.view!) as View);
}
