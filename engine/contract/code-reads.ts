// The files of code that a set-up has asked for, so that the runner can build them even if the set-up failed.

const asked = new Set<string>();

export const noteCodeRead = (path: string): void => void asked.add(path);

/** Those since the last call. */
export function takeCodeReads(): string[] {
  const paths = [...asked];
  asked.clear();
  return paths;
}
