// `npm run bench:intents [-- soroban | solidity] [--checkouts FOLDER]`. It exits with 1 if a verdict is wrong.
import { parseArgs } from "node:util";

const { positionals, values } = parseArgs({ allowPositionals: true, options: { checkouts: { type: "string" } } });
const isWanted = (part: string): boolean => positionals.length === 0 || positionals.includes(part);

if (isWanted("soroban")) await import("./soroban.js");
if (isWanted("solidity")) await (await import("./solidity/main.js")).benchSolidity(values.checkouts);
