import { portOf } from "../../engine/contract/index.js";
import type { World } from "../../engine/index.js";

const ascending = (keys: Buffer[]) => keys.toSorted((left, right) => left.compare(right));

/** The notary contract with tokens to pay out. Its keys are not the first actor's, so that a guess would miss them. */
export function notaryOf(world: World) {
  const [admin, alice, bob, carol] = world.actors("admin", "alice", "bob", "carol");
  const usd = world.asset("USD");
  const notary = world.deploy("notary", "notary.wasm", {
    admin,
    token: usd,
    signer: carol.publicKey,
    guardians: ascending([bob.publicKey, carol.publicKey]),
    attester: carol.secp256k1.publicKey,
    validators: [bob, carol].map(({ secp256k1 }) => secp256k1.ethereumAddress),
    relayer: bob.secp256k1.compressed,
    passkey: carol.passkey,
  });
  usd.fund([alice, bob, notary], 10n ** 12n);
  return { admin, alice, bob, carol, users: [alice, bob], usd, notary, port: portOf(world, "a test") };
}
