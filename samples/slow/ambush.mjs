// An ambush, as a program of its own: it reads one line of JSON for each game, and answers with one. Like a real build
// it takes its time, since every frame waits for the clock.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const FRAMES_A_SECOND = 10;
/** It runs this many times as fast as a player would see it. */
const SPEED = Number(process.argv[2] ?? 600);

/** A linear congruential generator: the game has its own dice, seeded by the trial. */
function diceOf(seed) {
  let state = seed >>> 0;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

function play({ wolves: { count, hp, bite }, seed }) {
  const roll = diceOf(seed);
  const hero = { hp: 300, potions: 2, busy: 0 };
  // The pack arrives one by one, a few seconds apart.
  let arrival = 0;
  const pack = Array.from({ length: count }, () => ({ hp, busy: (arrival += (1 + 5 * roll()) * FRAMES_A_SECOND) }));
  let frame = 0;
  for (; hero.hp > 0 && pack.length > 0; frame++) {
    for (const wolf of pack) {
      if (--wolf.busy > 0) continue;
      wolf.isHere = true;
      wolf.busy = 15 + 10 * roll();
      if (roll() > 0.35) hero.hp -= bite;
    }
    if (--hero.busy > 0) continue;
    if (hero.hp < 90 && hero.potions > 0) {
      Object.assign(hero, { hp: hero.hp + 80, potions: hero.potions - 1, busy: 20 });
    } else if (pack[0].isHere) {
      hero.busy = 8;
      if (roll() < 0.8) pack[0].hp -= roll() < 0.2 ? 32 : 12 + Math.floor(9 * roll());
      if (pack[0].hp <= 0) pack.shift();
    }
  }
  return { won: hero.hp > 0, seconds: frame / FRAMES_A_SECOND };
}

for await (const line of createInterface({ input: process.stdin })) {
  const result = play(JSON.parse(line));
  await sleep((1000 * result.seconds) / SPEED);
  console.log(`ga-run:${JSON.stringify(result)}`);
}
