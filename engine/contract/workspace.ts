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

export interface Workspace {
  readonly root: string;
  readonly members: readonly WorkspaceMember[];
}
