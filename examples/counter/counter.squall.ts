import { suite } from "squall-fuzz";
import type { Counter } from "./counter.contract.js";

suite("counter", ({ world, handler, invariant, watch }) => {
  const users = world.actors("alice", "bob");
  const counter = world.deploy<Counter>("counter", "./counter.wasm");

  handler("increment", { actors: users, call: () => counter.increment() });
  handler("decrement", { actors: users, call: () => counter.decrement() });
  handler("reset", { actors: users, call: () => counter.reset() });

  invariant("never above 10", () => counter.count() <= 10);
  watch("count", () => counter.count(), { limit: 10 });
});
