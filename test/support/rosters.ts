// Rosters whose true win rates are known, for the tests and the benchmark.
import { between, createRng, gene, matchups, perCase, problem } from 'ga-run';

/** Rock, paper, scissors, with a clone of rock and a worse paper. The winner of a pair scores 0.5 + `edge`. */
export function handGame(edge) {
  const units = [
    { name: 'Rock', hand: 0 },
    { name: 'Stone', hand: 0 },
    { name: 'Paper', hand: 1 },
    { name: 'Scissors', hand: 2 },
    { name: 'Wet paper', hand: 1, isWorse: true },
  ];
  const lead = (a, b) => {
    if (a.hand === b.hand) return (b.isWorse ? edge : 0) - (a.isWorse ? edge : 0);
    const [winner, sign] = (a.hand - b.hand + 3) % 3 === 1 ? [a, 1] : [b, -1];
    return sign * edge * (winner.isWorse ? 0.5 : 1);
  };
  return matchups({ units, match: (a, b, { rng }) => rng.chance(0.5 + lead(a, b)) });
}

export const loneChance = ({ hp, attack }) => 1 / (1 + (10_000 / (hp * attack)) ** 4);

/** Units that never meet, as a plain problem. Those in `strong` ship with 130 hp. */
export function loneUnits(size = 10, strong = [1, 4, 8]) {
  const names = Array.from({ length: size }, (_, i) => `U${i}`);
  const byName = (make) => Object.fromEntries(names.map((name, i) => [name, make(name, i)]));
  return problem({
    genome: gene.object(byName(() => gene.object({ hp: gene.int(50, 200), attack: gene.int(50, 200) }))),
    baseline: byName((_, i) => ({ hp: strong.includes(i) ? 130 : 100, attack: 100 })),
    cases: byName((name) => name),
    fitness: (units, { case: name, rng }) => ({ won: rng.chance(loneChance(units[name])) }),
    goal: { won: perCase(between(0.45, 0.55)) },
  });
}

const power = (unit) => (unit.hp * unit.attack * Math.sqrt(unit.speed * unit.range)) / unit.cost;

export const crowdChance = (a, b) => 1 / (1 + (power(b) / power(a)) ** 3 * Math.exp(0.4 * Math.sin(b.style - a.style)));

/** Units with five stats and a circle of styles, whose game costs next to nothing. Every sixth is too strong or weak. */
export function crowd(size, goal = { overall: between(0.45, 0.55), each: between(0.3, 0.7) }) {
  const rng = createRng('crowd');
  const units = Array.from({ length: size }, (_, i) => {
    const [hp, attack, speed, range] = [0, 0, 0, 0].map(() => rng.int(60, 160));
    const cost = Math.round(power({ hp, attack, speed, range, cost: 5000 }) * (i % 6 ? 1 : i % 12 ? 1.2 : 0.8));
    return { name: `Unit ${i + 1}`, hp, attack, speed, range, cost, style: 2 * Math.PI * rng.float() };
  });
  const around = (value) => gene.int(Math.round(0.6 * value), Math.round(1.4 * value));
  const tune = { hp: around, attack: around, speed: around, range: around, cost: around };
  return { units, roster: matchups({ units, tune, match: (a, b, { rng }) => rng.chance(crowdChance(a, b)), goal }) };
}
