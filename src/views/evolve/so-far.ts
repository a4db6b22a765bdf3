// What a search that was stopped has found.
import type { RunReport } from '../../calls/evolve/report.ts';
import { goalTitle } from '../../calls/report.ts';
import { traitsTable } from '../candidates.ts';
import { amount } from '../figures.ts';
import { bandText, isShare } from '../goals.ts';
import { sentence, type Block } from '../view.ts';

const MOST_GOALS = 6;

export function soFarBlocks(report: RunReport): Block[] {
  const { unconfirmed, deterministic, goals, mode } = report;
  if (!unconfirmed) return [sentence('No genome had been judged yet, so there is no best one to show.')];
  const why = deterministic
    ? 'The search had not finished, and may find a better one.'
    : 'It may only have been lucky in its trials, so it has no verdict.';
  // In a duel or a wave, a figure holds only against the others of its generation.
  const figures = (mode === 'problem' ? goals.slice(0, MOST_GOALS) : []).flatMap((goal, i) => {
    const value = unconfirmed.estimates[i];
    if (Number.isNaN(value)) return [];
    const figure = amount(value, isShare(report, goal), deterministic ? 5 : 3);
    const wanted = goal.band ? `, wanted ${bandText(report, goal)}` : '';
    return sentence(`${goalTitle(goal)} ${deterministic ? 'is' : 'seems to be about'} ${figure}${wanted}`);
  });
  return [
    sentence(`The best genome so far is unconfirmed. ${why}`),
    ...figures,
    { ...traitsTable([['Unconfirmed', unconfirmed]]), title: 'Best so far', called: 'unconfirmed genome' },
  ];
}
