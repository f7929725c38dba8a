// How much of some protocols a run with no suite gets to work. It exits with 1 if one ends in an error.
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { Command } from "commander";
import { wasmFilesIn } from "../../engine/run/wasm-folder.js";
import { measure, type ProtocolFigures } from "./protocol.js";
import { protocolText, totalsText } from "./tables.js";

interface Flags {
  readonly time?: string;
  readonly cases?: number;
  readonly seed: number;
  readonly workers?: number;
  readonly json?: string;
}

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** npm runs a script in the package's folder, and says where it was asked from. */
const asGiven = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);

const program = new Command("npm run bench:field --")
  .argument("<folder>", "a folder of Wasm files, or of folders of them, each of which is a protocol")
  .option("--time <duration>", "how long to search each (default: 30s, as with no suite)")
  .option("--cases <n>", "how many cases to play instead", Number)
  .option("--seed <n>", "the seed of each run", Number, 1)
  .option("--workers <n>", "worker processes (default: one a core)", Number)
  .option("--json <file>", "write the figures there too")
  .parse();
const { json, ...options } = program.opts<Flags>();
const root = asGiven(program.args[0] as string);
if (!isFolder(root)) program.error(`${root} is no folder.`);

const subfolders = readdirSync(root)
  .sort()
  .map((name) => join(root, name))
  .filter(isFolder);
const folders = [root, ...subfolders].filter((folder) => wasmFilesIn(folder).length > 0);
if (folders.length === 0) program.error(`There is no Wasm in ${root}, or in a folder of it.`);

const protocols: ProtocolFigures[] = [];
for (const folder of folders) {
  const protocol = await measure(basename(folder), wasmFilesIn(folder), options);
  console.log(`${protocolText(protocol)}\n`);
  protocols.push(protocol);
}
if (protocols.length > 1) console.log(totalsText(protocols));
if (json !== undefined) writeFileSync(asGiven(json), `${JSON.stringify(protocols, null, 2)}\n`);
if (protocols.some(({ status }) => status === "error")) process.exitCode = 1;
