// The lab contract on an RPC server, for tests that use the SDK.
import { createHash } from "node:crypto";
import { type TestContext } from "node:test";
import {
  Address,
  contract,
  Contract,
  Keypair,
  nativeToScVal,
  Operation,
  scValToNative,
  Transaction,
  xdr,
} from "@stellar/stellar-sdk";
import { built } from "./project.js";
import { network } from "./rpc.js";

export const u32 = (value: number) => xdr.ScVal.scvU32(value);
export const i128 = (value: bigint) => nativeToScVal(value, { type: "i128" });
export const addressOf = (key: Keypair) => new Address(key.publicKey()).toScVal();
export const actor = (name: string) =>
  Keypair.fromRawEd25519Seed(createHash("sha256").update(`squall actor ${name}`).digest());

export async function withLab(t: TestContext, options = {}) {
  const net = await network(t, options);
  const { server, served, networkPassphrase, funded, draft, send } = net;
  const admin = await funded();
  const alice = await funded();
  const upload = await server.prepareTransaction(
    await draft(admin, Operation.uploadContractWasm({ wasm: built("test/contracts/lab.wasm") })),
  );
  const wasmHash = Buffer.from(scValToNative((await send(upload, admin)).found.returnValue));
  const as = (key: Keypair) => ({
    rpcUrl: served.url,
    allowHttp: true,
    networkPassphrase,
    publicKey: key.publicKey(),
    ...contract.basicNodeSigner(key, networkPassphrase),
  });
  const deployment = await contract.Client.deploy({ admin: admin.publicKey() }, { ...as(admin), wasmHash });
  const { contractId } = (await deployment.signAndSend()).result.options;
  const client = (await contract.Client.from({ ...as(alice), contractId })) as any;
  const call = (name: string, ...args: xdr.ScVal[]) => new Contract(contractId).call(name, ...args);
  const prepared = async (name: string, ...args: xdr.ScVal[]) =>
    server.prepareTransaction(await draft(alice, call(name, ...args)));
  const balance = async (key: Keypair) => (await server.getAccountEntry(key.publicKey())).balance;
  /** The same transaction with other resources. */
  const edited = (transaction: Transaction, edit: (data: any, tx: any) => unknown) => {
    const json = transaction.toEnvelope().toJson() as any;
    edit(json.tx.tx.ext.v1, json.tx.tx);
    return new Transaction(xdr.TransactionEnvelope.fromJson(json), networkPassphrase);
  };
  return { ...net, admin, alice, client, contractId, as, call, prepared, balance, edited };
}
