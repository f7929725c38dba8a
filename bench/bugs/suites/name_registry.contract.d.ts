// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface NameRegistry {
  assign(args: { name: string; new_owner: Address }): void;
  directory(): string[];
  in_use(): number;
  register(args: { owner: Address; name: string }): void;
  release(args: { name: string }): void;
  resolve(args: { name: string }): string | undefined;
}

export type NameRegistryConstructor = Record<string, never>;
