// Small Solidity sources, and suites for them.

export const sol = (body: string, range = "^0.8.20") => `pragma solidity ${range};\n${body}\n`;

/** Its body begins on line 5, and has `users` and `lab`. */
export const evmSuite = (body: string, source = "./Lab.sol") => `import { assert, fc, suite } from "squall-fuzz/evm";
suite("lab", ({ world, handler, invariant, configure }) => {
  const users = world.actors("alice", "bob");
  const lab = world.deploy("lab", ${JSON.stringify(source)});
  ${body}
});
`;
