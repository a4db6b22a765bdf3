// `measure` and `check` where a goal needs a hunt: one hunt for each genome, one after another.
import type { Context } from '../../host/host.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { askHunt, openHunt, tellHunt, type Hunt, type HuntPlan, type Step } from '../../search/hunt/hunt.ts';
import type { Archive } from '../../trials/archive.ts';
import { jobOf } from '../../trials/job.ts';
import { openLedger, type Ledger } from '../../trials/ledger.ts';
import { drive } from '../driver.ts';
import type { Report } from '../table.ts';
import { findingsOf, shortHuntWarnings, type Findings } from './findings.ts';

interface Measuring<G> {
  ledger: Ledger;
  found: Findings<G>[];
  hunt?: Hunt<G>;
}

export interface Hunted<G> extends Omit<Measuring<G>, 'hunt'> {
  warnings: string[];
  /** For each genome, the trials of its random cases. */
  crowds: Archive<G>;
}

/** Every genome meets the same random cases, and the worst that were found for those before it. */
export async function huntEach<G>(
  resolved: ResolvedProblem<G>,
  genomes: readonly G[],
  { key, plan, samples }: { key: number; plan: HuntPlan; samples?: boolean },
  reportOf: (ledger: Ledger) => Report,
  context: Context,
): Promise<Hunted<G>> {
  const planned = plan.size * genomes.length;
  let step: Step<G> | undefined;
  const { state, archive } = await drive<Measuring<G>, G>(
    {
      start: () => ({ ledger: openLedger(resolved), found: [] }),
      ask(now) {
        while (now.found.length < genomes.length) {
          const known = now.found.at(-1)?.candidate.worst!.map(({ input }) => input) ?? [];
          const hunt = (now.hunt ??= openHunt(resolved, { genome: genomes[now.found.length], key, plan, known }));
          step = askHunt(resolved, now.ledger, hunt);
          if (step)
            return { ...jobOf(step.resolved, step.batch, { samples: samples && hunt.stage === 'crowd' }), planned };
          now.found.push(findingsOf(resolved, now.ledger.metrics, hunt));
          now.hunt = undefined;
        }
        return undefined;
      },
      tell({ ledger, hunt }, job, outcomes, crowds) {
        if (job.samples) crowds.push({ batch: step!.batch, outcomes });
        tellHunt(ledger, hunt!, step!, outcomes);
      },
      progress: ({ ledger }, { size }) => [ledger.spent / planned, size / planned],
      report: ({ ledger }) => reportOf(ledger),
    },
    context,
  );
  const tails = new Set(state.found.flatMap(({ warnings }) => warnings));
  const warnings = [...shortHuntWarnings(resolved, { plan }), ...tails];
  warnings.forEach(context.warn);
  return { ...state, warnings, crowds: archive };
}
