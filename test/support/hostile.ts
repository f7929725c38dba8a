// A suite all of whose words try to be code.
export const HOSTILE =
  "</title><script>alert(1)</script>&amp;]]>`${process.exit(9)}`$(touch pwned)'\"\\*/\n#[x]\u001b[2J\u202e\0";

export const HOSTILE_SUITE = `import { suite, fc, assert } from "squall-fuzz";
const text = ${JSON.stringify(HOSTILE)};
suite(text, ({ world, handler, invariant, watch, configure }) => {
  configure({ cases: 1, steps: 1 });
  const [actor] = world.actors(text);
  const types = world.deploy(text + "2", "./types.wasm");
  handler(text, { actors: actor, args: () => fc.constant({ [text]: text }), call: (_, args) => types.echo_string({ value: args[text] }) });
  watch(text, () => 1, { unit: text, limit: 2 });
  invariant(text, ({ step }) => assert(!step || types.echo_string({ value: text }) === "", text), { source: text });
});
`;
