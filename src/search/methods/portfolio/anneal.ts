// Simulated annealing, in a few chains. Each step mutates a trait or two, and takes a worse genome with a chance that
// falls over time. The temperature follows the setbacks that it meets, so it needs no knowledge of the score's scale.
//
// The portfolio uses it for genomes with choices, lists or orders, and for those with too many numbers for CMA-ES.
//
// Source: Kirkpatrick, Gelatt and Vecchi (1983).
import { mutateTraits } from '../../../genome/mutation-sites.ts';
import { clamp, exp, ln } from '../../../numeric/math.ts';
import { admitAny } from '../../../problem/admit.ts';
import { FAILED, type Member } from '../../score.ts';
import type { Setup } from '../../setup.ts';
import type { SubSearch } from './sub-search.ts';

interface State<G> {
  chains: Member<G>[];
  /** Steps taken, and planned. */
  step: number;
  steps: number;
  /** The share of setbacks that is accepted at first. */
  boldness: number;
  /** Zero until the first setback. */
  temperature: number;
}

/** Each chain tries this many neighbours at once, so that threads have something to share. */
const WIDTH = 4;
const COLDEST = 0.001;

export function anneal<G>(setup: Setup<G>, size = 2 * WIDTH): SubSearch<G, State<G>> {
  return {
    name: 'local steps',
    start: ({ leaders, left, starts }) => ({
      chains: Array.from({ length: Math.ceil(size / WIDTH) }, (_, i) => leaders[i % leaders.length]),
      step: 0,
      steps: Math.ceil(Math.max(left / (starts === 0 ? 4 : 2), Math.min(left, 1000)) / size),
      boldness: starts % 2 ? 0.015 : 0.05,
      temperature: 0,
    }),

    ask: ({ chains }, rng) =>
      Array.from({ length: size }, (_, i) => {
        const { genome } = chains[i % chains.length];
        const neighbour = (): G => {
          const once = mutateTraits(setup.kind, genome, rng, 0);
          // Two changes at once can trade one thing for another.
          return setup.kind.size !== 1 && rng.chance(0.5) ? mutateTraits(setup.kind, once, rng, 0) : once;
        };
        return admitAny(setup, 20, neighbour, rng) ?? genome;
      }),

    tell(state, tried, rng) {
      const { chains, boldness } = state;
      const wanted = boldness * exp((ln(COLDEST / boldness) * state.step++) / state.steps);
      const taken = new Map<number, Member<G>>();
      tried.forEach((member, i) => {
        const chain = i % chains.length;
        const setback = chains[chain].score - member.score;
        let accepted = setback <= 0;
        if (!accepted && member.score > FAILED && setback < Infinity) {
          state.temperature ||= setback / 20;
          const chance = exp(-setback / state.temperature);
          accepted = rng.chance(chance);
          state.temperature *= 1 + clamp((0.002 * (wanted - chance)) / wanted, -0.1, 0.002);
        }
        if (accepted && member.score > (taken.get(chain)?.score ?? -Infinity)) taken.set(chain, member);
      });
      for (const [chain, member] of taken) chains[chain] = member;
      // Now and then the chain that lags joins the one that leads.
      if (state.step % Math.ceil(state.steps / 12) === 0) {
        chains.sort((a, b) => Math.sign(b.score / 2 - a.score / 2));
        chains.splice(Math.ceil(chains.length / 2), Infinity, ...chains.slice(0, chains.length >> 1));
      }
      return tried;
    },

    isSpent: ({ step, steps }) => step >= steps,
  };
}
