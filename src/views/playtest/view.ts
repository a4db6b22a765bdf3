// The output of `playtest`: its answers, what to do, their charts, and every figure.
import type { PlaytestReport } from '../../calls/playtest/report.ts';
import { seatName } from '../../calls/report.ts';
import type { Estimate } from '../../estimates/estimate.ts';
import { count } from '../../input/messages.ts';
import { detailsOf, settingsNote, type Body, type CallView } from '../call-view.ts';
import { BRACKETS } from '../candidates.ts';
import { counted, withInterval } from '../figures.ts';
import { sentence, type Block, type Figure, type Table } from '../view.ts';
import { capital, costText, playtestSentences, scoreText, type Played } from './answer.ts';
import { cardChart, cardsOf, tableCharts, verdictOn } from './charts.ts';

const figure = (estimate: Estimate, text = scoreText): Figure => ({
  text: estimate.trials > 0 ? text(estimate) : '',
  value: estimate.mean,
});

const cardTable = (result: Played): Table => ({
  type: 'table',
  title: 'Cards',
  columns: ['Card', 'Cost of doing without', 'Games without', 'Score when played', 'Played when it can be', 'Found'],
  rows: cardsOf(result).map((name) => {
    const { played, scoreWhenPlayed, banCost } = result.kinds[name];
    const games = { text: count(banCost.trials), value: banCost.trials };
    return [
      name,
      figure(banCost, costText),
      games,
      figure(scoreWhenPlayed),
      figure(played),
      verdictOn(result, name) ?? '',
    ];
  }),
  note: 'Cards that seem to stand out get more games. Only the cost of doing without a card shows that it is too strong.',
  sortable: true,
});

const gameFigures = ({ seats, skill, length, draws }: Played): [string, Estimate, string][] => [
  ...seats.map((score, seat): [string, Estimate, string] => [`Score of ${seatName(seat)}`, score, scoreText(score)]),
  ...skill.map(({ player, against, score }): [string, Estimate, string] => [
    `${capital(player)} against ${against}`,
    score,
    scoreText(score),
  ]),
  ['Moves', length, withInterval(length, false)],
  ['Draws', draws, scoreText(draws)],
];

function whoPlayed({ settings: { player } }: PlaytestReport): string {
  if (player === 'own') return 'Your own player sat in every seat, but for the games about skill.';
  const bots = typeof player === 'number' ? `bots that try out ${counted(player, 'game')} a move` : `${player} bots`;
  return `The players were ${bots}, which do not bluff and are no stand-in for people.`;
}

function playtestBody(report: PlaytestReport): Body {
  const { result } = report;
  if (!result) return { status: 'playing', tone: 'none', blocks: [] };
  const answers = playtestSentences(result);
  const hasCards = Object.keys(result.kinds).length > 0;
  const faults = answers.filter(({ tone }) => tone === 'missed').length;
  const chartsOf = (charts: ReturnType<typeof tableCharts>): Block[] =>
    charts.length > 0 ? [{ type: 'charts', charts }] : [];
  const game: Table = {
    type: 'table',
    title: 'The game',
    columns: ['Figure', 'Value', 'Games'],
    rows: gameFigures(result).map(([name, { trials }, text]) => [name, text, count(trials)]),
  };
  const scores = `A score of 100% is a sure win, and a point is a hundredth of that. ${whoPlayed(report)}`;
  return {
    status: counted(result.trials, 'game'),
    tone: faults > 0 ? 'missed' : 'none',
    blocks: [
      ...answers,
      ...result.advice.map(({ text }) => sentence(text, 'advice')),
      ...(hasCards ? [] : [sentence('No card was judged. For that, give the rules a kind that names them.', 'note')]),
      sentence(`${BRACKETS} ${scores}`, 'note'),
      ...chartsOf([...cardChart(result, 'banCost'), ...cardChart(result, 'scoreWhenPlayed'), ...tableCharts(result)]),
      detailsOf('Every figure, and the settings', [
        ...(hasCards ? [cardTable(result)] : []),
        ...chartsOf(cardChart(result, 'played')),
        game,
        settingsNote(report, `Digest: ${result.digest}.`),
      ]),
    ],
  };
}

function playtestFacts({ result }: PlaytestReport): object {
  const cards = Object.entries(result!.kinds).map(([name, { played, scoreWhenPlayed, banCost }]) => [
    name,
    {
      found: verdictOn(result!, name) ?? 'nothing',
      banCost: costText(banCost),
      scoreWhenPlayed: scoreText(scoreWhenPlayed),
      played: scoreText(played),
    },
  ]);
  return {
    game: Object.fromEntries(gameFigures(result!).map(([name, , text]) => [name, text])),
    cards: Object.fromEntries(cards),
  };
}

export const playtestView: CallView<PlaytestReport> = { body: playtestBody, facts: playtestFacts };
