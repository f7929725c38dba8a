// A compiled contract, whichever tool compiled it.

export type Hex = `0x${string}`;

export interface AbiParameter {
  readonly type: string;
  readonly name?: string;
  readonly components?: readonly AbiParameter[];
  readonly indexed?: boolean;
}

/** A function, a constructor, an event, an error, a fallback or a receive, as the ABI's JSON has it. */
export interface AbiItem {
  readonly type: string;
  readonly name?: string;
  readonly inputs?: readonly AbiParameter[];
  readonly outputs?: readonly AbiParameter[];
}

export type Abi = readonly AbiItem[];

/** The compiler's own description of where state variables lie. */
export interface StorageLayout {
  readonly storage: readonly StorageVariable[];
  readonly types: Readonly<Record<string, StorageType>> | null;
}

export interface StorageVariable {
  readonly label: string;
  /** In decimal. */
  readonly slot: string;
  /** In bytes, from the slot's least significant end. */
  readonly offset: number;
  /** A key of the layout's `types`. */
  readonly type: string;
}

export interface StorageType {
  /** "inplace", "mapping", "dynamic_array" or "bytes". */
  readonly encoding: string;
  readonly label: string;
  readonly numberOfBytes: string;
  readonly key?: string;
  readonly value?: string;
  readonly base?: string;
  readonly members?: readonly StorageVariable[];
}

/** A library that must be deployed before the contract that calls it. */
export interface LibraryLink {
  readonly library: Artifact;
  /** Where its address goes in the creation code, in bytes. */
  readonly offsets: readonly number[];
}

export interface CompiledContract {
  readonly name: string;
  readonly abi: Abi;
  /** It has zeros for its immutables and its libraries' addresses. "0x" if it is abstract, or the code is not known. */
  readonly deployedCode: Hex;
  readonly storageLayout: StorageLayout | undefined;
}

export interface Artifact extends CompiledContract {
  /** It has zeros for its libraries' addresses, which `linkedCode` fills in. */
  readonly creationCode: Hex;
  readonly links: readonly LibraryLink[];
  /** The absolute paths of the files that it rests on. The first is the one that was asked for. */
  readonly files: readonly string[];
  /** SHA-256 of its code and its libraries' code, in hex. It does not depend on where the files lie. */
  readonly hash: string;
  /** The other contracts and interfaces of its sources: those that it may create or call. Empty for a JSON artifact. */
  readonly related: readonly CompiledContract[];
}

/** The creation code, ready to deploy. `addressOf` deploys a library, or gives the address that it already has. */
export function linkedCode({ creationCode, links }: Artifact, addressOf: (library: Artifact) => Hex): Hex {
  const code = Buffer.from(creationCode.slice(2), "hex");
  for (const { library, offsets } of links) {
    const address = addressOf(library).slice(2);
    for (const offset of offsets) code.write(address, offset, "hex");
  }
  return `0x${code.toString("hex")}`;
}
