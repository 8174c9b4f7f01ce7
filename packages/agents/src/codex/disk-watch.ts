import { existsSync, type FSWatcher, readdirSync, watch } from "node:fs";
import { join } from "node:path";
import type { SessionId } from "@lapdesk/protocol";

const THREAD_ID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/;
const LOCKS = "thread-writer-locks";
const SESSIONS = "sessions";

/** Watching fails for a file that has just gone, which is no fault. */
function tryWatch(path: string, onChange: (name: string) => void): FSWatcher | null {
  if (!existsSync(path)) return null;
  const watcher = watch(path, (_event, name) => onChange(name ?? ""));
  return watcher.on("error", () => watcher.close());
}

/**
 * Notices threads that other Codex processes write, since those send no events. It watches Codex's
 * lock folder, the newest day's folder and each held thread's file, however many threads there are.
 */
export class DiskWatch {
  private folders = new Map<string, FSWatcher | null>();
  private readonly files = new Map<SessionId, FSWatcher | null>();
  private closed = false;

  constructor(
    private readonly home: string,
    private readonly onThreadChange: (id: SessionId) => void,
  ) {}

  start(): void {
    this.watchFolders(false);
  }

  lockPath(id: SessionId): string {
    return join(this.home, LOCKS, `${id}.lock`);
  }

  /** True also for a lock file that a crash left behind. */
  isLocked(id: SessionId): boolean {
    return existsSync(this.lockPath(id));
  }

  /** A folder's watcher is not enough: macOS tells it of appends only when the file is closed. */
  follow(id: SessionId, path: string | null): void {
    if (path === null) {
      this.files.get(id)?.close();
      this.files.delete(id);
    } else if (!this.files.get(id) && !this.closed) {
      this.files.set(
        id,
        tryWatch(path, () => this.onThreadChange(id)),
      );
    }
  }

  /** The threads that other processes hold. */
  get followed(): SessionId[] {
    return [...this.files.keys()];
  }

  close(): void {
    this.closed = true;
    for (const watcher of [...this.folders.values(), ...this.files.values()]) watcher?.close();
  }

  private noticed(name: string): void {
    const id = THREAD_ID.exec(name)?.[0];
    if (id) this.onThreadChange(id as SessionId);
    else if (name === LOCKS || name === SESSIONS || /^\d+$/.test(name)) this.watchFolders(true);
  }

  /** Codex files threads under sessions/YYYY/MM/DD. */
  private newestFolders(): string[] {
    const chain: string[] = [];
    for (let folder = join(this.home, SESSIONS); existsSync(folder);) {
      chain.push(folder);
      const newest = readdirSync(folder)
        .filter((name) => /^\d+$/.test(name))
        .toSorted()
        .at(-1);
      if (!newest) break;
      folder = join(folder, newest);
    }
    return chain;
  }

  private watchFolders(announceNew: boolean): void {
    if (this.closed) return;
    const wanted = [this.home, join(this.home, LOCKS), ...this.newestFolders()].filter((path) =>
      existsSync(path),
    );
    const previous = this.folders;
    const added = wanted.filter((path) => !previous.get(path));
    this.folders = new Map(
      wanted.map((path) => [
        path,
        previous.get(path) ?? tryWatch(path, (name) => this.noticed(name)),
      ]),
    );
    for (const [path, watcher] of previous) if (!this.folders.has(path)) watcher?.close();
    // A new folder may have been filled before its watcher began.
    if (announceNew)
      for (const name of added.flatMap((path) => readdirSync(path))) this.noticed(name);
  }
}
