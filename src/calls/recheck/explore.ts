// Checks an earlier engine's record of `explore`. The seeds that confirmed a member follow from every round before, so
// each member is played on other seeds and must come out alike. The digest shows any edit that is too small for that.
import { candidateOf } from '../../estimates/candidate.ts';
import type { Context, Rechecked } from '../../host/host.ts';
import { phaseKey, subkey } from '../../numeric/keys.ts';
import type { ExploreSetup } from '../../search/explore/setup.ts';
import { openLedger } from '../../trials/ledger.ts';
import { digestOf } from '../digest.ts';
import type { ExploreReport } from '../explore/report.ts';
import { bankIn } from '../explore/row.ts';
import { admitted, rechecked, requireBorneOut, requireDigest, requireFairVerdict } from './compare.ts';
import { shortfallsOf, talliesOf } from './play-again.ts';

export function recheckBank<G>(setup: ExploreSetup<G>, recorded: ExploreReport, context: Context): Promise<Rechecked> {
  const { judged, settings } = setup;
  const result = recorded.result!;
  const bank = bankIn(recorded, context.name);
  const { niches } = bank;
  return rechecked(bank, judged, recorded, async () => {
    requireDigest(result.digest, digestOf([niches, result.trials]));
    const [ledger, key] = [openLedger(setup), phaseKey(settings.seed ?? 1, 'explore again')];
    for (const [i, was] of niches.flatMap(({ members }) => members).entries()) {
      const name = `design ${i + 1}`;
      const trials = Math.min(
        result.trials,
        shortfallsOf(setup, was).reduce((a, b) => Math.max(a, b), 1),
      );
      const batch = { key: subkey(key, i), generation: 0, genomes: [admitted(setup, name, was.genome)], trials };
      const [tally] = await talliesOf(setup, ledger, batch, settings, context);
      // A hunted goal's row is about a case of its own.
      const isPlain = (_: unknown, row: number): boolean => !setup.bands[row]?.isHunted;
      const plain = { ...judged, aims: judged.aims.filter(({ isHunted }) => !isHunted) };
      requireBorneOut(
        name,
        { ...was, goals: was.goals.filter(isPlain) },
        candidateOf(plain, ledger.metrics, batch.genomes[0], tally),
        { loosely: 'all' },
      );
      requireFairVerdict(judged, name, was);
    }
  });
}
