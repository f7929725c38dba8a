/** A long run loses no more than this if it is killed. The first come sooner, as its corpus then grows fastest. */
const MOST_SECONDS_APART = 30;
const FIRST_SECONDS = 4;

/** Calls `keep` now and then for as long as some work takes. */
export async function withCheckpoints(work: Promise<unknown>, keep: () => void): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const after = (seconds: number): void => {
    timer = setTimeout(() => {
      keep();
      after(Math.min(2 * seconds, MOST_SECONDS_APART));
    }, seconds * 1000);
  };
  after(FIRST_SECONDS);
  await work.finally(() => clearTimeout(timer));
}
