import assert from "node:assert/strict";
import { test } from "node:test";
import { AbiFunction, Hash } from "ox";
import {
  addressOf,
  attempt,
  type Call,
  errorsOf,
  functionsOf,
  nameOf,
  spell,
} from "../../../engine/chains/evm/index.js";
import { Misuse } from "../../../engine/core/errors.js";
import { callOf, inLab, refusalOf } from "./support.js";

const calldata = (signature: string, ...args: unknown[]) =>
  AbiFunction.encodeData(AbiFunction.from<any>(`function ${signature}`), args as never);

const withNames = (text: string) => text.replace(/"(0x[\da-f]{40})"/g, (_, address: string) => nameOf(address));

const changesOf = ({ storage }: Call) =>
  storage.map(({ owner, key, before, after }) =>
    withNames(`${spell(owner)} ${spell(key)}: ${spell(before?.value)} -> ${spell(after?.value)}`),
  );

test("a method on the EVM takes and gives structs, arrays, bytes and text", () => {
  inLab(({ alice, lab }) => {
    const order = { maker: alice.address, deadline: 2n ** 64n - 1n, isFilled: true, amount: 0n };
    const bundle = { label: "é ✓", pair: [-32_768n, 1n], blobs: [Buffer.of(), Buffer.alloc(33, 1)], order };
    assert.deepEqual(lab.echo({ bundle }), bundle);
    const loose = {
      ...bundle,
      pair: [-32_768, 1],
      blobs: ["0x", `0x${"01".repeat(33)}`],
      order: { ...order, maker: alice },
    };
    assert.deepEqual(lab.echo({ bundle: loose }), bundle);
  });
});

test("a method on the EVM names what the ABI leaves unnamed, and picks among overloads", () => {
  inLab(({ lab }) => {
    assert.deepEqual(lab.pair({ arg0: 1n, flag: true }), [7n, true]);
    assert.equal(lab.add({ left: 1n }), 2n);
    assert.equal(lab["add(int256,int256)"]({ left: 1n, right: -3n }), -2n);
    assert.throws(() => lab.add({ left: 1n, right: 2n }), /Call lab\["add\(u?int256,u?int256\)"\] or lab\["add/);
    assert.throws(() => lab.add({ right: 2n }), /has no overload that takes/);
    assert.ok(functionsOf(lab).some(({ name }) => name === "add(uint256)"));
    assert.deepEqual(errorsOf(lab), ["CallFailed", "NotOwner"]);
  });
});

test("a method on the EVM says where an argument is wrong", () => {
  inLab(({ alice, lab }) => {
    const order = { maker: alice, deadline: 0n, isFilled: true, amount: 0n };
    const bundle = { label: "", pair: [0n, 0n], blobs: [], order };
    const cases: [() => unknown, RegExp][] = [
      [
        () => lab.mark({ value: 2n ** 64n }),
        /^lab.mark: value: expected uint64, a bigint from 0 to 2\^64 - 1, and got/,
      ],
      [() => lab.mark({ value: -1n }), /expected uint64/],
      [() => lab.mark({ value: 1.5 }), /expected uint64/],
      [() => lab.mark({ valeu: 1n }), /there is no argument "valeu". Did you mean "value"\?/],
      [() => lab.mark(), /the argument "value" \(uint64\) is missing/],
      [() => lab.mark(1n as never), /takes its arguments by name, as in \{ value \}/],
      [() => lab.mark({ value: 1n }, { value: 1n }), /lab.mark is not payable/],
      [() => lab.deposit({ value: 1n }), /goes in a second record/],
      [() => lab.deposit({}, { vaule: 1n } as never), /has no option "vaule"/],
      [() => lab.deposit({}, { value: undefined }), /lab.deposit: value: expected a bigint/],
      [() => lab.echo({ bundle: { ...bundle, pair: [0n] } }), /bundle.pair: expected int16\[2\]/],
      [() => lab.echo({ bundle: { ...bundle, blobs: ["0x1"] } }), /bundle.blobs\[0\]: expected bytes/],
      [
        () => lab.echo({ bundle: { ...bundle, order: { ...order, maker: "alice" } } }),
        /bundle.order.maker: expected an address/,
      ],
    ];
    for (const [call, message] of cases)
      assert.throws(call, (error) => error instanceof Misuse && message.test(error.message), String(message));
  });
});

const summary = (call: () => unknown) => {
  const { kind, name, message } = refusalOf(call);
  return `${kind} ${name}: ${withNames(message)}`;
};

test("a refusal on the EVM is named, with its arguments and the contract in which it began", () => {
  inLab(({ world, alice, lab }) => {
    const child = lab.make({ most: 9n });
    const expected: [() => unknown, string][] = [
      [
        () => lab.setTotal({ value: 1n }, { from: alice }),
        "contract_error NotOwner: lab.setTotal refused with NotOwner(caller: alice)",
      ],
      [
        () => lab.fill({ holder: alice, id: 1n }),
        'contract_error late | or absent: lab.fill refused with "late | or absent"',
      ],
      [
        () => lab.bumpChild({ index: 0n, by: 10n }),
        "contract_error TooLarge: Child.bump refused with TooLarge(asked: 10n, most: 9n)",
      ],
      [() => lab.make({ most: 13n }), 'contract_error unlucky: a new contract.constructor refused with "unlucky"'],
      [
        () => world.deploy("doomed", "./Lab.sol:Child", { most: 13n }),
        'contract_error unlucky: doomed.constructor refused with "unlucky"',
      ],
      [() => lab.revertWith({ data: "0x" }), "contract_error Revert: lab.revertWith reverted with no reason"],
      [
        () => lab.revertWith({ data: "0x08c379a0ff" }),
        "contract_error 0x08c379a0: lab.revertWith refused with an error that no ABI explains: 0x08c379a0ff",
      ],
      [
        () => lab.relay({ to: child, data: calldata("bump(uint256)", 10n), insists: true }),
        "contract_error CallFailed: lab.relay refused with CallFailed(), after Child.bump refused with TooLarge(asked: 10n, most: 9n)",
      ],
    ];
    for (const [call, text] of expected) assert.equal(summary(call), text);
  });
});

test("a refusal on the EVM is a panic for a failed assert, even one that a caller hides", () => {
  inLab(({ lab }) => {
    const hidden = { to: lab.make({ most: 9n }), data: calldata("check(bool)", false), insists: true };
    assert.equal(
      summary(() => lab.check({ holds: false })),
      "panic AssertionFailed: lab.check failed an assert: Panic(0x01)",
    );
    assert.equal(
      summary(() => lab.relay(hidden)),
      "panic AssertionFailed: Child.check failed an assert: Panic(0x01)",
    );
    assert.match(
      summary(() => lab.halt()),
      /^panic InvalidOpcode: lab.halt reached INVALID/,
    );
    assert.equal(lab.total(), 5n);
  });
});

test("a refusal on the EVM is ordinary for Solidity's own checks, unless the suite says otherwise", () => {
  inLab(({ lab }, { configure }) => {
    const checked = () =>
      [
        () => lab.withdraw({ amount: 1n }),
        () => lab.divide({ top: 1n, bottom: 0n }),
        () => lab.unmark(),
        () => lab.bumpChild({ index: 0n, by: 0n }),
      ].map((call) => summary(call).split(":")[0]);
    const names = ["ArithmeticOverflow", "DivisionByZero", "PopOfEmptyArray", "IndexOutOfBounds"];
    assert.deepEqual(
      checked(),
      names.map((name) => `contract_error ${name}`),
    );
    configure({ solidityPanics: "all" });
    assert.deepEqual(
      checked(),
      names.map((name) => `panic ${name}`),
    );
  });
});

test("a refusal on the EVM is over a limit when the transaction's gas runs out, and not when a stipend does", () => {
  inLab(({ world, lab }, { configure }) => {
    const child = lab.make({ most: 9n });
    configure({ limits: { gas: 300_000 } });
    assert.match(
      summary(() => lab.spin()),
      /^over_limit OutOfGas: lab.spin ran out of gas. The limit is 300000/,
    );
    assert.match(
      summary(() => lab.relay({ to: lab, data: calldata("spin()"), insists: true })),
      /^over_limit OutOfGas: lab.spin/,
    );
    assert.equal(
      summary(() => lab.tip({ to: child }, { value: 1n })),
      "contract_error OutOfGas: Child.receive ran out of the gas that it was given",
    );
    configure({ limits: { gas: 30_000_000, codeBytes: 100 } });
    assert.match(
      summary(() => world.deploy("large", "./Lab.sol:Child", { most: 1n })),
      /^over_limit CodeTooLarge/,
    );
  });
});

test("a refusal on the EVM is a panic that changes nothing when a result does not decode", () => {
  inLab(({ world, lab }) => {
    const word = (value: number) => `0x${value.toString(16).padStart(64, "0")}`;
    for (const data of ["0x", "0x01", word(256)]) {
      assert.throws(
        () => lab.returnAsByte({ data }),
        /lab.returnAsByte returned .*, and its ABI says that it returns \(uint8\)/,
      );
      assert.equal(refusalOf(() => lab.returnAsByte({ data })).kind, "panic");
    }
    assert.equal(world.storageAt(lab, 1n), 5n);
    assert.equal(lab.returnAsByte({ data: word(255) }), 255n);
  });
});

test("a refusal on the EVM is a panic when there is no code to call", () => {
  inLab(({ world, lab }) => {
    let child = lab;
    attempt(() => {
      child = world.contract(lab.make({ most: 9n }));
      lab.unmark();
    });
    assert.match(
      summary(() => child.check({ holds: true })),
      /^panic NoCode: Child.check was called, and there is no code/,
    );
  });
});

test("what an EVM call did has the events of every contract, and none of a call that was undone", () => {
  inLab(({ lab }) => {
    const child = lab.make({ most: 9n });
    const bump = callOf(() => lab.bumpChild({ index: 0n, by: 2n }));
    assert.deepEqual(
      bump.events.map(({ contract, name, fields }) => [contract, name, fields]),
      [[child, "Bumped", { by: addressOf(lab), count: 2n }]],
    );
    assert.deepEqual(bump.touched, [addressOf(lab), child]);
    assert.deepEqual(
      callOf(() => lab.write({ text: "hi" })).events.map(({ name, fields }) => [name, fields]),
      [
        ["Noted", { topic: Buffer.from(Hash.keccak256(Buffer.from("hi"))), text: "hi" }],
        ["Quiet", { number: 2n }],
      ],
    );
    const caught = callOf(() => lab.relay({ to: lab, data: calldata("check(bool)", false), insists: false }));
    assert.deepEqual([caught.value, changesOf(caught)], [false, ['lab "total": 5n -> 6n']]);
  });
});

test("what an EVM call did has its changes to storage under the variables' names", () => {
  inLab(({ world, alice, lab }) => {
    world.setTime({ timestamp: 100 });
    const changes = (call: () => unknown) => changesOf(callOf(call));
    assert.deepEqual(
      changes(() => lab.shut({ newTilt: -2n })),
      ['lab "tilt": 0n -> -2n', 'lab "phase": 0n -> 1n'],
    );
    assert.deepEqual(
      changes(() => lab.place({ id: 3n, amount: 9n, lasts: 5n }, { from: alice })),
      [
        `lab ["orders", alice, 3n, "maker"]: 0x${"0".repeat(40)} -> alice`,
        'lab ["orders", alice, 3n, "deadline"]: 0n -> 105n',
        'lab ["orders", alice, 3n, "amount"]: 0n -> 9n',
      ],
    );
    for (const value of [1n, 2n, 3n, 4n, 5n]) lab.mark({ value });
    assert.deepEqual(
      changes(() => lab.mark({ value: 8n })),
      ['lab ["marks", "length"]: 5n -> 6n', 'lab ["marks", 5n]: 0n -> 8n'],
    );
    assert.deepEqual(
      changes(() => lab.write({ text: "hi" })),
      ['lab "note": "" -> "hi"', 'lab ["tags", "hi"]: 0x00000000 -> 0x7624778d'],
    );
    const proxy = world.contract(world.deploy("proxy", "./Lab.sol:Proxy", { code: lab }), "./Lab.sol");
    assert.deepEqual(changes(() => proxy.deposit({}, { from: alice, value: 2n })).sort(), [
      'alice "balance": 10000000000000000000000n -> 9999999999999999999998n',
      'proxy "balance": 0n -> 2n',
      'proxy ["deposits", alice]: 0n -> 2n',
    ]);
  });
});

test("what an EVM call did tells a change from a write of the same value, and both from a view", () => {
  inLab(({ lab }) => {
    const flags = (call: () => unknown) => {
      const { changedState, didWork, resources } = callOf(call) as Call & { didWork: boolean };
      return [changedState, didWork, (resources?.gas ?? 0) > 21_000];
    };
    assert.deepEqual(
      flags(() => lab.setTotal({ value: 6n })),
      [true, true, true],
    );
    assert.deepEqual(
      flags(() => lab.setTotal({ value: 6n })),
      [false, true, true],
    );
    assert.deepEqual(
      flags(() => lab.unlock({ code: 6n })),
      [false, false, true],
    );
    assert.deepEqual(
      flags(() => lab.total()),
      [false, false, false],
    );
  });
});
