// What to do after a playtest.
import { count, listed } from '../../input/messages.ts';
import { square } from '../../numeric/math.ts';
import type { Findings } from '../../search/playtest/procedure.ts';
import { seatName } from '../report.ts';
import { roundedUp, type Advice } from './advice.ts';

function seatAdvice({ seats }: Findings): Advice[] {
  const [ahead, behind] = [1, -1].map((side) => seats.flatMap((lead, seat) => (lead === side ? seatName(seat) : [])));
  if (ahead.length + behind.length === 0) return [];
  const change = behind.length > 0 ? `give ${listed(behind, 8)} more` : `give ${listed(ahead, 8)} less`;
  return [{ kind: 'seat', text: `To even out the seats, ${change} at the start, and let patch find how much.` }];
}

function skillAdvice({ skill }: Findings): Advice[] {
  if (skill.length === 0 || skill.includes(1)) return [];
  const text =
    'If skill should pay, leave less to chance, or make the choices matter more. In a long game, give the rules a lookahead and a score, or the bots may not see what a move is worth.';
  return [{ kind: 'skill', text }];
}

/** Its words name no card, since that would read as a finding. */
function budgetAdvice({ strong, margin, doubt }: Findings, kinds: number, budget: number): Advice[] {
  if (kinds < 2 || strong.length > 0 || margin === 0 || doubt <= 2 * margin) return [];
  const enough = roundedUp(budget * Math.min(25, Math.max(2, square(doubt / margin) / 2)));
  const text = `${count(budget)} games are few for ${count(kinds)} cards, so one that is too strong may have been missed. Try budget: ${enough}.`;
  return [{ kind: 'budget', text }];
}

export const playtestAdvice = (findings: Findings, kinds: number, budget: number): Advice[] => [
  ...findings.strong.map((name): Advice => ({
    kind: 'strong',
    text: `${name} is too strong. Weaken it, or raise its cost.`,
    traits: [name],
  })),
  ...findings.useless.map(({ kind: name }): Advice => ({
    kind: 'useless',
    text: `${name} is useless to these players. Strengthen it, lower its cost, or cut it.`,
    traits: [name],
  })),
  ...seatAdvice(findings),
  ...skillAdvice(findings),
  ...budgetAdvice(findings, kinds, budget),
];
