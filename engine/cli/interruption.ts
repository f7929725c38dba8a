import type { ProgressLine } from "./progress.js";

/** `npm run` passes on a Ctrl-C that the terminal has already delivered. */
const ECHO_MILLISECONDS = 500;

export function abortOnSignals(progress: ProgressLine): AbortSignal {
  const controller = new AbortController();
  let abortedAt = Infinity;
  const interrupt = (): void => {
    if (performance.now() - abortedAt > ECHO_MILLISECONDS) process.exit(130);
    if (controller.signal.aborted) return;
    abortedAt = performance.now();
    progress.clear();
    console.error("Stopping. Press Ctrl-C again to quit without a report.");
    controller.abort();
  };
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  return controller.signal;
}
