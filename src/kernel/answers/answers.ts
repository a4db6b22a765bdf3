// Answers a trial's call of a simulator from the cache where it can, and keeps each new answer as it comes.
import { sep } from 'node:path';
import { digestOf } from '../../calls/digest.ts';
import { statsOf } from '../../host/folders.ts';
import type { Ask, Game } from '../../host/host.ts';
import { ambient } from '../../numeric/ambient.ts';
import { untrackedUse, unwatched } from '../thread/reads.ts';
import { heart, options, scratchFolders, trialScope } from '../thread/state.ts';
import { onContentRead } from '../thread/watch-disk.ts';
import { throttle } from '../throttle.ts';
import { oneLine, openAnswerFiles, type AnswerFiles } from './answer-files.ts';
import { versionOf, type GameVersion } from './game-version.ts';
import { changedVariables, writtenFiles } from './side-inputs.ts';

/** One version of a game, and its answers. */
interface Kept extends GameVersion {
  files: AnswerFiles;
  /** For the check of its files, which in a large folder takes longer than a quick trial. */
  checking: ReturnType<typeof throttle>;
  hasChanged?: boolean;
  wasEmptied?: boolean;
}

/** What one trial has asked of one simulator. */
interface Asked {
  calls: number;
  lastKey: string;
  /** Inputs that the cache answered, so that the process has not seen them. */
  unsent: string[];
}

interface Trial {
  beat: number;
  /** When it first asked, by the clock that dates files. */
  since: number;
  asked: Map<Ask, Asked>;
  answers: [AnswerFiles, key: string][];
  isCached?: boolean;
  /** No more of its answers may be kept. */
  isSpoilt?: boolean;
}

const games = new Map<string, Kept>();
let latest: Trial | undefined;

/** Undefined outside a trial, and in one that is repeated to compare. */
function trialNow(): Trial | undefined {
  const { beat } = heart;
  if (beat === undefined || trialScope.getStore() !== 'trial') return undefined;
  if (latest?.beat !== beat) latest = { beat, since: Date.now(), asked: new Map(), answers: [] };
  return latest;
}

function keptOf(game: Game): Kept {
  const name = JSON.stringify(game);
  if (!games.has(name)) {
    const version = unwatched(() => versionOf(game));
    const files = openAnswerFiles(options.path, version.hash);
    games.set(name, { ...version, files, checking: throttle({ ms: 0, times: 20 }) });
  }
  return games.get(name)!;
}

/** Nobody can tell which answers came from the changed files. */
function checkFiles(kept: Kept): void {
  if (kept.hasChanged || kept.isUnchanged()) return;
  kept.hasChanged = true;
  kept.files.empty();
}

/** For the end of a call, since not every answer is followed by a check. */
export const checkGames = (): void => unwatched(() => games.forEach(checkFiles));

/** For a trial that fails, among others: a game may report trouble of its own as an answer, and that must not last. */
export function dropTrialAnswers(): void {
  if (!latest || latest.beat !== heart.beat) return;
  latest.isSpoilt = true;
  for (const [files, key] of latest.answers.splice(0)) unwatched(() => files.drop(key));
}

/** Some file systems date a file this much too early. */
const DATE_SLACK_MS = 2000;

// A game that leaves a file for the trial to read must be played each time, since the cache holds only its answer. A
// transcript does hold those in the data's copy.
onContentRead((full) => {
  if (!latest || latest.beat !== heart.beat || [...scratchFolders].some((folder) => full.startsWith(folder + sep)))
    return;
  const changed = unwatched(() => statsOf(full))?.mtimeMs;
  if (changed !== undefined && Number(changed) >= latest.since - DATE_SLACK_MS) dropTrialAnswers();
});

/** `isKnown` says whether the cache had the same answer, and is undefined where it had none. */
function keep(kept: Kept, trial: Trial, key: string, answer: string, isKnown: boolean | undefined): void {
  kept.checking(() => checkFiles(kept));
  if (kept.hasChanged || trial.isSpoilt) return;
  // The game has changed in a way that its files do not show, so its other answers are out of date too.
  if (isKnown === false && !kept.wasEmptied) {
    kept.wasEmptied = true;
    kept.files.empty();
  }
  if (!isKnown && !kept.files.put(key, answer)) return;
  trial.answers.push([kept.files, key]);
  heart.hasKept = true;
}

/** A trial counts as cached while all its answers are. */
function count(trial: Trial, isHit: boolean): void {
  const isCached = isHit && trial.isCached !== false;
  heart.cached += Number(isCached) - Number(trial.isCached ?? false);
  trial.isCached = isCached;
}

/**
 * A process that stays may answer by what it was told before, at the top of the notebook or earlier in the trial. So its
 * keys cover those inputs too, and before a new input it is sent those of the trial that it has missed.
 */
function keptAnswers(game: Game, ask: Ask): Ask {
  const kept = keptOf(game);
  const stays = game.protocol === 'lines' || game.protocol === 'socket';
  let told = '';
  /** Those that the process was started with. Reading them takes longer than a very quick game does. */
  let fixedVariables: unknown[] | undefined;

  return async (input) => {
    const trial = trialNow();
    // A replay has a stream of its own, and is played on the lead alone.
    if (stays && !trialScope.getStore() && !ambient.rng) told = digestOf([told, input]);
    const variables = fixedVariables ?? changedVariables();
    function send(text: string): Promise<string> {
      if (stays) fixedVariables = variables;
      return ask(text);
    }
    if (!trial) return send(input);

    const asked = trial.asked.get(ask) ?? { calls: 0, lastKey: told, unsent: [] };
    trial.asked.set(ask, asked);
    const key = digestOf([
      game.keyOf?.(input) ?? input,
      heart.seed,
      asked.calls++,
      asked.lastKey,
      writtenFiles(),
      variables,
    ]);
    if (stays) asked.lastKey = key;

    const isUsable = !kept.hasChanged && untrackedUse() === undefined;
    const held = isUsable ? unwatched(() => kept.files.get(key)) : undefined;
    const old = held !== undefined && game.transcripts ? game.transcripts.answerOf(held, input) : held;
    const known = options.cache === 'use' ? old : undefined;
    count(trial, known !== undefined);
    if (known !== undefined) {
      if (stays) asked.unsent.push(input);
      trial.answers.push([kept.files, key]);
      heart.hasKept = true;
      return known;
    }
    try {
      const answer = (await Promise.all([...asked.unsent.splice(0), input].map(send))).at(-1)!;
      const isKnown = old === undefined ? undefined : old === oneLine(answer);
      if (isUsable) unwatched(() => keep(kept, trial, key, game.transcripts?.last() ?? answer, isKnown));
      return answer;
    } catch (error) {
      // The trial may go on, but with a new process that has forgotten its earlier inputs.
      trial.isSpoilt ||= stays;
      fixedVariables = undefined;
      throw error;
    }
  };
}

/** A digest of what simulators have answered outside trials, once there is one. Any later call may rest on it. */
export const heard: { digest?: string } = {};

export function cachedAnswers(game: Game, ask: Ask): Ask {
  const answerTo = options.cache === 'off' ? ask : keptAnswers(game, ask);
  heard.digest ??= '';
  return async (input) => {
    if (trialScope.getStore()) return ((heart.hasAsked = true), answerTo(input));
    const answer = await answerTo(input);
    heard.digest = digestOf([heard.digest, answer]);
    return answer;
  };
}
