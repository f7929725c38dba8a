/** A suite file whose `body` starts on line 5, with `lab`, `admin` and `users` at hand. */
export const labSuite = (
  body: string,
  name = "lab",
) => `import { suite, fc, amount, assert, advance } from "squall-fuzz";
suite(${JSON.stringify(name)}, ({ world, handler, invariant, watch, configure }) => {
  const [admin, ...users] = world.actors("admin", "alice", "bob");
  const lab = world.deploy("lab", "./lab.wasm", { admin });
  ${body.trim()}
});
`;
