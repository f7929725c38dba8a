// Files in the user's own cache folder. Any fault here only costs time, so none is an error.
import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  type Stats,
  statSync,
} from "node:fs";
import { createHash } from "node:crypto";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { takeTurn } from "./take-turn.js";

const WRITABLE_BY_OTHERS = 0o022;
const CHECKSUM_BYTES = 32;

/** Whether nobody else can have written it. Windows has no uid, and keeps a user's local data private. */
function isOwn({ uid, mode }: Stats): boolean {
  return process.getuid === undefined || (uid === process.getuid() && (mode & WRITABLE_BY_OTHERS) === 0);
}

/** The owner is asked of the open file, which cannot be swapped for another in between. */
function readOwnFile(path: string): Buffer {
  const descriptor = openSync(path, "r");
  try {
    return isOwn(fstatSync(descriptor)) ? readFileSync(descriptor) : Buffer.alloc(0);
  } finally {
    closeSync(descriptor);
  }
}

export interface CacheOptions {
  readonly mostEntries: number;
  /** An entry that was written under another edition is not believed. */
  readonly edition?: () => Buffer;
}

export class CacheFolder {
  constructor(
    private readonly name: string,
    private readonly options: CacheOptions,
  ) {}

  read(entry: string): Buffer | undefined {
    try {
      if (!isOwn(statSync(this.path))) return undefined;
      const bytes = readOwnFile(join(this.path, entry));
      const contents = bytes.subarray(CHECKSUM_BYTES);
      return this.checksumOf(entry, contents).equals(bytes.subarray(0, CHECKSUM_BYTES)) ? contents : undefined;
    } catch {
      return undefined;
    }
  }

  write(entry: string, contents: Buffer): void {
    if (!this.prepare()) return;
    try {
      const bytes = Buffer.concat([this.checksumOf(entry, contents), contents]);
      writeFileAtomic.sync(join(this.path, entry), bytes, { mode: 0o600, fsync: false });
      this.prune();
    } catch {
      // The next run does the work again.
    }
  }

  /** Of several processes that lack an entry at once, one makes it and the others wait for it. */
  readOrMake(entry: string, make: () => Buffer): Buffer {
    const cached = this.read(entry);
    if (cached) return cached;
    if (!this.prepare()) return make();
    return takeTurn(join(this.path, `${entry}.lock`), () => {
      const madeMeanwhile = this.read(entry);
      if (madeMeanwhile) return madeMeanwhile;
      const made = make();
      this.write(entry, made);
      return made;
    });
  }

  private get path(): string {
    const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
    const base = [XDG_CACHE_HOME, LOCALAPPDATA].find((it) => it && isAbsolute(it)) ?? join(homedir(), ".cache");
    if (!isAbsolute(base)) throw new Error("the user has no home folder");
    return join(base, "squall", this.name);
  }

  /** Makes the folder, and says whether it may be written to. */
  private prepare(): boolean {
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      return isOwn(statSync(this.path));
    } catch {
      return false;
    }
  }

  /** It fails for an entry that is damaged, has been renamed, or is of another edition. */
  private checksumOf(entry: string, contents: Buffer): Buffer {
    const edition = this.options.edition?.() ?? "";
    return createHash("sha256").update(edition).update(entry).update(contents).digest();
  }

  /** Removes the older half of a full cache, so that most writes have nothing to remove. */
  private prune(): void {
    const { mostEntries } = this.options;
    const paths = readdirSync(this.path).map((entry) => join(this.path, entry));
    if (paths.length <= mostEntries) return;
    const dated = paths.map((path) => ({ path, written: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
    dated.sort((left, right) => right.written - left.written);
    for (const { path } of dated.slice(mostEntries / 2)) rmSync(path, { force: true });
  }
}
