import { type Actor, addressOf, fc, oneOf } from "squall-fuzz";
import type { NameRegistry } from "./name_registry.contract.js";
import { ids, bothVersions } from "./common.js";

bothVersions("name_registry", (context, wasm) => {
  const { world, handler, invariant } = context;
  const users = world.actors("alice", "bob", "carol");
  const registry = world.deploy<NameRegistry>("registry", wasm);
  const CAPACITY = 24;
  const names = ids(40).map((id) => `name${id}`);
  const ownedBy = (actor: Actor): fc.Arbitrary<string> =>
    oneOf(registry.directory().filter((name) => registry.resolve({ name }) === addressOf(actor)));

  handler("register", {
    actors: users,
    args: () => fc.record({ name: fc.constantFrom(...names) }),
    call: (owner, args) => registry.register({ owner, ...args }),
  });
  handler("assign", {
    actors: users,
    args: (actor) => fc.record({ name: ownedBy(actor), new_owner: fc.constantFrom(...users) }),
    call: (_, args) => registry.assign(args),
  });
  handler("release", {
    actors: users,
    args: (actor) => fc.record({ name: ownedBy(actor) }),
    call: (_, args) => registry.release(args),
  });

  invariant("the registry keeps to its capacity", () => registry.in_use() <= CAPACITY);
  invariant("the directory lists the names in use", () => registry.directory().length === registry.in_use());
});
