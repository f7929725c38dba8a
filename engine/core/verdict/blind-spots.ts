// What a chain cannot know, such as a TTL that its snapshot left out. An invariant that asked for it has not held.

export interface BlindSpot {
  readonly reason: string;
  /** Whether a made-up value was given, so that a failure means no more than a pass. */
  readonly misleads: boolean;
}

let met: BlindSpot | undefined;

export function noteBlindSpot(spot: BlindSpot): void {
  if (!met || (spot.misleads && !met.misleads)) met = spot;
}

/** The worst that has been noted since it was last asked for. */
export function takeBlindSpot(): BlindSpot | undefined {
  const spot = met;
  met = undefined;
  return spot;
}
