// The engine's advice names commands and flags. In the editor it should name what is there to click or to set.

const EDITOR_WORDS: readonly (readonly [RegExp, string])[] = [
  [/`squall init`/g, "“New Suite from Wasm”"],
  [/say so with: squall replay --confirm .*/g, "say so with Confirm, above the repro."],
  [/raise --timeout\b/g, "raise `timeout` in the suite's `configure`"],
  [/Leave out --auth \w+\./g, 'Put the setting squall.auth back to "suite".'],
  [/^(?:run|mutate): (time|steps|auth|workers)\b[\d.]*:/, "the setting squall.$1:"],
];

export const inEditorWords = (text: string): string =>
  EDITOR_WORDS.reduce((reworded, [pattern, words]) => reworded.replace(pattern, words), text);
