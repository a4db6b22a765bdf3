// Why some niches are not full, and what to do next.
import { count, listed } from '../../input/messages.ts';
import { needsHunt } from '../../problem/case-gene.ts';
import { binsOf, type ExploreSetup } from '../../search/explore/setup.ts';
import type { Round } from '../../search/explore/state.ts';
import { choicesIn } from '../../search/explore/variety.ts';
import type { Shortfall } from '../explore/report.ts';
import { roundedUp, type Advice } from './advice.ts';

/** A design has come near a niche if it still seems to belong there after this share of a confirmation's trials. */
const WELL_TRIED = 1 / 5;
/** With fewer designs than this for each niche, none can be said to be out of reach. */
const FEWEST_DESIGNS = 20;

/** By niche; undefined for a full one. */
export function shortfallsOf<G>({ setup, state, criteria, variety, open }: Round<G>): (Shortfall | undefined)[] {
  const near = open.map(() => ({ apart: 0, alike: 0 }));
  const joined = new Set(state.members.map(({ candidate }) => JSON.stringify(candidate.genome)));
  for (const { genome, tally } of state.pool) {
    for (const { niche, confirm } of criteria.candidaciesOf(tally)) {
      if (open[niche] === 0 || tally.trials < WELL_TRIED * confirm || joined.has(JSON.stringify(genome))) continue;
      near[niche][variety.isApart({ genome, niche }) ? 'apart' : 'alike']++;
    }
  }
  // It ends early only when it finds no design that it has not tried.
  const isSpent = state.ledger.spent > setup.budget / 2;
  const isThin = isSpent && state.seen.size < FEWEST_DESIGNS * setup.niches * setup.each;
  return open.map((places, niche) => {
    if (places === 0) return undefined;
    // A hunt that was not 'met' is no sign that its design was wrong.
    if (needsHunt(setup) || isThin || (isSpent && near[niche].apart > 0)) return 'budget';
    return places < setup.each ? 'alike' : 'far';
  });
}

const nameOf = <G>({ axes }: ExploreSetup<G>, niche: number): string =>
  `(${binsOf(axes, niche)
    .map(({ metric, low, high }) => `${metric} ${low} to ${high}`)
    .join(', ')})`;

/** Choices that few genomes have, and nearly every member. */
function leaningAdvice<G>({ setup, state: { members, limits } }: Round<G>): Advice[] {
  const held = new Map<string, number>();
  for (const choice of members.flatMap(({ candidate }) => choicesIn(setup, candidate.genome)))
    held.set(choice, (held.get(choice) ?? 0) + 1);
  const common = [...held].filter(
    ([choice, times]) => times >= Math.max(8, 0.8 * members.length) && (limits.shares.get(choice) ?? 0) < 0.4,
  );
  if (common.length === 0) return [];
  const names = listed(common.map(([choice, times]) => `"${choice.replace(/^\S* /, '')}" (${count(times)})`));
  return [
    {
      kind: 'conflict',
      text: `Nearly all of the ${count(members.length)} members have ${names}. Little without that was found to do as well.`,
    },
  ];
}

export function adviceOf<G>(round: Round<G>, shortfalls: readonly (Shortfall | undefined)[]): Advice[] {
  const { setup, state } = round;
  const designs = `${count(state.seen.size)} designs`;
  const more = `a budget of about ${count(roundedUp(3 * setup.budget))} trials, with this result as \`after\``;
  const texts: Record<Shortfall, [Advice['kind'], string, string, string]> = {
    far: [
      'bound',
      'looks out of reach',
      'look out of reach',
      `None of ${designs} was shown to fit. Widen the genes' ranges or the goals, or move the bins.`,
    ],
    alike: [
      'conflict',
      'is only partly full',
      'are only partly full',
      `Of ${designs}, no other was shown both to fit and to differ enough. Lower each, or let more traits change.`,
    ],
    budget: ['budget', 'was not filled in time', 'were not filled in time', `Try ${more}, or use fewer or wider bins.`],
  };
  const causes = Object.entries(texts).flatMap(([shortfall, [kind, one, many, remedy]]): Advice[] => {
    const names = [...shortfalls.keys()]
      .filter((niche) => shortfalls[niche] === shortfall)
      .map((niche) => nameOf(setup, niche));
    const subject = names.length > 1 ? `${count(names.length)} niches ${many}` : `One niche ${one}`;
    return names.length > 0 ? [{ kind, text: `${subject}: ${listed(names)}. ${remedy}` }] : [];
  });
  return [...causes, ...leaningAdvice(round)];
}
