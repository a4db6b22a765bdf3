// Differential evolution on a genome's coordinates. A member moves by the difference of two others, from one of the
// better ones. Each carries its own step and crossover rate, and passes them on when they work.
//
// The portfolio uses it for genomes that are all numbers, where it gets past local optima that hold CMA-ES.
//
// Source: jDE, by Brest and others (2006); Zhang and Sanderson (2009).
import { clamp } from '../../../numeric/math.ts';
import { movedToward, positionOf } from '../constrained-move.ts';
import { randomGenome } from '../../first-generation.ts';
import type { Member } from '../../score.ts';
import type { Setup } from '../../setup.ts';
import type { SubSearch } from './sub-search.ts';

interface Habit {
  step: number;
  rate: number;
}

interface State<G> {
  size: number;
  /** A genome that may be tried. */
  genome: G;
  members: (Habit & { member: Member<G>; at: number[] })[];
  habits: Habit[];
  /** Steps since any member improved. */
  idle: number;
}

export function differential<G>(setup: Setup<G>): SubSearch<G, State<G>> {
  return {
    name: 'differential evolution',
    start({ leaders: [{ genome }], left, starts }) {
      const coordinates = positionOf(setup, genome).length;
      const size = Math.round(clamp(left / (55 * Math.max(coordinates, 10)), 12, 40 << Math.min(starts, 3)));
      return { size, genome, members: [], habits: [], idle: 0 };
    },

    ask(state, rng) {
      const { members, size } = state;
      const habit = (old?: Habit): Habit => ({
        step: old && rng.chance(0.9) ? old.step : 0.1 + 0.9 * rng.float(),
        rate: old && rng.chance(0.9) ? old.rate : rng.float(),
      });
      state.habits = Array.from({ length: size }, (_, i) => habit(members[i]));
      if (members.length === 0) return state.habits.map(() => randomGenome(setup, rng, [state.genome]));
      return members.map(({ member, at }, m) => {
        const { step, rate } = state.habits[m];
        const base = members[Math.min(rng.int(0, size - 1), rng.int(0, size - 1))].at;
        const first = rng.int(0, size - 1);
        const [a, b] = [members[first].at, members[(first + rng.int(1, size - 1)) % size].at];
        const sure = rng.int(0, at.length - 1);
        const to = at.map((x, i) => {
          if (i !== sure && !rng.chance(rate)) return x;
          const moved = base[i] + step * (a[i] - b[i]);
          return moved === clamp(moved, 0, 1) || rng.chance(0.3) ? clamp(moved, 0, 1) : (x + clamp(moved, 0, 1)) / 2;
        });
        return movedToward(setup, member.genome, to, rng);
      });
    },

    tell(state, tried) {
      state.idle++;
      tried.forEach((member, i) => {
        const score = state.members[i]?.member.score ?? -Infinity;
        if (member.score > score) state.idle = 0;
        if (member.score >= score)
          state.members[i] = { ...state.habits[i], member, at: positionOf(setup, member.genome) };
      });
      state.members.sort((a, b) => Math.sign(b.member.score / 2 - a.member.score / 2));
      return state.members.map(({ member }) => member);
    },

    isSpent({ members, idle }) {
      const [best, worst] = [members[0].member.score, members.at(-1)!.member.score];
      return idle >= 30 || best - worst <= 1e-9 * Math.abs(best);
    },
  };
}
