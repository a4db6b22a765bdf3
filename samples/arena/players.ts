// Made-up players. Each has five favourite setups, and does not look at a challenge before choosing one.
import { createRng, type Rng } from 'ga-run/runtime';
import { budgets, classOf, MAX_AMOUNT, randomSetup, type Setup } from './setup.ts';

/** The name decides the units and where they stand. Skill, up to 1, is the share of the budgets put to use. */
export function lastFiveSetups(name: string, skill: number): Setup[] {
  const rng = createRng(name);
  return Array.from({ length: 5 }, () => fund(favourite(rng), skill));
}

const countOf = (setup: Setup, budget: keyof typeof budgets): number =>
  setup.filter((unit) => classOf(unit) === budget).length;

/** A random setup with enough units of each class to spend both budgets. */
function favourite(rng: Rng): Setup {
  const setup = randomSetup(rng);
  const canSpend = (budget: keyof typeof budgets): boolean => countOf(setup, budget) * MAX_AMOUNT >= budgets[budget];
  return canSpend('normal') && canSpend('supreme') ? setup : favourite(rng);
}

function fund(setup: Setup, share: number): Setup {
  return setup.map((unit) => {
    const budget = classOf(unit);
    return { ...unit, amount: Math.max(1, Math.floor((share * budgets[budget]) / countOf(setup, budget))) };
  });
}
