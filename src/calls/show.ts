// `show`: hands a table or a chart of the notebook's own to the host.
import { host } from '../host/current-host.ts';

/** Draws a list of rows as a table, or a Vega-Lite spec with its data in `values` as a chart. `evolve`, `sweep` and
 *  the like draw themselves. */
export function show(value: unknown): void {
  host().show(value);
}
