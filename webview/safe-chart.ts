// Keeps a chart from loading, linking to or running anything, whatever its spec and its words are.
import type { Loader, Spec } from 'vega';
import { isPlainObject } from '../src/input/messages.ts';
import { brief } from '../src/views/candidates.ts';

const refuse = (): Promise<never> => Promise.reject(new Error('A chart loads nothing. Give its data as values.'));
export const loader: Loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse };

const INPUTS = ['checkbox', 'radio', 'range', 'select', 'text', 'number', 'search', 'color', 'date'];
const INPUT_FIELDS = ['input', 'name', 'min', 'max', 'step', 'options', 'labels', 'placeholder', 'debounce'];

/** Vega's parser takes the text "if", and any such as "constructor", for a name. A space after it is not drawn. */
const mended = (title: unknown): unknown =>
  typeof title === 'string' && (title === 'if' || title in Object.prototype) ? `${title} ` : title;

function mendTitles({
  title,
  axes = [],
  legends = [],
  marks = [],
}: Pick<Spec, 'title' | 'axes' | 'legends' | 'marks'>): void {
  if (typeof title === 'object') Object.assign(title, { text: mended(title.text) });
  for (const guide of [...axes, ...legends]) Object.assign(guide, { title: mended(guide.title) });
  for (const mark of marks) if (mark.type === 'group') mendTitles(mark);
}

/** A spec may come from a record. Vega would copy any field of a binding to an element, and a cursor may be a URL. */
export function tamed(spec: Spec): Spec {
  for (const signal of spec.signals ?? []) {
    const { bind } = signal as { bind?: { input?: string } };
    const fields = Object.entries(bind ?? {}).filter(([key]) => INPUT_FIELDS.includes(key));
    if (bind) Object.assign(signal, { bind: INPUTS.includes(bind.input!) ? Object.fromEntries(fields) : undefined });
  }
  mendTitles(spec);
  return { ...spec, config: { ...spec.config, events: { globalCursor: false } } };
}

/** The usual tooltip would load a field named `image`. */
export const tooltipText = (value: unknown): string =>
  isPlainObject(value)
    ? Object.entries(value)
        .map(([key, part]) => `${key}: ${brief(part)}`)
        .join('\n')
    : brief(value);
