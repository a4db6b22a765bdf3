// What `patch` asks of the model: the design whose edits and risks cost least. Its picks are the designs that would, if
// what is not known of them turned out well: one with an edit taken back, a smaller edit, or another one.

import { clamp, ln, sum } from '../../numeric/math.ts';
import { highest } from '../../numeric/ranking.ts';
import { repetitionOf, type Criterion } from '../model/criteria.ts';
import type { Predicted } from '../model/game-model.ts';
import type { Boldness, Strategy, View } from '../model/rounds.ts';
import { editsIn, type Design } from './editables/editables.ts';
import { ANYWHERE, editingMoves, probeOf, withOneEditLess } from './moves.ts';
import { outside, risksOf, type Risk } from './risks.ts';
import type { PatchSetup } from './setup.ts';

/** The optimizer's tries for the champion: for each trait, at least and at most. A pick gets a part of them. */
const TRIES = { each: 12, least: 48, most: 160, pick: 0.2 };
/**
 * In standard errors, how far a band must be seen to move: by edits that seem to bring a sole band inside, by other
 * edits, and by a whole patch that brings none inside. Any move helps a band that is missed, and luck gives one among
 * many traits.
 */
const SHOWN = { mending: 1, edit: 2, patch: 4 };
/**
 * In standard errors: how much worse than its estimate an answer is taken to be, and how much better a pick at most.
 */
const ERRORS = { answer: 0.5, boldest: 2.5 };
/** What a pick's repeating the others costs in edits, for each unit of its variety. */
const REPEAT_COST = 0.05;

export const costOfEdits = (design: Design): number => sum(design.map(({ cost }) => cost));

/**
 * A design that was played often is surer than the same without an idle edit, and would win for that alone. So edits
 * go, the weakest first, until the next is shown to count: alone, or with those that went before it if a band is then
 * missed.
 */
function withoutIdleEdits<G>(
  setup: PatchSetup<G>,
  { fit, optimizer }: View<G>,
  risks: readonly Risk[],
  best: Predicted<G>,
): Predicted<G> {
  const isMissed = (risk: Risk, { posteriors }: Predicted<G>): boolean => outside(risk, posteriors[risk.at].latent) > 0;
  // Among many bands, luck is likely to mend one.
  const mending = Math.min(SHOWN.edit, Math.sqrt(SHOWN.mending + 2 * ln(risks.length)));
  /** From 1 up, `one` is shown to do better than `other`. A band that it misses must move by so many `errors`. */
  function leadOf(one: Predicted<G>, other: Predicted<G>, among = risks, errors = SHOWN.edit): number {
    const riseOf = ({ at, costOf }: Risk): number => costOf(other.posteriors[at], 0) - costOf(one.posteriors[at], 0);
    const leads = highest(among, 3, riseOf).map((risk) => {
      const { latent, variance } = fit.difference(risk.at, one.genome, other.genome);
      const needed = isMissed(risk, one) ? errors : isMissed(risk, other) ? mending : SHOWN.edit;
      return riseOf(risk) > 0 ? Math.abs(latent) / Math.sqrt(variance) / needed : 0;
    });
    return Math.max(0, ...leads);
  }

  const shipped = optimizer.rate(setup.baseline);
  const mayStay = (genome: G): boolean => !setup.players?.outside(genome).length;
  if (mayStay(setup.baseline) && leadOf(best, shipped, risks, SHOWN.patch) < 1) return shipped;
  for (let kept = best; ;) {
    const fewer = withOneEditLess(setup, kept.genome).filter(mayStay);
    const [next] = highest(fewer.map(optimizer.rate), 1, (without) => -leadOf(kept, without));
    if (!next) return kept;
    const missed = risks.filter((risk) => isMissed(risk, next));
    if (!(Math.max(leadOf(kept, next), leadOf(best, next, missed)) < 1)) return kept;
    kept = next;
  }
}

export function patchStrategy<G>(setup: PatchSetup<G>): Strategy<G> {
  const { editables, baseline } = setup;
  const tries = clamp(TRIES.each * editables.all.length, TRIES.least, TRIES.most);
  const costs = new WeakMap<Predicted<G>, number>();
  const editsOf = (one: Predicted<G>): number =>
    costs.get(one) ?? costs.set(one, costOfEdits(editables.designOf(one.genome))).get(one)!;

  return {
    sample: (rng, known) =>
      probeOf(
        setup,
        rng.chance(0.7) ? baseline : rng.pick(known),
        { changes: rng.pick([1, 1, 2]), reach: ANYWHERE },
        rng,
      ),
    moves: editingMoves(setup),
    championsOf(view) {
      const {
        fit: { responses },
        bands,
        optimizer,
      } = view;
      const risks = risksOf(setup, responses, bands);
      const wanted: Criterion['wanted'] = responses.map(() => undefined);
      for (const { at, safe } of risks) wanted[at] = safe;
      const criterion = (errors: number, variety = 0): Criterion<G> => ({
        wanted,
        costOf(one) {
          let cost =
            editsOf(one) +
            (variety && !setup.roster ? REPEAT_COST * variety * repetitionOf(responses, one.posteriors) : 0);
          for (const risk of risks) cost += risk.costOf(one.posteriors[risk.at], errors);
          return cost;
        },
      });
      const best = optimizer.best(criterion(-ERRORS.answer), tries)!;
      const champion = setup.deterministic || setup.keepsWeakEdits ? best : withoutIdleEdits(setup, view, risks, best);
      const countOf = (genome: G): number => editsIn(editables.designOf(genome)).length;
      function pick({ errors, variety, progress }: Boldness): Predicted<G> {
        if (errors < 1 && !setup.deterministic) return champion;
        const hopeful = criterion(Math.min(errors, ERRORS.boldest) * Math.min(1, 1.3 * (1 - progress)), variety);
        // Without noise a narrow band takes several plays to hit, so the boldest keep at doing with an edit less.
        const most = setup.deterministic && errors > ERRORS.boldest ? countOf(champion.genome) - 1 : 0;
        const fewer = most > 0 ? optimizer.best(hopeful, tries, (genome) => countOf(genome) <= most) : undefined;
        return fewer ?? optimizer.best(hopeful, TRIES.pick * tries)!;
      }
      return [{ champion, pick }];
    },
  };
}
