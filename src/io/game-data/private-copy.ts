// One thread's copy of a game's data. It is made once, and before each game it is put back as it was.
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { host } from '../../host/current-host.ts';
import { causeOf } from '../../host/files.ts';
import { withoutArchives } from '../../host/folders.ts';
import { withValues } from '../../host/places.ts';
import { SCRATCH_NAME, scratchFolder } from '../../host/scratch.ts';
import type { DataFile } from './data-file.ts';
import type { DataFolder } from './data-folder.ts';
import { copyFile, LARGE_BYTES, linkToCopy } from './large-files.ts';

/** What a game has left in the copy, by path: a file in base64, or true for a folder, or false for what it removed. */
export type Leavings = Record<string, string | boolean>;

/** The cache takes no larger answer. */
const MOST_LEFT_BYTES = 700_000;

const isLeftOut = (name: string): boolean => name === '.git' || name.endsWith('.runs') || SCRATCH_NAME.test(name);

/** Each new link to a file changes its `ctime`, so that says nothing of a shared one. */
const stampOf = (stats: Stats, isShared: boolean): string =>
  stats.isDirectory() ? 'folder' : [stats.ino, stats.mode, stats.size, stats.mtimeMs, isShared || stats.ctimeMs].join();

/** On Windows, a game that was just killed may still hold its files. */
const remove = (path: string): void => rmSync(path, { recursive: true, force: true, maxRetries: 5 });

export class PrivateCopy {
  private readonly source: string;
  private readonly placed: Map<string, DataFile>;
  private top?: string;
  /** What it should hold, by paths from its top, with `/`. */
  private readonly stamps = new Map<string, string>();
  /** The files that other threads have too, with their inodes. */
  private readonly shared = new Map<string, number>();
  /** The values that each placed file holds. */
  private readonly held = new Map<string, string>();
  /** The paths that differ from their stamps. Undefined if it was in other hands since they were looked for. */
  private changed: string[] | undefined = [''];
  private lastDate = 0;

  constructor(private readonly data: DataFolder) {
    this.source = resolve(host().directory(), data.folder);
    this.placed = new Map(data.files.map((file) => [file.file, file]));
  }

  /** Puts these values in place for a game, and gives the folder. It has the name of the user's, which a game may go by. */
  prepare(values: ReadonlyMap<string, number>, leavings: Leavings = {}): string {
    const top = (this.top ??= join(scratchFolder(host()), basename(this.source) || 'game'));
    return this.onDisk(() => {
      const changed = this.changed ?? this.differences();
      this.changed = undefined;
      for (const path of changed) this.restore(path);
      for (const file of this.data.files) this.write(file, values);
      for (const [path, left] of Object.entries(leavings)) {
        remove(join(top, path));
        if (left === true) mkdirSync(join(top, path));
        else if (left !== false) writeFileSync(join(top, path), left, 'base64');
      }
      return top;
    });
  }

  /**
   * Plays a game. If a file that the workers share was written to meanwhile, nobody can tell whose game did that. So
   * this thread takes its own copy of the file from then on, and plays again.
   */
  async play<T>(values: ReadonlyMap<string, number>, game: (dir: string) => Promise<T>): Promise<T> {
    for (;;) {
      const [result] = await Promise.allSettled([game(this.prepare(values))]);
      const isSpoilt = this.onDisk(() => {
        this.changed = this.differences();
        const inodeAt = (path: string): number | undefined => this.statsAt(path)?.ino;
        return this.changed.some((path) => this.shared.has(path) && inodeAt(path) === this.shared.get(path));
      });
      if (isSpoilt) continue;
      if (result.status === 'rejected') throw result.reason;
      return result.value;
    }
  }

  /** For other code to look into, which may write there too. Gives the last game's leavings, unless they are too many to keep. */
  handOver(): Leavings | undefined {
    const changed = this.changed!;
    this.changed = undefined;
    const [left, top] = [[] as [string, string | boolean][], this.top!];
    let room = MOST_LEFT_BYTES;
    const add = (path: string): boolean => {
      const stats = this.statsAt(path);
      if ((room -= path.length + (stats?.isFile() ? stats.size : 0)) < 0) return false;
      left.push([path, stats?.isFile() ? readFileSync(join(top, path), 'base64') : stats !== undefined]);
      return stats?.isDirectory()
        ? readdirSync(join(top, path)).every((name) => add(`${path}/${name}`))
        : !stats || stats.isFile();
    };
    return this.onDisk(() => (changed.every(add) ? Object.fromEntries(left) : undefined));
  }

  private onDisk<T>(work: () => T): T {
    try {
      return host().unwatched(() => withoutArchives(work));
    } catch (error) {
      const isFull = (error as NodeJS.ErrnoException).code === 'ENOSPC';
      const advice = isFull
        ? ' Name a smaller folder in gameData, or set TMPDIR (on Windows, TEMP) to a larger disk.'
        : '';
      const file = isFull ? this.source : ((error as NodeJS.ErrnoException).path ?? this.source);
      throw new Error(`simulator: cannot copy ${file} for the game: ${causeOf(error)}.${advice}`, { cause: error });
    }
  }

  private statsAt(path: string): Stats | undefined {
    return lstatSync(join(this.top!, path), { throwIfNoEntry: false });
  }

  /** The topmost paths that are new, changed or gone. */
  private differences(): string[] {
    const [changed, seen] = [new Set<string>(), new Set<string>()];
    const look = (path: string): void => {
      const stats = this.statsAt(path);
      seen.add(path);
      if (!stats || stampOf(stats, this.shared.has(path)) !== this.stamps.get(path)) changed.add(path);
      else if (stats.isDirectory())
        for (const name of readdirSync(join(this.top!, path))) look(path ? `${path}/${name}` : name);
    };
    look('');
    const isOpen = (folder: string): boolean => seen.has(folder) && !changed.has(folder);
    const gone = [...this.stamps.keys()].filter(
      (path) => !seen.has(path) && isOpen(path.slice(0, Math.max(0, path.lastIndexOf('/')))),
    );
    return [...changed, ...gone];
  }

  /** A link is replaced by what it leads to, since a game could write through it. */
  private restore(path: string): void {
    const to = join(this.top!, path);
    const isFirst = !this.stamps.delete(path);
    if (!isFirst || this.statsAt(path)) remove(to);
    this.shared.delete(path);
    this.held.delete(path);
    const from = host().placeToRead(join(this.source, path));
    const stats =
      isLeftOut(basename(path)) || this.placed.has(path) ? undefined : statSync(from, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      const isCircle = path !== '' && (realpathSync(dirname(from)) + sep).startsWith(realpathSync(from) + sep);
      mkdirSync(to);
      for (const name of isCircle ? [] : readdirSync(from)) this.restore(path ? `${path}/${name}` : name);
    } else if (!stats?.isFile()) return;
    else if (!(isFirst && stats.size >= LARGE_BYTES && this.share(path, from, stats))) copyFile(from, to, stats);
    if (!this.stamps.has(path)) this.stamps.set(path, stampOf(lstatSync(to), false));
  }

  /** Says whether it did. Another thread's game may have written to the run's copy already. */
  private share(path: string, from: string, stats: Stats): boolean {
    const to = join(this.top!, path);
    const found = linkToCopy(from, to, stats) ? lstatSync(to) : undefined;
    if (found?.size !== stats.size || Math.abs(found.mtimeMs - stats.mtime.getTime()) >= 1) return (remove(to), false);
    this.shared.set(path, found.ino);
    this.stamps.set(path, stampOf(found, true));
    return true;
  }

  private write({ file, bytes, places }: DataFile, values: ReadonlyMap<string, number>): void {
    const [to, wanted] = [join(this.top!, file), places.map(({ name, value }) => values.get(name) ?? value).join()];
    if (this.held.get(file) === wanted) return;
    remove(to);
    const mode = statSync(join(this.source, file), { throwIfNoEntry: false })?.mode;
    writeFileSync(
      to,
      withValues(bytes, places, ({ name }) => values.get(name)),
      { mode },
    );
    // A game's own cache may know a file by its size and its date in seconds, so each version gets a later date.
    this.lastDate = Math.max(this.lastDate, Math.ceil(Date.now() / 1000)) + 2;
    utimesSync(to, this.lastDate, this.lastDate);
    this.held.set(file, wanted);
    this.stamps.set(file, stampOf(lstatSync(to), false));
  }
}
