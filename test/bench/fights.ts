// Real fights, with whole hits and breakpoints. Their truth is measured on games that no search has seen.
import { between, createRng, gene, problem, target } from 'ga-run';
import { median, share } from './support.ts';

const GAMES = 20_000;

function gamesOf(play) {
  const rng = createRng('the truth');
  return Array.from({ length: GAMES }, () => play(rng));
}

const winRatio = (games) => share(games.map(({ won }) => won));

function bossFight({ hp, damage, style }, rng) {
  let [health, seconds] = [600, 0];
  for (; health > 0 && hp > 0; seconds++) {
    hp -= rng.int(20, 60);
    if (rng.chance(style === 'caster' ? 0.1 : 0.2)) health -= style === 'caster' ? 2.5 * damage : damage;
  }
  return { won: health > 0, seconds };
}

/** samples/boss. */
export const boss = (won = 0.35) => ({
  problem: problem({
    genome: gene.object({
      hp: gene.int(1000, 9000, { step: 50 }),
      damage: gene.real(5, 80, { step: 0.1 }),
      style: gene.choice(['brawler', 'caster']),
    }),
    constraints: { 'casters are frail': (b) => b.style !== 'caster' || b.hp <= 5000 },
    baseline: { hp: 4000, damage: 20, style: 'brawler' },
    fitness: (b, { rng }) => bossFight(b, rng),
    goal: { won: target(won, { within: 0.03 }), seconds: between(60, 120) },
  }),
  truths: (b) => [winRatio(gamesOf((rng) => bossFight(b, rng)))],
  targets: [won],
});

function tutorialFight({ hp, damage, heavy }, skill, rng) {
  let [health, seconds] = [500, 0];
  for (; health > 0 && hp > 0; seconds++) {
    if (rng.chance(skill)) hp -= 60;
    else health -= rng.chance(heavy) ? 3 * damage : damage;
  }
  return { won: health > 0, seconds };
}

const SKILLS = { novice: 0.55, regular: 0.62, expert: 0.7 };

/** The tutorial's fight, with one target for its three kinds of player together. */
export const tutorial = (won = 0.6) => ({
  problem: problem({
    genome: gene.object({
      hp: gene.int(500, 6000, { step: 10 }),
      damage: gene.real(5, 80, { step: 0.1 }),
      heavy: gene.real(0, 0.5, { step: 0.01 }),
    }),
    cases: SKILLS,
    fitness: (b, trial) => tutorialFight(b, trial.case, trial.rng),
    goal: { won: target(won, { within: 0.03 }), seconds: between(30, 60, { of: 'p90' }) },
  }),
  truths: (b) => [winRatio(gamesOf((rng) => tutorialFight(b, rng.pick(Object.values(SKILLS)), rng)))],
  targets: [won],
});

/** Archers on a wall shoot at raiders, who cross a field, and then break the gate. */
function siegeFight({ raiders, hp, armour, speed, axe }, rng) {
  const band = Array.from({ length: raiders }, () => ({ hp, distance: rng.int(40, 80) }));
  let [gate, seconds] = [400, 0];
  for (; gate > 0 && band.length > 0; seconds++) {
    band.sort((a, b) => a.distance - b.distance);
    for (let archer = 0; archer < 3 && band.length > 0; archer++) {
      if (!rng.chance(band[0].distance > 20 ? 0.3 : 0.55)) continue;
      band[0].hp -= (rng.chance(0.15) ? 30 : 12) - armour;
      if (band[0].hp <= 0) band.shift();
    }
    for (const raider of band) {
      if (raider.distance > 0) raider.distance -= speed;
      else if (rng.chance(0.5)) gate -= axe;
    }
  }
  return { won: gate > 0, seconds };
}

export const siege = (won = 0.6) => ({
  problem: problem({
    genome: gene.object({
      raiders: gene.int(3, 20),
      hp: gene.int(20, 120),
      armour: gene.int(0, 6),
      speed: gene.real(1, 6, { step: 0.1 }),
      axe: gene.int(2, 25),
    }),
    fitness: (wave, { rng }) => siegeFight(wave, rng),
    goal: { won: target(won, { within: 0.03 }), seconds: target(45, { within: 5, of: 'p50' }) },
  }),
  truths(wave) {
    const games = gamesOf((rng) => siegeFight(wave, rng));
    return [winRatio(games), median(games.map(({ seconds }) => seconds))];
  },
  targets: [won],
});
