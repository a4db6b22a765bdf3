// The sentences that open the output of `playtest`: one for each of a designer's questions.
import type { PlaytestReport } from '../../calls/playtest/report.ts';
import { seatName } from '../../calls/report.ts';
import type { Estimate } from '../../estimates/estimate.ts';
import { count, listed } from '../../input/messages.ts';
import { mean } from '../../numeric/math.ts';
import { amount, negated, plain, spelled, withInterval } from '../figures.ts';
import { answer, type Sentence } from '../view.ts';

export type Played = NonNullable<PlaytestReport['result']>;

/** More cards than this of one sort share a sentence. */
const MOST_TOLD = 3;

export const capital = (text: string): string => text[0].toUpperCase() + text.slice(1);

export const scoreText = (score: Estimate): string => withInterval(score, true);

/** What each seat would score if all were alike. */
export const parOf = ({ seats }: Played): number => mean(seats.map((seat) => seat.mean));

const inPoints = (figure: string): string => `${figure} ${/^-?1$/.test(figure) ? 'point' : 'points'}`;

/** A difference of scores, such as "12 points (8 to 16)". */
export function costText(cost: Estimate): string {
  if (cost.trials === 0) return 'not measured';
  const [value, low, high] = spelled(cost, true);
  return `${inPoints(value.replace('%', ''))} (${low} to ${high})`;
}

const points = (share: number): string => inPoints(plain(100 * share, share < 0.1 ? 1 : 2));

function strongSentences({ kinds, findings: { strong, typical } }: Played): Sentence[] {
  const usual = typical < 0.01 ? 'next to nothing' : `about ${points(typical)}`;
  const others = Number.isNaN(typical) ? '' : ` Doing without an ordinary card costs ${usual}.`;
  if (strong.length > MOST_TOLD) return [answer(`${listed(strong, 12)} are too strong.${others}`, 'missed')];
  return strong.map((name, i) =>
    answer(
      `${name} is too strong: a player who may not play it loses ${costText(kinds[name].banCost)} of score.${i === strong.length - 1 ? others : ''}`,
      'missed',
    ),
  );
}

function uselessSentences({ kinds, findings: { useless } }: Played): Sentence[] {
  const names = useless.map(({ kind }) => kind);
  if (names.length > MOST_TOLD)
    return [answer(`${listed(names, 12)} are useless: doing without one costs next to nothing.`, 'missed')];
  return useless.map(({ kind, sign }) => {
    const { played, scoreWhenPlayed, banCost } = kinds[kind];
    const why = {
      seldom: `it is played only ${scoreText(played)} of the times that it can be`,
      loses: `those who play it score only ${scoreText(scoreWhenPlayed)}`,
      ban: 'it is missed far less than other cards',
    }[sign];
    const without = banCost.mean < 0 ? `gains ${costText(negated(banCost))}` : `costs ${costText(banCost)}`;
    return answer(`${kind} is useless: ${why}. Doing without it ${without}.`, 'missed');
  });
}

function cardSentences(result: Played): Sentence[] {
  const { strong, useless, margin, doubt } = result.findings;
  const names = Object.keys(result.kinds);
  if (names.length === 0) return [];
  if (names.length === 1)
    return [
      answer(
        `Doing without ${names[0]} costs ${costText(result.kinds[names[0]].banCost)} of score. There is no other card to compare it with.`,
      ),
    ];
  if (margin === 0)
    return [answer('No card can be judged, since every game between equal players ended the same.', 'unsure')];
  const named = [...strongSentences(result), ...uselessSentences(result)];
  if (strong.length > 0) return useless.length > 0 ? named : [...named, answer('No card was found to be useless.')];
  const none = `None of the ${count(names.length)} cards was found to be too strong${useless.length > 0 ? '' : ' or useless'}.`;
  const isSure = doubt <= 2 * margin;
  const bound = doubt < 1 ? ` None is likely to be worth over ${points(doubt)} of score more than the others.` : '';
  return [...named, answer(none + bound, isSure ? 'met' : 'unsure')];
}

function seatSentence(result: Played): Sentence {
  const { seats, findings } = result;
  if (findings.isShared)
    return answer(
      `${seats.length > 1 ? 'All seats share one score, which is' : 'The player scores'} ${scoreText(seats[0])}.`,
    );
  const even = `An even share would be ${amount(parOf(result), true, 2)}.`;
  const [ahead, behind] = [1, -1].map((side) => [...seats.keys()].filter((seat) => findings.seats[seat] === side));
  const told = ahead.length > 0 ? ahead : behind;
  if (told.length === 0)
    return answer(`No seat is clearly favoured: the first scores ${scoreText(seats[0])}. ${even}`, 'met');
  const [is, scores] = told.length > 1 ? ['are', 'they score'] : ['is', 'it scores'];
  const figures = listed(
    told.map((seat) => scoreText(seats[seat])),
    8,
  );
  const how = ahead.length > 0 ? 'favoured' : 'at a disadvantage';
  return answer(`${capital(listed(told.map(seatName), 8))} ${is} ${how}: ${scores} ${figures}. ${even}`, 'missed');
}

function skillSentences({ skill, seats, findings }: Played): Sentence[] {
  if (skill.length === 0) return [];
  const step = (at: number): string => {
    const { player, against, score } = skill[at];
    return `a ${player} bot scores ${scoreText(score)} against ${seats.length > 2 ? `${against} ones` : `a ${against} one`}`;
  };
  const top = findings.skill.lastIndexOf(1);
  if (top < 0)
    return [answer(`Skill was not seen to pay: ${step(0)}, and no level clearly beats the one below.`, 'unsure')];
  if (findings.skill.every((lead) => lead === 1))
    return [answer(`Skill pays at every level: ${step(0)}, and ${step(top)}.`, 'met')];
  const rest =
    top < skill.length - 1
      ? ` Above that level, ${count(skill[top + 1].score.trials)} games each show no clear gain.`
      : '';
  return [answer(`Skill pays: ${step(top)}.${rest}`, 'met')];
}

function lengthSentence({ length, draws, findings: { lengths, isShared } }: Played): Sentence {
  const [shortest, longest] = lengths.map(count);
  const lasts =
    shortest === longest
      ? `Every game lasted ${shortest} ${shortest === '1' ? 'move' : 'moves'}.`
      : `A game lasts ${withInterval(length, false)} moves on average. The shortest had ${shortest}, and the longest ${longest}.`;
  const drawn = draws.mean === 0 ? ' None was drawn.' : ` ${scoreText(draws)} are drawn.`;
  return answer(isShared ? lasts : lasts + drawn);
}

export const playtestSentences = (result: Played): Sentence[] => [
  ...cardSentences(result),
  seatSentence(result),
  ...skillSentences(result),
  lengthSentence(result),
];
