// The script of an HTML report. It puts each view in the place of its plain text.
import type { View, Wish } from '../src/views/view.ts';
import { sourceOf } from '../src/views/source.ts';
import { element } from './dom.ts';
import { viewWidget } from './view.ts';

function grant(wish: Wish): void {
  if (wish.type !== 'save')
    return void navigator.clipboard.writeText(
      wish.type === 'copy' ? wish.text : `await evolve(problem, ${sourceOf(wish.options)});`,
    );
  const href = URL.createObjectURL(new Blob([wish.text]));
  element('a', { href, download: wish.name }).click();
  URL.revokeObjectURL(href);
}

for (const text of document.querySelectorAll<HTMLElement>('[data-view]')) {
  const widget = viewWidget(grant);
  text.replaceWith(widget.root);
  widget.update(JSON.parse(text.dataset.view!) as View);
}
