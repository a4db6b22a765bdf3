// Whether `playtest` names planted cards, and leaves a fair deck alone.
import { playtest } from 'ga-run';
import { cards, duelWith } from '../../samples/cards/rules.ts';
import { CARD_GAMES } from '../players/card-games.ts';
import { atMost, inSeeds, twentySeeds } from './support.ts';

const SAMPLE = {
  seats: 2,
  planted: duelWith(cards),
  fair: duelWith({ ...cards, Fireball: { cost: 2, damage: 4 }, Prayer: { cost: 4, heal: 8 } }),
  strong: 'Fireball',
  dead: 'Prayer',
};

async function rowsOf(name, { seats, planted, fair, strong, dead }, options) {
  const namedIn = (rules) =>
    twentySeeds(options, async (seed) => {
      const { advice } = await playtest(rules, { seats, budget: 2000, seed });
      return advice.flatMap(({ kind, traits = [] }) => traits.map((card) => `${kind} ${card}`));
    });
  const wanted = [`strong ${strong}`, `useless ${dead}`];
  const [found, falsely] = [await namedIn(planted), await namedIn(fair)];
  const extra = found.flat().filter((one) => !wanted.includes(one));
  const others = [...new Set(extra)].map((one) => `${one} in ${extra.filter((other) => other === one).length}`);
  const wrong = falsely.filter((named) => named.length > 0);
  return [
    inSeeds(
      `${name}: both planted cards named`,
      found,
      (named) => wanted.every((one) => named.includes(one)),
      19,
      `others: ${others.join(', ') || 'none'}`,
    ),
    atMost(
      `${name}: a card of a fair deck named, seeds of ${falsely.length}`,
      wrong.length,
      falsely.length / 10,
      wrong.flat().join(', '),
    ),
  ];
}

export const plantedCards = (options) => rowsOf('The sample', SAMPLE, options);

export async function otherDecks(options) {
  const rows = [];
  for (const [name, game] of Object.entries(CARD_GAMES)) rows.push(...(await rowsOf(name, game, options)));
  return rows;
}
