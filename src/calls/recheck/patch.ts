// Checks an earlier engine's record of `patch`.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import type { Context, Rechecked } from '../../host/host.ts';
import { sameJson } from '../../input/json.ts';
import { phaseKey, subkey } from '../../numeric/keys.ts';
import type { PatchSetup } from '../../search/patch/setup.ts';
import { digestOf } from '../digest.ts';
import type { PatchReport } from '../patch/report.ts';
import { patchValue } from '../patch/row.ts';
import { admitted, Difference, rechecked, requireDigest } from './compare.ts';
import { requireTuned } from './hunt.ts';
import { requireConfirmed, type Confirmation } from './play-again.ts';

export function recheckPatch<G>(
  setup: PatchSetup<G>,
  after: readonly string[],
  recorded: PatchReport,
  context: Context,
): Promise<Rechecked> {
  const { settings } = setup;
  const { best, baseline, edits, trials, digest } = recorded.result!;
  const keyOf = (phase: string): number => phaseKey(settings.seed ?? 1, `patch ${phase}`, after);
  /** The baseline is looked at once, and again if it seems to be met. */
  const [firstLook, secondLook] = [0, 1].map((step) => subkey(keyOf('search'), step));

  const confirmationOf = (key: number): Confirmation => ({
    ...settings,
    key,
    most: trials,
    isUneven: key === keyOf('confirm') && !setup.isEven,
  });

  /** A record does not say which of these phases measured it. */
  async function requireEither(name: string, was: AnyCandidate, genome: G, keys: [number, number]): Promise<void> {
    const confirmed = (key: number): Promise<void> =>
      requireConfirmed(setup, [name, was, genome], confirmationOf(key), context);
    await confirmed(keys[0]).catch((first: unknown) =>
      first instanceof Difference
        ? confirmed(keys[1]).catch(() => Promise.reject(first))
        : Promise.reject(first as Error),
    );
  }

  return rechecked(patchValue(recorded, context.name), setup, recorded, async () => {
    if (recorded.hunt)
      await requireTuned(
        setup,
        { finalists: [best], baseline, trials, hunt: recorded.hunt },
        { settings, after },
        context,
      );
    else if (sameJson(best, baseline))
      await requireEither('the baseline', best, setup.baseline, [secondLook, keyOf('confirm')]);
    else {
      const patched = ['the patch', best, admitted(setup, 'the patch', best.genome)] as const;
      await requireConfirmed(setup, patched, confirmationOf(keyOf('confirm')), context);
      await requireEither('the baseline', baseline, setup.baseline, [firstLook, secondLook]);
    }
    requireDigest(digest, digestOf([best, baseline, edits, trials]));
  });
}
