// An invariant that looks at nothing that a step can change gives the same answer every time, and so decides nothing.

let looks = 0;

/** For whatever gives a suite's code a part of the state. */
export function noteLook(): void {
  looks++;
}

export const looksSoFar = (): number => looks;
