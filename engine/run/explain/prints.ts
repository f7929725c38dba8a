// A worker's output, which is all its suite's, is also told to any recording that is being made.
import { notePrint } from "../../core/search/prints.js";

let isMuted = false;

export function listenToOutput(): void {
  for (const stream of [process.stdout, process.stderr]) {
    const write = stream.write.bind(stream) as (...args: unknown[]) => boolean;
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
      notePrint(typeof chunk === "string" ? chunk : Buffer.from(chunk).toString());
      // Writing nothing still calls back.
      return write(isMuted ? "" : chunk, ...rest);
    };
  }
}

/** For code whose prints have been shown already, or will be shown with its steps. */
export function muted<T>(code: () => T): T {
  const wasMuted = isMuted;
  isMuted = true;
  try {
    return code();
  } finally {
    isMuted = wasMuted;
  }
}
