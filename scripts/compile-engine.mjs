// The engine as a few files. Each of two hundred modules would be read by the command and again by every worker.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root, run } from "./tools.mjs";

function licensesOf(inputs) {
  const packages = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [...packages].sort().flatMap((folder) =>
    readdirSync(join(root, folder))
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => `${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(join(root, folder, name), "utf8")}`),
  );
  return notices.join("\n\n");
}

export async function compileEngine() {
  run(process.execPath, [join("node_modules", "typescript", "bin", "tsc")]);
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: {
      index: "engine/index.ts",
      core: "engine/core/index.ts",
      packs: "engine/packs/index.ts",
      cli: "engine/cli/main.ts",
      worker: "engine/run/worker.ts",
      "watchdog-thread": "engine/run/watchdog-thread.ts",
      "report-schema": "engine/protocol/report-schema.ts",
    },
    outdir: "dist/lib",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    // A suite shares fast-check with the libraries that it imports, and the others need to know where their files are.
    external: ["fast-check", "jiti", "write-file-atomic"],
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    metafile: true,
  });
  writeFileSync(join(root, "dist/THIRD-PARTY-LICENSES.txt"), licensesOf(Object.keys(metafile.inputs)));
  const { reportJsonSchema } = await import("../dist/lib/report-schema.js");
  writeFileSync(join(root, "dist/report.schema.json"), `${JSON.stringify(reportJsonSchema(), null, 2)}\n`);
}
