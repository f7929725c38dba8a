import { resolve } from "node:path";

/** The folder that has the Cargo build folder in which a file lies, if it lies in one. */
export const workspaceOf = (file: string): string | undefined =>
  /^(.+)[\\/]target[\\/]wasm32[^\\/]*[\\/]/.exec(resolve(file))?.[1];
