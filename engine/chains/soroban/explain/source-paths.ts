// The paths in a Wasm's debug information.
import { isAbsolute } from "node:path";
import { displayPath } from "../../../core/location.js";

/** The standard library, and the crates that Cargo fetched. */
const OTHERS_SOURCE = /^\/rustc?\/|(^|[/\\])(registry[/\\]src|git[/\\]checkouts|rustlib)[/\\]|^library\//;
/** stellar-cli cuts the registry's folder from paths, which leaves its index and a crate, perhaps after the build's own folder. */
const CUT_REGISTRY = /(^|[/\\])[\w.-]+-[\da-f]{16}[/\\][\w-]+-\d+\.\d+\.\d/;

export const isOwnSource = (file: string): boolean =>
  file !== "" && !OTHERS_SOURCE.test(file) && !CUT_REGISTRY.test(file);

export const shownSource = (file: string): string => (isAbsolute(file) ? displayPath(file) : file);
