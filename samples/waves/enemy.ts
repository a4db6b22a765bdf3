// The paper's genome and first wave. Its genotype spells out an enemy's points as letters, one for each point.
import { gene, type Gene, type Rng } from 'ga-run/runtime';
import { attributes, type Attribute, type Build, type Points } from './build.ts';

const attacks = ['melee', 'ranged'] as const;
const defences = ['block', 'dash'] as const;

const spell = (points: Points): Attribute[] => attributes.flatMap((name) => Array<Attribute>(points[name]).fill(name));
const count = (letters: readonly Attribute[]): Points =>
  Object.fromEntries(attributes.map((name) => [name, letters.filter((letter) => letter === name).length])) as Points;

export function enemyOf(total: number): Gene<Build> {
  return gene.object({
    // An allocation makes every split as likely as another. Letters drawn one by one make even splits the usual ones.
    points: gene.allocation(attributes, total).with({
      sample: (rng) => count(Array.from({ length: total }, () => rng.pick(attributes))),
      mutate(points, rng) {
        const [lost, ...kept] = rng.shuffle(spell(points));
        return count([...kept, rng.pick(attributes.filter((name) => name !== lost))]);
      },
      cross(a, b, rng) {
        const others = rng.shuffle(spell(b));
        const pairs = spell(a).map((letter, i) => rng.shuffle([letter, others[i]]));
        return [count(pairs.map((pair) => pair[0])), count(pairs.map((pair) => pair[1]))];
      },
    }),
    attack: gene.choice(attacks),
    defence: gene.choice(defences),
  });
}

/** Each pair of an attack and a defence twice, and one enemy at random. */
export function firstWave(total: number, rng: Rng): Build[] {
  const enemy = enemyOf(total);
  const pairs = attacks.flatMap((attack) => defences.map((defence) => ({ attack, defence })));
  return [...pairs, ...pairs, {}].map((features) => ({ ...enemy.sample(rng), ...features }));
}
