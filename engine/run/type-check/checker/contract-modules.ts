// The declarations that are written for one suite, from the specs of the code that its set-up used.
import type ts from "typescript";
import type { CheckRequest } from "../messages.js";
import { dialectOf } from "./dialects.js";
import { VIRTUAL } from "./library.js";

export const GLOBALS = `${VIRTUAL}globals.d.ts`;
/** The function through which an expression has the type `any`. */
export const UNTYPED = "$squallUntyped";

export const codeModule = (code: number): string => `${VIRTUAL}code/${code}.d.ts`;

/** The function through which a client has the types of any of these codes. */
export const clientFunction = (codes: readonly number[]): string => `$squallClient${codes.join("_")}`;

export const isFromSpec = (node: ts.Node | undefined): boolean =>
  node?.getSourceFile().fileName.startsWith(`${VIRTUAL}code/`) ?? false;

const exportOf = (code: number, name: string): string => `import("${codeModule(code)}").${name}`;

/** The check's own names start with a dollar sign, as no name from a spec does. */
const COMMON = `declare function ${UNTYPED}(value: unknown): any;
declare function require(name: string): any;
type $Text<Kind> = string & { readonly $names?: Kind };
interface $StepArgs { readonly [name: string]: unknown }
interface $StepValue { readonly $value?: unknown }
interface $AnyEventFields { readonly [name: string]: unknown }
type $Keys<Union> = Union extends unknown ? keyof Union : never;
type $Result<Union, Key> = Union extends unknown ? (Key extends keyof Union ? ReturnType<Union[Key]> : never) : never;
type $AnyOf<Union> = { readonly [Key in $Keys<Union>]?: (args?: any) => $Result<Union, Key> };
type $Upgradable<Own, Others> = { [Key in keyof Own]: (args?: any) => $Result<Own | Others, Key> };`;

/** A client keeps its methods through an upgrade, and then gives what the new code returns. */
export function methodsOf(code: number, { codes }: CheckRequest): string {
  const others = codes.flatMap(({ mayReplace }, other) => (mayReplace && other !== code ? other : []));
  const own = exportOf(code, "$Methods");
  return others.length > 0 ? `$Upgradable<${own}, ${others.map((it) => exportOf(it, "$Methods")).join(" | ")}>` : own;
}

/** By path. @param clients The sets of codes for which a `clientFunction` is called. */
export function contractModules(request: CheckRequest, clients: readonly (readonly number[])[]): Map<string, string> {
  const { codes, isAllCodeKnown } = request;
  const { packageName } = dialectOf(request.chain);
  const ofAny = (name: string): string => codes.map((_, code) => exportOf(code, name)).join(" | ");
  const clientOf = (code: number): string => `import("${packageName}").Contract<${methodsOf(code, request)}>`;
  const globals = [
    `declare function require(name: "${packageName}"): typeof import("${packageName}");`,
    COMMON,
    // A client that set-up did not make is for one of the codes that it used.
    `type $KnownMethods = ${isAllCodeKnown ? `$AnyOf<${ofAny("$Methods")}>` : "unknown"};`,
    `declare const $eventFields: ${isAllCodeKnown ? ofAny("$EventFields") : "any"};`,
    ...new Set(
      clients.map((it) => `declare function ${clientFunction(it)}(client: unknown): ${it.map(clientOf).join(" | ")};`),
    ),
  ];
  return new Map([
    [GLOBALS, globals.join("\n")],
    ...codes.map(({ source }, code) => [codeModule(code), source] as const),
  ]);
}
