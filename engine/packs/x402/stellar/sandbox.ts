// The ledger that a facilitator is tested against.
import { randomBytes } from "node:crypto";
import {
  Account,
  Address,
  Asset,
  Keypair,
  Operation,
  type Transaction,
  TransactionBuilder,
  type xdr,
} from "@stellar/stellar-sdk/base";
import { Api, assembleTransaction, Server } from "@stellar/stellar-sdk/rpc";
import { Inconclusive } from "../../../chains/soroban/index.js";
import type { RpcServer } from "../../../chains/soroban/rpc/index.js";

export const FEE_FUNDS = 100_000n * 10_000_000n;

export interface PaymentToken {
  /** As CODE:ISSUER. */
  readonly name: string;
  readonly contract: string;
}

export class Sandbox {
  readonly rpc: Server;
  private readonly deployer = Keypair.random();

  constructor(readonly served: RpcServer) {
    this.rpc = new Server(served.url, { allowHttp: true });
    served.setBalance(this.deployer.publicKey(), FEE_FUNDS);
  }

  /** What the transaction would need, or undefined if it would fail. */
  async resourcesOf(transaction: Transaction): Promise<xdr.SorobanTransactionData | undefined> {
    const simulation = await this.rpc.simulateTransaction(transaction, undefined, "enforce");
    return Api.isSimulationSuccess(simulation) ? simulation.transactionData.build() : undefined;
  }

  async issue(name: string): Promise<PaymentToken> {
    const asset = new Asset(name.slice(0, -57), name.slice(-56));
    await this.send(Operation.createStellarAssetContract({ asset }));
    return { name, contract: asset.contractId(this.served.passphrase) };
  }

  async deploy(wasm: Uint8Array): Promise<string> {
    const uploaded = await this.send(Operation.uploadContractWasm({ wasm }));
    if (uploaded.type !== "scvBytes") throw new Inconclusive("the sandbox gave no hash for a contract's code");
    const terms = {
      address: new Address(this.deployer.publicKey()),
      wasmHash: uploaded.bytes.value,
      salt: randomBytes(32),
    };
    return Address.fromScVal(await this.send(Operation.createCustomContract(terms))).toString();
  }

  private async send(operation: xdr.Operation): Promise<xdr.ScVal> {
    const source: Account = await this.rpc.getAccount(this.deployer.publicKey());
    const builder = new TransactionBuilder(source, { fee: "100", networkPassphrase: this.served.passphrase });
    const draft = builder.addOperation(operation).setTimeout(0).build();
    const transaction = assembleTransaction(draft, await this.rpc.simulateTransaction(draft)).build();
    transaction.sign(this.deployer);
    const found = await this.rpc.getTransaction((await this.rpc.sendTransaction(transaction)).hash);
    if (found.status === Api.GetTransactionStatus.SUCCESS && found.returnValue) return found.returnValue;
    throw new Inconclusive(`a contract could not be put in the sandbox: ${found.status}`);
  }
}
