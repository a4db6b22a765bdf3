// From one row of the form's export to one participant's scores.
import { heading, INVENTORY, QUESTIONS, type Dimension, type Item, type Question, type Version } from './form.ts';

export type Response = Record<string, string | number | null>;

const LOWEST = 1;
const HIGHEST = 7;

/** The mean of a dimension's items, with reversed ones turned round. Null if more than one was skipped. */
export function score(response: Response, version: Version, dimension: Dimension): number | null {
  const items: Item[] = INVENTORY[dimension];
  const points = items.flatMap(({ statement, reversed }) => {
    const rating = read(response, heading(version, statement), LOWEST, HIGHEST);
    return rating === null ? [] : [reversed ? LOWEST + HIGHEST - rating : rating];
  });
  return points.length < items.length - 1 ? null : points.reduce((sum, point) => sum + point) / points.length;
}

/** Null if the question was skipped. */
export function answer(response: Response, version: Version, name: Question): number | null {
  const { question, min, max } = QUESTIONS[name];
  return read(response, heading(version, question), min, max);
}

/** Two values of each participant who has both, as two lists in step: what a paired test or a correlation takes. */
export function paired(
  responses: readonly Response[],
  first: (response: Response) => number | null,
  second: (response: Response) => number | null,
): [number[], number[]] {
  const complete = responses.filter((response) => first(response) !== null && second(response) !== null);
  return [complete.map((response) => first(response)!), complete.map((response) => second(response)!)];
}

function read(response: Response, column: string, min: number, max: number): number | null {
  const value = response[column];
  if (value === null || (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max)) {
    return value;
  }
  throw new Error(`${response.Participant} has ${value} under "${column}", which takes ${min} to ${max} or a blank.`);
}
