export interface Genesis {
  readonly id: string;
  /** In base64. */
  readonly hash: string;
}

export interface Network {
  readonly genesis: Genesis;
  /** Its CAIP-2 name, which x402 uses. */
  readonly name: string;
  /** Only a public network has one. */
  readonly title: string | undefined;
}

const CAIP_LENGTH = 32;

const network = (genesis: Genesis, title?: string): Network => ({
  genesis,
  name: `algorand:${Buffer.from(genesis.hash, "base64").toString("base64url").slice(0, CAIP_LENGTH)}`,
  title,
});

export const MAINNET = network({ id: "mainnet-v1.0", hash: "wGHE2Pwdvd7S12BL5FaOP20EGYesN73ktiC1qzkkit8=" }, "MainNet");
export const TESTNET = network({ id: "testnet-v1.0", hash: "SGO1GKSzyE7IEPItTxCByw9x8FmnrCDexi9/cOUJOiI=" }, "TestNet");
const BETANET = network({ id: "betanet-v1.0", hash: "mFgazF+2uRS1tMiL9dsj01hJGySEmPN28B/TjjvpVW0=" }, "BetaNet");

export const networkOf = (genesis: Genesis): Network =>
  [MAINNET, TESTNET, BETANET].find((known) => known.genesis.hash === genesis.hash) ?? network(genesis);
