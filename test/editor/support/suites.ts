import { labSuite } from "../../support/lab-suite.js";

/** Its handler writes the file `stuck` beside it, and never returns. */
export const ENDLESS = `import { writeFileSync } from "node:fs";
${labSuite(`configure({ timeout: "1h" });
  handler("spin", { actors: users, call: () => { writeFileSync(__dirname + "/stuck", ""); for (;;); } });
  invariant("fine", () => lab.total() >= 0n);`)}`;
