// The button that goes on from a search's result, in a new cell, so that none of its games is lost.
import type { RunReport } from '../calls/evolve/report.ts';
import type { About } from '../calls/report.ts';
import type { Block, GoOn } from './view.ts';

type Searched = About & {
  kind: GoOn['call'];
  settings: RunReport['settings'];
  result?: { trials: number; digest: string };
};

/** None where `after` would refuse. `more` are the call's own options. */
export function goOnBlocks(
  { kind, mode, settings, params, budgets = {}, result }: Searched,
  more: object = {},
): Block[] {
  if (mode !== 'problem' || !result) return [];
  const { algorithm, keep, onError, timeout, budget = Number(result.trials.toPrecision(2)) } = settings;
  const options = {
    budget: Object.keys(budgets)[0] ?? budget,
    ...more,
    ...(algorithm && algorithm !== 'auto' && { algorithm }),
    ...(keep && { keep }),
    ...(Object.keys(params).length > 0 && { params }),
    ...(onError && { onError }),
    ...(timeout && { timeout }),
  };
  const hint = 'add a cell that builds on these games, with more budget or another goal';
  return [
    {
      type: 'button',
      label: 'Go on from here',
      hint,
      action: { type: 'goOn', call: kind, digest: result.digest, options },
    },
  ];
}
