// Makes DOM elements, and keeps a list of widgets in line with its data.

type Child = Node | string | false | undefined;

/** Strings become text, never markup. */
export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/** Something on the page that takes new data in place. */
export interface Widget<T> {
  root: HTMLElement;
  update(data: T): void;
  dispose?(): void;
}

/** One widget for each item. A widget is kept for as long as an item has its key. */
export function widgetList<T>(
  root: HTMLElement,
  keysOf: (items: T[]) => string[],
  make: (item: T) => Widget<T>,
): Required<Widget<T[]>> {
  let widgets = new Map<string, Widget<T>>();
  function update(items: T[]): void {
    const keys = keysOf(items);
    const next = new Map(items.map((item, i) => [keys[i], widgets.get(keys[i]) ?? make(item)]));
    for (const [key, widget] of widgets) {
      if (next.has(key)) continue;
      widget.dispose?.();
      widget.root.remove();
    }
    widgets = next;
    // Moving an element that is in its place would take its focus away.
    [...next.values()].forEach(
      (widget, i) => root.children[i] !== widget.root && root.insertBefore(widget.root, root.children[i] ?? null),
    );
    items.forEach((item, i) => next.get(keys[i])!.update(item));
  }
  return { root, update, dispose: () => update([]) };
}
