// Draws an error under its cell in VS Code, with its places as links.
import type { ActivationFunction } from 'vscode-notebook-renderer';
import type { FaultAction, FaultView } from '../../src/views/fault/view.ts';
import { element } from '../dom.ts';
import style from './fault.css';

document.head.append(element('style', {}, style));

export const activate: ActivationFunction = (context) => ({
  renderOutputItem(item, parent) {
    const { id, message, places, hasTrial, isStop } = item.json() as FaultView;
    // The editor takes every click on an <a> for itself.
    function link(text: string, action: FaultAction): HTMLElement {
      const made = element('button', { role: 'link' }, text);
      made.addEventListener('click', () => context.postMessage?.(action));
      return made;
    }
    parent.replaceChildren(
      element(
        'div',
        { class: `ga-run-fault${isStop ? ' stopped' : ''}` },
        element('pre', {}, message),
        ...places.map((name, place) =>
          element('div', { class: 'place' }, 'at ', link(name, { id, type: 'open', place })),
        ),
        hasTrial && element('p', {}, link('Debug this trial', { id, type: 'debug' })),
      ),
    );
  },
});
