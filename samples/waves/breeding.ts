import type { Settings } from 'ga-run/runtime';
import { WAVE_SIZE } from './game.ts';

/** The paper's GA: the better half stays and breeds, 5% of children change one trait, and one newcomer joins. */
export const breeding = {
  algorithm: 'ga',
  population: WAVE_SIZE,
  selection: 'elites',
  elitism: 0.5,
  crossover: 1,
  mutation: 0.05,
  mutationSize: 0,
  immigrants: 1,
} satisfies Settings;
