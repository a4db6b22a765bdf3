// Why tuning against the worst cases has not ended 'met', and what to do next.
import { sameJson } from '../../input/json.ts';
import { count } from '../../input/messages.ts';
import { isBand } from '../../problem/aims.ts';
import type { ExchangeSetup, ExchangeState } from '../../search/hunt/exchange.ts';
import { pastBand } from '../../search/hunt/findings.ts';
import type { Tuning } from '../../search/hunt/tuners.ts';
import { roundedUp, tailAdvice, type Advice } from './advice.ts';
import { obstacleAdvice } from './obstacles.ts';

export function exchangeAdvice<G>(
  { resolved, plan }: ExchangeSetup<G>,
  { found, kept }: ExchangeState<G>,
  { stuck }: Tuning<G>,
): Advice[] {
  const { candidate, warnings } = found.at(-1)!;
  const tails = tailAdvice(warnings);
  if (candidate.verdict === 'met') return tails;
  const bands = resolved.aims.filter(isBand);
  const outside = candidate.goals.filter(({ value }, row) => pastBand(bands[row], value) > 0);
  const more = `Try a budget of about ${count(roundedUp(3 * plan.budget))} trials, with this result as \`after\` to keep the cases that it found.`;
  const say = (kind: Advice['kind'], text: string): Advice[] => [{ kind, text }, ...tails];
  if (outside.length === 0)
    return say('budget', `It may well meet its goals, but the last hunt was too short to show it. ${more}`);
  const causes = stuck
    ? obstacleAdvice({ ...stuck.setup, aims: stuck.setup.aims.filter(isBand) }, stuck.obstacles)
    : [];
  if (causes.length > 0) return [...causes, ...tails];
  const isNew = (name: string | undefined): boolean =>
    name !== undefined &&
    !kept.some(({ input, foundIn }) => foundIn < found.length - 1 && sameJson(input, JSON.parse(name)));
  if (outside.every(({ case: name }) => isNew(name)))
    return say('budget', `The last hunt found a case that the search had not tuned against. ${more}`);
  return say('budget', `Nothing was found that meets every goal in the worst cases together. ${more}`);
}
