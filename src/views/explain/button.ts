// The options that a winner's Explain button writes into its cell.
import type { RunReport } from '../../calls/evolve/report.ts';
import type { About } from '../../calls/report.ts';

/** It may spend what the search did, which suits quick and slow games alike. Undefined where `explain` would refuse. */
export function explainOptions(
  { mode, deterministic, params, settings, hunt, players }: About & Pick<RunReport, 'settings'>,
  trials: number,
): object | undefined {
  if (mode !== 'problem' || hunt || players) return undefined;
  const { onError, timeout } = settings;
  return {
    ...(!deterministic && { budget: Number(trials.toPrecision(2)) }),
    ...(Object.keys(params).length > 0 && { params }),
    ...(onError && { onError }),
    ...(timeout && { timeout }),
  };
}
