// Draws ga-run's outputs in VS Code's notebook editor.
import type { ActivationFunction } from 'vscode-notebook-renderer';
import { COPIED, type View } from '../src/views/view.ts';
import { viewWidget } from './view.ts';

export const activate: ActivationFunction = (context) => {
  const widgets = new Map<string, ReturnType<typeof viewWidget>>();
  return {
    renderOutputItem(item, parent) {
      const { id } = item;
      if (!widgets.has(id))
        widgets.set(
          id,
          viewWidget(async (action) => {
            context.postMessage?.({ ...action, origin: item.metadata });
            return action.type === 'copy' ? COPIED : undefined;
          }),
        );
      const widget = widgets.get(id)!;
      if (widget.root.parentElement !== parent) parent.replaceChildren(widget.root);
      widget.update(item.json() as View);
    },
    disposeOutputItem(id) {
      for (const gone of id === undefined ? [...widgets.keys()] : [id]) {
        widgets.get(gone)?.dispose();
        widgets.delete(gone);
      }
    },
  };
};
