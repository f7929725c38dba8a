// Where Cargo puts Wasm: <target folder>/<wasm32 target>/<profile>/.
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { isForWasm } from "../../../io/build-folder.js";
import { foldersAbove, pathsIn, tomlOf } from "../../../io/optional-reads.js";

const config = z.object({ build: z.object({ "target-dir": z.string() }) });

function targetFoldersOf(folder: string): string[] {
  const configured = config.safeParse(tomlOf(join(folder, ".cargo", "config.toml"))).data?.build["target-dir"];
  return ["target", configured ?? []].flat().map((it) => resolve(folder, it));
}

/** Those from which a Wasm may have been copied, the nearest first. @param roots The user's working folders. */
export function buildFoldersNear(wasm: string, roots: readonly string[]): string[] {
  const { CARGO_TARGET_DIR, CARGO_BUILD_TARGET_DIR } = process.env;
  const fromEnvironment = [CARGO_TARGET_DIR ?? CARGO_BUILD_TARGET_DIR ?? []].flat();
  const workspaces = new Set([...foldersAbove(dirname(wasm)), ...roots.flatMap((root) => [root, ...pathsIn(root)])]);
  const targets = new Set([
    ...roots.flatMap((root) => fromEnvironment.map((it) => resolve(root, it))),
    ...[...workspaces].flatMap(targetFoldersOf),
  ]);
  return [...targets].flatMap(pathsIn).filter(isForWasm).flatMap(pathsIn);
}
