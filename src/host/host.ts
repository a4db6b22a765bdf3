// The one seam between the library and its surroundings: who plays trials, where outputs go, and which files are used.
import type { Budgets, CountedSettings } from '../problem/settings.ts';
import type { Job, Monitor, TrialsTask } from '../trials/job.ts';
import type { Outcomes } from '../trials/outcomes.ts';
import type { PastTrials } from '../trials/past-trials.ts';
import type { PlayedTrial } from '../trials/trial-sample.ts';
import type { Owned } from './owned.ts';
import type { FoundData } from './places.ts';
import type { Variables } from './programs.ts';

/** A whole run of a sweep, for one thread or machine to do. */
export interface RunTask {
  type: 'run';
  settings: CountedSettings;
  params: object;
}

/** What a host knows of such a run's result. */
export interface RunResult {
  trials: number;
  /** A few of its trials, for a host that wants to play them again. */
  sample?: PlayedTrial[];
}

export type Task = TrialsTask | RunTask;

/** What a host knows of a call's report. */
export interface AnyReport {
  kind: string;
}

/** A result that later calls can build on. */
export interface Digested {
  readonly digest: string;
}

/** What a call may use while it runs. */
export interface Context {
  name: string;
  /** In a resumed run, it answers from the journal for as long as that lasts. */
  play(job: Job): Outcomes | Promise<Outcomes>;
  /** Does whole runs, in any order. Without it they are done one by one, through `play`. */
  runs?(tasks: readonly RunTask[], done: (index: number, result: RunResult) => void): Promise<void>;
  /**
   * Set where somebody looks on. `share` is how much is done, and `gain` how much more will be after the next job.
   * The report is made only if it is wanted.
   */
  watch?(share: number, report: () => AnyReport, gain?: number): void;
  warn(message: string): void;
  /** The `pasts` of an earlier call's result. */
  pastTrials?(result: Digested): PastTrials[] | undefined;
  /** The counts that budgets which are times have come to already. */
  budgets?: Budgets;
  /** For finding them. Without it, `play` is timed. */
  timing?: { play: Context['play']; idleMs(): number; note(text: string): void; keep(budgets: Budgets): void };
  /** Keeps a sweep's finished runs, also for a sweep with other axes. */
  store?: { get(task: RunTask): RunResult | undefined; put(task: RunTask, result: RunResult): void };
}

export interface Result<T, R> {
  value: T;
  /** Absent where nobody looks on, and for a replay. */
  report?: R;
  /** Its own trials, and then those that it built on, for later calls. */
  pasts?: PastTrials[];
}

/** One call of a public function such as `evolve`, which returns a `T` and reports an `R`. */
export interface Call<T, R extends AnyReport = AnyReport> {
  kind: R['kind'];
  name: string | undefined;
  /** Everything that was passed, but for the problem's code, as it stood at the call. */
  options: { after?: readonly string[]; [name: string]: unknown };
  /** False for a game that does not follow its seed. */
  isRepeatable: boolean;
  /** Set where its size is left to the default: the edit that shortens it, such as "add budget: '10min'". */
  shortener?: string;
  /** Does a share of the work, on whichever thread is asked. */
  serve(task: Task, monitor?: Monitor): Outcomes | Promise<Outcomes | RunResult>;
  /** The user's function that plays a trial, where `serve` is no `trialServer`, which has it too. */
  player?: unknown;
  /** Leads the work, on one thread. */
  perform(context: Context): Promise<Result<T, R>>;
  /** For a sweep: its runs that are not done, and the most trials that they can take. */
  left?(isDone: (task: RunTask) => boolean): WorkLeft;
  /** Takes the place of `perform` where `verify` has a record of this kind from an earlier engine. */
  recheck?(recorded: R, context: Context): Promise<Rechecked>;
}

export interface WorkLeft {
  runs: number;
  trials: number;
}

export const playerOf = ({ player, serve }: Call<unknown>): unknown => player ?? Reflect.get(serve, 'player');

export interface Rechecked {
  /** The recorded result, in the form that the call returns. */
  value: unknown;
  /** 'not checked' where the record cannot be borne out without its engine's search. */
  status: 'same' | 'different' | 'not checked';
  cause: string;
}

/** A file that a notebook saves. Its functions are called only on the thread that writes. */
export interface Saving {
  /** `old` gives the file that is there now, if one is. */
  make(old: () => Uint8Array | undefined): Uint8Array | string | Promise<Uint8Array | string>;
  /** For `verify`: whether a file with other bytes says the same all the same. */
  isAlike?(made: Uint8Array, found: Uint8Array): Promise<boolean>;
}

/** What the command line sets, over a call's own options. */
export interface Overrides {
  settings: Readonly<Record<string, unknown>>;
  params: Readonly<Record<string, unknown>>;
}

/** The options of a simulator that bear on its answers. */
export interface Game {
  command: string;
  args: readonly string[];
  protocol: 'lines' | 'files' | 'socket' | 'log';
  env: Variables;
  /** Paths and selections. */
  files: readonly string[];
  /** Files into which an input is written, by full path, each with a hash of all the rest of it. */
  blanked?: [path: string, hash: string][];
  /** What the game gets to see of an input, where that is not the input itself. */
  keyOf?(input: string): unknown;
  transcripts?: Transcripts;
}

/** Where the notebook's own code makes the answer of what a game did, the cache holds that, so that the code may change. */
export interface Transcripts {
  /** Of the game that has just answered, as JSON. */
  last(): string;
  /** Undefined if the game must be played again. */
  answerOf(transcript: string, input: string): string | undefined;
}

/** Sends a game one input and gives its answer, both as JSON. Inputs are sent in the order of the calls. */
export type Ask = (input: string) => Promise<string>;

export interface Host {
  call<T>(call: Call<T>): Promise<T>;
  /** Gives the overrides for a call that takes these settings and params. */
  overrides(settings: readonly string[], params: readonly string[]): Overrides;
  show(value: unknown): void;
  /** For what is amiss outside any call. */
  warn(message: string): void;
  /** What relative paths start from. */
  directory(): string;
  /** Notes that results depend on this file or folder, and gives the full path to read it at. */
  use(path: string, sort?: 'simulator' | 'argument' | 'command'): string;
  /** Where to read a file that `use` has been told of as part of a folder. */
  placeToRead(full: string): string;
  /** Notes where the numbers of a `gameData` stand, for the records that follow. */
  usePlaces(data: FoundData): void;
  /** The path for a temporary folder, which is the same on every thread of the run. */
  sharedScratch(): string;
  /** For starting a simulator, whose inputs `use` has been told of. */
  unwatched<T>(work: () => T): T;
  /** Gives `ask` behind the host's cache of answers, if it has one. */
  cachedAnswers(game: Game, ask: Ask): Ask;
  write(path: string, saving: Saving): Promise<void>;
  /** Notes a program or a temporary folder that must not outlive the run. Gives a function that takes the note back. */
  own(thing: Owned): () => void;
}
