// The charts of `playtest`: its cards, its seats and its levels.
import { seatName } from '../../calls/report.ts';
import type { Estimate } from '../../estimates/estimate.ts';
import { intervalChart, type Intervals } from '../spec.ts';
import type { Chart } from '../view.ts';
import { capital, costText, parOf, scoreText, type Played } from './answer.ts';

/** Of more cards, those at both ends are drawn. The table has all. */
const MOST_LINES = 40;

type Line = Intervals['lines'][number];

const lineOf = (name: string, { mean, low, high }: Estimate, text: string, flag?: string): Line => ({
  name,
  value: mean,
  low,
  high,
  tip: `${name}: ${text}`,
  flag,
});

export const verdictOn = ({ findings }: Played, name: string): string | undefined =>
  findings.strong.includes(name)
    ? 'Too strong'
    : findings.useless.some(({ kind }) => kind === name)
      ? 'Useless'
      : undefined;

/** The one that is missed most comes first, and those that were never forbidden last. */
export function cardsOf({ kinds }: Played): string[] {
  const costOf = (name: string): number => (kinds[name].banCost.trials > 0 ? kinds[name].banCost.mean : -2);
  return Object.keys(kinds).sort((a, b) => costOf(b) - costOf(a));
}

export function cardChart(result: Played, field: keyof Played['kinds'][string]): Chart[] {
  const all = cardsOf(result).filter((name) => result.kinds[name][field].trials > 0);
  const names = all.filter((name, i) => Math.min(i, all.length - 1 - i) < MOST_LINES / 2 || verdictOn(result, name));
  if (names.length === 0) return [];
  const title = {
    banCost: 'Score lost without the card',
    scoreWhenPlayed: 'Score of those who played the card',
    played: 'How often the card is played when it can be',
  }[field];
  const { typical } = result.findings;
  const mark = {
    banCost: Number.isNaN(typical) ? undefined : { name: 'An ordinary card', value: typical },
    scoreWhenPlayed: { name: 'Any player', value: parOf(result) },
    played: undefined,
  }[field];
  const lines = names.map((name) => {
    const figure = result.kinds[name][field];
    return lineOf(name, figure, (field === 'banCost' ? costText : scoreText)(figure), verdictOn(result, name));
  });
  const part = names.length < all.length ? ', at both ends' : '';
  return [
    intervalChart({ title: title + part, of: 'Card', isShare: true, lines, mark, flags: ['Too strong', 'Useless'] }),
  ];
}

export function tableCharts(result: Played): Chart[] {
  if (result.findings.isShared) return [];
  const mark = { name: 'An even share', value: parOf(result) };
  const seats = result.seats.map((score, seat) => lineOf(capital(seatName(seat)), score, scoreText(score)));
  const steps = result.skill.map(({ player, against, score }) =>
    lineOf(`${capital(player)} against ${against}`, score, scoreText(score)),
  );
  return [
    intervalChart({ title: 'Score by seat', of: 'Seat', isShare: true, lines: seats, mark }),
    intervalChart({ title: 'Score against the level below', of: 'Players', isShare: true, lines: steps, mark }),
  ];
}
