// A project whose contracts Squall builds from their source. Every path is absolute.

/** One package of a workspace. */
export interface WorkspaceMember {
  /** As its manifest has it. */
  readonly name: string;
  /** That of its manifest, in which its tests run. */
  readonly folder: string;
  /** The file of code that it builds. Undefined for a library, a package of tests, and a contract that only tests use. */
  readonly code?: string;
}

/** Which contracts a run is to take from source. */
export interface SourceChoice {
  /** Folders, manifests and source files. */
  readonly paths: readonly string[];
  /** With none, every contract that the paths stand for. */
  readonly packages: readonly string[];
}

export interface Workspace {
  readonly root: string;
  /** Those that bear on one group of contracts: its own, and the libraries, tests and doubles that are linked with them. */
  readonly members: readonly WorkspaceMember[];
  /** What gives a run this group again, and no other. */
  readonly choice: SourceChoice;
}
