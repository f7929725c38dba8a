// Opens a function of the suite's: its code as it was compiled, and the variables that it has captured.
import type * as Inspector from "node:inspector";
import { createRequire } from "node:module";
import type * as t from "@babel/types";
import { isFunction, nodesIn, parseSource } from "../suite-code/source-file.js";
import { Closure, LocalScope } from "./scope.js";
import { NotUnderstood } from "./values.js";

/** The inspector names objects by ids of its own, so they are passed to it and back through a global. */
const HANDOVER = "$squallHandover";

const syntaxTrees = new Map<string, t.Function>();

function syntaxOf(source: string): t.Function {
  const parse = (text: string): t.Function | undefined => {
    try {
      return nodesIn(parseSource(text).program).find(isFunction);
    } catch {
      return undefined;
    }
  };
  const node = syntaxTrees.get(source) ?? parse(`(${source})`) ?? parse(`({${source}})`);
  if (!node || source.startsWith("class")) throw new NotUnderstood("a function that cannot be parsed");
  syntaxTrees.set(source, node);
  return node;
}

/** A session within the process opens no port, and answers at once. */
function capturedBy(code: object): object[] {
  const inspector = createRequire(import.meta.url)("node:inspector") as typeof Inspector;
  const session = new inspector.Session();
  const ask = (method: string, parameters: object): unknown => {
    let answer: unknown;
    session.post(method, parameters, (_, result) => (answer = result));
    return answer;
  };
  const handover = { code, scopes: [] as ArrayLike<{ readonly object: object }> };
  Reflect.set(globalThis, HANDOVER, handover);
  session.connect();
  try {
    const { result } = ask("Runtime.evaluate", {
      expression: `${HANDOVER}.code`,
    }) as Inspector.Runtime.EvaluateReturnType;
    const { internalProperties = [] } = ask("Runtime.getProperties", {
      objectId: result.objectId,
      ownProperties: true,
    }) as Inspector.Runtime.GetPropertiesReturnType;
    ask("Runtime.callFunctionOn", {
      objectId: internalProperties.find(({ name }) => name === "[[Scopes]]")?.value?.objectId,
      functionDeclaration: `function () { ${HANDOVER}.scopes = this; }`,
    });
    return Array.from(handover.scopes, ({ object }) => object);
  } finally {
    session.disconnect();
    Reflect.deleteProperty(globalThis, HANDOVER);
  }
}

export const closureOf = (code: object): Closure =>
  new Closure(syntaxOf(Function.prototype.toString.call(code)), new LocalScope(capturedBy(code)));
