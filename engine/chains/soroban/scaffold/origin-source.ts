// The lines with which a written suite begins from real state.
import { quote } from "./source-text.js";
import type { Spelling } from "./spelling.js";
import type { SuiteSubject } from "./suite-contracts.js";

export function originSource({ plan, snapshot }: SuiteSubject, spelling: Spelling): string[] {
  if (!snapshot) return [];
  const path = spelling.path(snapshot.path);
  if (!snapshot.isFork) return [`world.load(${path});`];
  const entries = plan.actions.flatMap((action) => (action.kind === "adopt" && action.entries) || []);
  const listed = [
    "  // A fork lists only what set-up has read. These are the settings and records that Squall's own calls came upon.",
    "  entries: [",
    ...entries.map((id) => `    ${quote(id)},`),
    "  ],",
  ];
  return [
    "// The server's URL may hold a key, so it stays out of this file. Without it, only the cache is read.",
    "world.fork({",
    // With no suite the parent knows the server, and a replay must ask none.
    `  rpc: ${spelling.isKept ? "process.env.RPC_URL" : "undefined"},`,
    `  cache: ${path},`,
    ...(entries.length > 0 ? listed : []),
    "});",
  ];
}
