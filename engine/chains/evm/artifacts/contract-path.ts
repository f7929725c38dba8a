export interface ContractPath {
  readonly path: string;
  readonly contractName: string | undefined;
}

/** Which contract of a file is wanted, and for what. */
export interface ContractChoice {
  readonly contractName: string | undefined;
  /** It will not be deployed, so an interface or an abstract contract will do. */
  readonly forCalls: boolean;
}

/** Reads "./Token.sol:Token", which is how Foundry names one contract of a file. The name may be left out. */
export function splitContractPath(text: string): ContractPath {
  const [, path = text, contractName] = /^(.+\.(?:sol|json)):([\w$]+)$/is.exec(text) ?? [];
  return { path, contractName };
}

export const isSolidityFile = (path: string): boolean => /\.sol$/i.test(path);
