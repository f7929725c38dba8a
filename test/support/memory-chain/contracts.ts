// Contracts for the in-memory chain, in Solidity's style. Each has no flaw unless it is given the name of one.
import { ADDRESS, type Environment, type Key, type MemoryContract, type MemoryFunction, UINT } from "./contract.js";
import { ZERO_ADDRESS } from "./values.js";

const numberAt = (env: Environment, key: Key): bigint => env.get(key) ?? 0n;

/** Refuses to go below zero. */
function add(env: Environment, key: Key, change: bigint, error = "InsufficientBalance"): void {
  const sum = numberAt(env, key) + change;
  env.require(sum >= 0n, error);
  env.set(key, sum);
}

const view = (inputs: MemoryFunction["inputs"], key: (args: any) => Key): MemoryFunction => ({
  inputs,
  output: UINT,
  isView: true,
  run: (env, args) => numberAt(env, key(args)),
});

const requireOwner = (env: Environment): void => env.require(env.sender === env.get("owner"), "NotOwner");

export type TokenFlaw = "burnKeepsSupply" | "openMint" | "keepsAllowance" | "selfTransfer" | "silent";

/** An ERC-20 token, which its deployer can mint. */
export function tokenCode(flaw?: TokenFlaw): MemoryContract {
  function move(env: Environment, from: string, to: string, value: bigint): void {
    const held = numberAt(env, ["balances", to]);
    if (from === ZERO_ADDRESS) add(env, "totalSupply", value);
    else add(env, ["balances", from], -value);
    if (to === ZERO_ADDRESS) add(env, "totalSupply", flaw === "burnKeepsSupply" ? 0n : -value);
    else if (flaw === "selfTransfer") env.set(["balances", to], held + value);
    else add(env, ["balances", to], value);
    if (flaw !== "silent") env.emit("Transfer", { from, to, value });
  }
  return {
    errors: ["NotOwner", "InsufficientBalance", "InsufficientAllowance"],
    construct: { run: (env) => env.set("owner", env.sender) },
    functions: {
      totalSupply: view({}, () => "totalSupply"),
      balanceOf: view({ account: ADDRESS }, ({ account }) => ["balances", account]),
      allowance: view({ owner: ADDRESS, spender: ADDRESS }, ({ owner, spender }) => ["allowances", owner, spender]),
      mint: {
        inputs: { to: ADDRESS, value: UINT },
        run(env, { to, value }) {
          if (flaw !== "openMint") requireOwner(env);
          move(env, ZERO_ADDRESS, to, value);
        },
      },
      burn: { inputs: { value: UINT }, run: (env, { value }) => move(env, env.sender, ZERO_ADDRESS, value) },
      transfer: { inputs: { to: ADDRESS, value: UINT }, run: (env, { to, value }) => move(env, env.sender, to, value) },
      approve: {
        inputs: { spender: ADDRESS, value: UINT },
        run: (env, { spender, value }) => env.set(["allowances", env.sender, spender], value),
      },
      transferFrom: {
        inputs: { from: ADDRESS, to: ADDRESS, value: UINT },
        run(env, { from, to, value }) {
          const key: Key = ["allowances", from, env.sender];
          env.require(numberAt(env, key) >= value, "InsufficientAllowance");
          if (flaw !== "keepsAllowance") add(env, key, -value);
          move(env, from, to, value);
        },
      },
    },
  };
}

export type VaultFlaw = "openSetOwner" | "openSweep" | "bonus" | "keepsPrize" | "endlessList";

/** It holds deposits of one token, and pays the prizes that its owner awards. */
export function vaultCode(flaw?: VaultFlaw): MemoryContract {
  const pay = (env: Environment, to: string, value: bigint) => env.call(env.get("token"), "transfer", { to, value });
  return {
    errors: ["NotOwner", "InsufficientBalance", "NoPrize", "Full"],
    construct: {
      inputs: { token: ADDRESS },
      run(env, { token }) {
        env.set("owner", env.sender);
        env.set("token", token);
      },
    },
    functions: {
      totalDeposits: view({}, () => "totalDeposits"),
      depositOf: view({ account: ADDRESS }, ({ account }) => ["deposits", account]),
      setOwner: {
        inputs: { newOwner: ADDRESS },
        run(env, { newOwner }) {
          if (flaw !== "openSetOwner") requireOwner(env);
          env.set("owner", newOwner);
        },
      },
      deposit: {
        inputs: { amount: UINT },
        run(env, { amount }) {
          env.call(env.get("token"), "transferFrom", { from: env.sender, to: env.self, value: amount });
          add(env, ["deposits", env.sender], amount);
          add(env, "totalDeposits", amount);
        },
      },
      withdraw: {
        inputs: { amount: UINT },
        run(env, { amount }) {
          add(env, ["deposits", env.sender], -amount);
          add(env, "totalDeposits", -amount);
          pay(env, env.sender, flaw === "bonus" && amount > 100n ? amount + 1n : amount);
        },
      },
      sweepTo: {
        inputs: { to: ADDRESS, amount: UINT },
        run(env, { to, amount }) {
          if (flaw !== "openSweep") requireOwner(env);
          pay(env, to, amount);
        },
      },
      awardPrize: {
        inputs: { winner: ADDRESS },
        run(env, { winner }) {
          requireOwner(env);
          env.set(["prizes", winner], 50n);
        },
      },
      claimPrize: {
        run(env) {
          const prize = numberAt(env, ["prizes", env.sender]);
          env.require(prize > 0n, "NoPrize");
          if (flaw !== "keepsPrize") env.set(["prizes", env.sender], undefined);
          pay(env, env.sender, prize);
        },
      },
      joinQueue: {
        run(env) {
          const queue: string[] = env.get("queue") ?? [];
          env.require(flaw === "endlessList" || queue.length < 12, "Full");
          env.set("queue", [...queue, env.sender]);
        },
      },
    },
  };
}
