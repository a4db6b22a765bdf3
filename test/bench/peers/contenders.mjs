// One GA, as nearly as each library allows: 100 members, tournaments of 3, crossover 0.9, one trait in n mutated, no
// elites. Each contender defines its problem once, and gives a function that maximizes `score` for the task's generations.
import library from 'genetic-search';
import * as otus from 'otus';
import { evolve, gene, problem } from '../../../dist/index.js';

const SIZE = 100;
const below = (count) => Math.floor(Math.random() * count);
const bell = () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.sin(2 * Math.PI * Math.random());

const fresh = ({ reach }) => (reach ? reach * (2 * Math.random() - 1) : below(2));
const changed = ({ reach }, value) =>
  reach ? Math.min(reach, Math.max(-reach, value + 0.1 * reach * bell())) : 1 - value;

function tournament(count, scoreAt) {
  let winner = below(count);
  for (let round = 0; round < 2; round++) {
    const rival = below(count);
    if (scoreAt(rival) > scoreAt(winner)) winner = rival;
  }
  return winner;
}

function gaRun({ length, reach, generations }, score) {
  const genome = gene.array(reach ? gene.real(-reach, reach) : gene.int(0, 1), length);
  // A mutant changes in at least one trait. With this share of mutants, a child has one change on average, as the others'.
  const mutation = 1 / (1 + (1 - 1 / length) ** length);
  const operators = { tournamentSize: 3, crossover: 0.9, mutation, mutationSize: 1 / length, elitism: 0 };
  const subject = problem({ genome, fitness: score, deterministic: true });
  return (seed) => evolve(subject, { algorithm: 'ga', population: SIZE, generations, seed, ...operators });
}

function geneticSearch(task, score) {
  const mutated = (values) => {
    for (let i = 0; i < values.length; i++) if (Math.random() * values.length < 1) values[i] = changed(task, values[i]);
    return values;
  };
  function cross([mother, father], id) {
    const values = mother.values.slice();
    for (let i = below(values.length); i < values.length; i++) values[i] = father.values[i];
    return { id, values: mutated(values) };
  }
  class Phenome extends library.BasePhenomeStrategy {
    createTaskInput({ values }) {
      return values;
    }
  }
  const newcomer = (id) => ({ id, values: Array.from({ length: task.length }, () => fresh(task)) });
  const strategies = {
    populate: { populate: (count, ids) => Array.from({ length: count }, () => newcomer(ids.nextId())) },
    phenome: new Phenome({ task: async (values) => [score(values)] }),
    fitness: { score: (phenomes) => phenomes.map(([value]) => value) },
    sorting: new library.DescendingSortingStrategy(),
    selection: new library.TournamentSelectionStrategy(2, 3),
    mutation: { mutate: ({ values }, id) => ({ id, values: mutated(values.slice()) }) },
    crossover: { cross },
  };
  return () =>
    new library.GeneticSearch(
      { populationSize: SIZE, survivalRate: 0, crossoverRate: 0.9 },
      { cache: new library.SimplePhenomeCache(), ...strategies },
    ).fit({ generationsCount: task.generations });
}

function withOtus(task, score) {
  const fitnessFunction = otus.cacheFitnessFunction((member) => score(Object.values(member)));
  const start = {
    genotype: { ...Array.from({ length: task.length }, () => () => fresh(task)) },
    phenotypes: [],
    populationSize: SIZE,
    elitePopulationSize: 0,
    fitnessFunction,
    selectionOperator: (members) => members[tournament(members.length, (i) => fitnessFunction(members[i]))],
    crossoverOperator: otus.createUniformCrossoverOperator(0.5),
    // It mutates by drawing anew, which leaves half of all bits as they were.
    mutationOperator: otus.createUniformMutationOperator((task.reach ? 1 : 2) / task.length),
  };
  return () => {
    let state = start;
    for (let generation = 0; generation < task.generations; generation++) {
      state = otus.geneticAlgorithm(state);
      for (const member of state.phenotypes) fitnessFunction(member);
    }
  };
}

/** The limit: it allocates nothing, checks nothing and keeps no history. */
function bareLoop(task, score) {
  const { length } = task;
  const Row = task.reach ? Float64Array : Uint8Array;
  const members = () => Array.from({ length: SIZE }, () => Row.from({ length }, () => fresh(task)));
  const scores = new Float64Array(SIZE);
  const scoreAt = (i) => scores[i];
  const gap = () => 1 + Math.floor(Math.log(1 - Math.random()) / Math.log(1 - 1 / length));
  return () => {
    let [parents, children] = [members(), members()];
    for (let generation = 0; generation < task.generations; generation++) {
      for (let i = 0; i < SIZE; i++) scores[i] = score(parents[i]);
      for (const child of children) {
        child.set(parents[tournament(SIZE, scoreAt)]);
        if (Math.random() < 0.9) {
          const father = parents[tournament(SIZE, scoreAt)];
          for (let i = below(length); i < length; i++) child[i] = father[i];
        }
        for (let i = gap() - 1; i < length; i += gap()) child[i] = changed(task, child[i]);
      }
      [parents, children] = [children, parents];
    }
  };
}

export const CONTENDERS = { 'ga-run': gaRun, 'genetic-search': geneticSearch, otus: withOtus, 'bare loop': bareLoop };
