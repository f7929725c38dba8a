// The detectors on the EVM, with OpenZeppelin's tokens as the sound ones.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { liveArguments, type SuiteContext } from "../../../engine/chains/evm/index.js";
import { authChecks, growthChecks, livenessChecks, tokenChecks, valueChecks } from "../../../engine/packs/index.js";
import { fuzz } from "../../chains/evm/support.js";
import { declareHandlers, reportedBy } from "./support.js";

const SOURCE = fileURLToPath(new URL("contracts/Vault.sol", import.meta.url));

function castOf({ world }: SuiteContext, anyoneMints = false) {
  const [admin, ...users] = world.actors("admin", "alice", "bob");
  const actors = [admin, ...users];
  const deploy = (name: string, args: object): any =>
    world.deploy(name.toLowerCase(), `${SOURCE}:${name}`, args, { from: admin });
  const coin = deploy("Coin", { anyoneMints });
  for (const to of actors) coin.mint({ to, value: 10n ** 6n }, { from: admin });
  return { users, coin, deploy, people: { actors, admins: admin } };
}

const search = (body: (context: SuiteContext) => void) => fuzz(body, { cases: 6, steps: 25 });

test("a vault's open setter and its bonus are found, and the corrected vault holds", () => {
  const searchVault = (flawed: boolean) =>
    search((context) => {
      const { users, coin, deploy, people } = castOf(context);
      const vault = deploy("Vault", { token_: coin, flawed });
      for (const from of people.actors) coin.approve({ spender: vault, value: 2n ** 256n - 1n }, { from });
      vault.deposit({ amount: 10n ** 5n }, { from: people.admins });
      declareHandlers(context, vault, users);
      for (const pack of [authChecks, valueChecks, livenessChecks])
        pack(context, { contracts: vault, tokens: coin, ...people });
    });
  const text = reportedBy(searchVault(true));
  assert.match(text, /^settings_need_an_admin: setOwner lets anyone choose what is stored in owner/m);
  assert.match(text, /^no_round_trip_profit: .*deposit\(amount: 100n\), then withdraw\(amount: 100n\)/m);
  const sound = searchVault(false);
  assert.deepEqual([sound.status, reportedBy(sound)], ["held", ""]);
});

test("an ERC-20 token that anyone can mint is found, and OpenZeppelin's holds", () => {
  const searchCoin = (anyoneMints: boolean) =>
    search((context) => {
      const { users, coin, people } = castOf(context, anyoneMints);
      declareHandlers(context, coin, users);
      for (const pack of [tokenChecks, authChecks, valueChecks]) pack(context, { contracts: coin, ...people });
    });
  assert.match(reportedBy(searchCoin(true)), /^token_balances: Anyone can mint/m);
  const sound = searchCoin(false);
  assert.deepEqual([sound.status, reportedBy(sound)], ["held", ""]);
});

test("an ERC-721 token that anyone can move is found, and OpenZeppelin's holds", () => {
  const searchTickets = (anyoneMoves: boolean) =>
    search((context) => {
      const { users, deploy, people } = castOf(context);
      const ticket = deploy("Ticket", { holders: users, anyoneMoves });
      declareHandlers(context, ticket, users, 1n);
      for (const pack of [tokenChecks, authChecks]) pack(context, { contracts: ticket, ...people });
    });
  assert.match(reportedBy(searchTickets(true)), /^token_allowances: \w+ could transferFrom token \d, which \w+ owned/m);
  const sound = searchTickets(false);
  assert.deepEqual([sound.status, reportedBy(sound)], ["held", ""]);
});

test("ether and the gas limit are beyond the detectors, so a run that needs them does not hold", () => {
  const { status, doubts } = search((context) => {
    const { users, deploy, people } = castOf(context);
    const jar = deploy("Jar", {});
    context.world.setBalance(jar, 10n ** 18n);
    declareHandlers(context, jar, users);
    for (const pack of [authChecks, growthChecks]) pack(context, { contracts: jar, ...people });
  });
  const text = doubts.map(({ message }) => message).join("\n");
  assert.equal(status, "inconclusive");
  assert.match(text, /"assets_need_their_owner" cannot be decided: jar was not judged, as it can be sent ether/);
  assert.match(text, /"growth_is_bounded" cannot be decided: jar was not judged, as it takes thousands/);
});

test("a contract that only pays ether out does not hold either", () => {
  const { status, doubts } = search((context) => {
    const { users, deploy, people } = castOf(context);
    const jar = deploy("SealedJar", {});
    context.world.setBalance(jar, 10n ** 18n);
    declareHandlers(context, jar, users);
    authChecks(context, { contracts: jar, ...people });
  });
  assert.equal(status, "inconclusive");
  assert.ok(doubts.some(({ message }) => message.includes("sealedjar was not judged, as it holds ether")));
});

test("nor does one on which a step forces ether", () => {
  const { status, doubts } = search((context) => {
    const { users, deploy, people } = castOf(context);
    const jar = deploy("SealedJar", {});
    const forcer = deploy("Forcer", {});
    context.handler("force", { actors: users, call: () => forcer.force({ to: jar }, { value: 10n ** 9n }) });
    declareHandlers(context, jar, users);
    authChecks(context, { contracts: jar, ...people });
  });
  assert.equal(status, "inconclusive");
  assert.ok(doubts.some(({ message }) => message.includes("sealedjar was not judged, as it holds ether")));
});

test("liveArguments draws a Solidity method's arguments from the state", () => {
  const { handlers } = search(({ world, handler, ...context }) => {
    const { users, coin } = castOf({ world, handler, ...context });
    const live = liveArguments(world, { actors: users, tokens: [coin] });
    handler("transfer", {
      actors: users,
      args: (actor) => live(coin, "transfer", actor),
      call: (_, args) => coin.transfer(args),
    });
  });
  // Of all 256-bit numbers, next to none is within a balance.
  assert.ok(handlers[0].state_changes > handlers[0].calls / 4, JSON.stringify(handlers[0]));
});
