// Looks for the design of least cost under the model. It adds and tunes edits while that pays, and then takes some back
// to see whether the others, or a new one, can do their work. Each round of a patch runs it; it costs no trials.
//
// Source: iterated local search (Lourenço, Martin and Stützle 2003).
import type { Rng } from '../../numeric/rng.ts';
import type { Option } from './editables/editable.ts';
import { editsIn, type Design, type Editables } from './editables/editables.ts';
import type { Draft } from './model/draft.ts';

export interface Choosing {
  /** How far a number may go from where it is, or from its shipped value, in features. */
  trust: number;
  /** What it costs to leave a value that has been played, in edits. */
  loyalty: number;
  /** Says which designs are known to break the game. */
  isBanned(design: Design): boolean;
  rng: Rng;
}

/** Smaller savings are not worth another pass. */
const SMALL = 0.002;
const MOST_PASSES = 6;
const FRESH_STARTS = 4;
/** For taking edits back, in the draft's units of work. */
const MOST_WORK = 2_000_000;

export function fewestEdits<G>(
  editables: Editables<G>,
  draft: Draft,
  { trust, loyalty, isBanned, rng }: Choosing,
): Design {
  const { all, shipped } = editables;
  const start = draft.design();
  let design = start;
  const penaltyOf = (at: number, option: Option): number =>
    option === start[at] || option === shipped[at] ? 0 : loyalty;
  const cost = (): number => design.reduce((total, option, at) => total + penaltyOf(at, option), draft.cost());
  const moveTo = (wanted: Design): void => draft.moveTo((design = wanted));

  const isTrusted = (at: number, { features: [move] }: Option): boolean =>
    !all[at].ends || Math.abs(move - start[at].features[0]) <= trust || Math.abs(move) <= trust;

  /** The editable's options that would lower the cost, best first. */
  function betterFor(at: number): { option: Option; saving: number }[] {
    const better = [];
    for (const option of [shipped[at], start[at], ...all[at].near(design[at], rng)]) {
      if (option === design[at] || !isTrusted(at, option)) continue;
      const saving = penaltyOf(at, design[at]) - penaltyOf(at, option) - draft.costOfChange(at, option);
      if (saving > SMALL) better.push({ option, saving });
    }
    return better.sort((a, b) => b.saving - a.saving);
  }

  /** Takes the best option that the rules allow, and gives what that saved. */
  function improve(at: number): number {
    for (const { option, saving } of betterFor(at)) {
      const [before, wanted] = [design, editables.admitted(design.with(at, option))];
      if (!wanted || isBanned(wanted)) continue;
      if (editables.isFree) return (moveTo(wanted), saving);
      // A repair may have changed more.
      const was = cost();
      moveTo(wanted);
      if (cost() < was - SMALL) return was - cost();
      moveTo(before);
    }
    return 0;
  }

  function tune(): void {
    for (let pass = 0, saved = Infinity; pass < MOST_PASSES && saved > 0.02; pass++)
      saved = editsIn(design).reduce((total, at) => total + improve(at), 0);
  }

  /** Adds the best edits, but none of those `barred`, for as long as any pays. */
  function descend(barred: readonly number[] = []): void {
    for (let pass = 0; pass < 2 * MOST_PASSES; pass++) {
      tune();
      const offers = all
        .flatMap((_, at) =>
          design[at].cost > 0 || barred.includes(at) ? [] : { at, saving: betterFor(at)[0]?.saving ?? 0 },
        )
        .filter(({ saving }) => saving > 0)
        .sort((a, b) => b.saving - a.saving);
      let added = 0;
      // An offer that has lost much of its worth to an earlier one waits until that has been tuned.
      for (const { at, saving } of offers) {
        if (added > 0 && (saving < offers[0].saving / 8 || (betterFor(at)[0]?.saving ?? 0) < 0.8 * saving)) continue;
        if (improve(at) > 0) added++;
        if (design[at].cost > 0) improve(at);
      }
      if (added === 0) return;
    }
  }

  function tryWithout(edits: readonly number[], barred = edits.length > 2 ? [] : edits): void {
    const [before, was] = [design, cost()];
    const wanted = editables.admitted(design.map((option, at) => (edits.includes(at) ? shipped[at] : option)));
    if (!wanted || isBanned(wanted)) return;
    moveTo(wanted);
    descend(barred);
    if (cost() > was - SMALL) moveTo(before);
  }

  descend();
  const until = draft.work() + MOST_WORK;
  // Other units can make up for a wrong first edit, and then no small change leads back. So it also starts afresh,
  // each time without some of the edits that it has.
  for (let tries = 0; tries < FRESH_STARTS && draft.work() < until - MOST_WORK / 2; tries++) {
    const edits = editsIn(design);
    if (edits.length > 2)
      tryWithout(edits, rng.shuffle(edits).slice(0, Math.ceil((tries * edits.length) / FRESH_STARTS)));
  }
  for (const at of rng.shuffle(editsIn(design))) if (design[at].cost > 0 && draft.work() < until) tryWithout([at]);
  const edits = editsIn(design).length;
  for (let tries = edits > 1 ? 6 * edits : 0; tries > 0 && draft.work() < until; tries--)
    tryWithout(rng.shuffle(editsIn(design)).slice(0, rng.int(2, 4)));
  return design;
}
