// What a suite's code did that its result does not show, and that a verdict depends on. Whoever runs the code makes a
// record for that one run, and reads it afterwards. `assert` and the chains write to the records that are open.

/** What a chain cannot know, such as a TTL that its snapshot left out. An invariant that asked for it has not held. */
export interface BlindSpot {
  readonly reason: string;
  /** Whether a made-up value was given, so that a failure means no more than a pass. */
  readonly misleads: boolean;
}

/** Those of the code that is running. Checks that run at once have one each. */
let open: readonly Activity[] = [];

export class Activity {
  /** An invariant that looks at nothing that a step can change gives the same answer every time. */
  hasLooked = false;
  /** An invariant that returns nothing has decided something only if it asserted. */
  hasAsserted = false;
  /** The latest assertion that failed. Code that ends without throwing it has caught it. */
  failedAssertion: unknown;
  /** The latest call that could not be made. Code that waits for a refusal may have caught it. */
  misuse: Error | undefined;
  /** The worst that it met. */
  blindSpot: BlindSpot | undefined;

  record<T>(code: () => T): T {
    const outer = open;
    open = [...outer, this];
    try {
      return code();
    } finally {
      open = outer;
    }
  }

  /** As `record`, for code that waits. All that runs meanwhile is recorded too, as a callback may be working for it. */
  async recordUntilDone<T>(code: () => Promise<T>): Promise<T> {
    open = [...open, this];
    try {
      return await code();
    } finally {
      open = open.filter((activity) => activity !== this);
    }
  }

  meet(spot: BlindSpot): void {
    if (!this.blindSpot || (spot.misleads && !this.blindSpot.misleads)) this.blindSpot = spot;
  }
}

/** Runs code of Squall's own, which must not count for or against the suite. */
export function unrecorded<T>(code: () => T): T {
  const outer = open;
  open = [];
  try {
    return code();
  } finally {
    open = outer;
  }
}

/** For whatever gives a suite's code a part of the state. */
export function noteLook(): void {
  for (const activity of open) activity.hasLooked = true;
}

export function noteBlindSpot(spot: BlindSpot): void {
  for (const activity of open) activity.meet(spot);
}

export function noteMisuse(misuse: Error): void {
  for (const activity of open) activity.misuse = misuse;
}

/** Runs an assertion, and notes how it ended. */
export function noteAssertion<T>(assertion: () => T): T {
  const earlierFailures = open.map(({ failedAssertion }) => failedAssertion);
  for (const activity of open) activity.hasAsserted = true;
  try {
    const result = assertion();
    // One that fails inside `assert.throws` is meant to.
    for (const [at, activity] of open.entries()) activity.failedAssertion = earlierFailures[at];
    return result;
  } catch (thrown) {
    for (const activity of open) activity.failedAssertion = thrown;
    throw thrown;
  }
}
