import { basename, dirname, resolve } from "node:path";

export const isForWasm = (folder: string): boolean => basename(folder).startsWith("wasm32");

/** Whether it is <target folder>/<wasm32 target>/<profile>, where Cargo puts Wasm. */
export const isBuildFolder = (folder: string): boolean => isForWasm(dirname(folder));

/** The folder that has the Cargo build folder in which a file lies, if it lies in one. */
export const workspaceOf = (file: string): string | undefined =>
  /^(.+)[\\/]target[\\/]wasm32[^\\/]*[\\/]/.exec(resolve(file))?.[1];
