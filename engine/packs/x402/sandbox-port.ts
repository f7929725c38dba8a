import { Inconclusive, SuiteError } from "../../core/index.js";
import type { X402Settings } from "./options.js";

const USUAL_PORT = 8000;

/** Serves a chain's sandbox where the facilitator will look for it. One that Squall starts is told where. */
export async function onSandboxPort<Server>(
  { rpcPort, command }: X402Settings,
  serve: (port: number) => Promise<Server>,
): Promise<Server> {
  try {
    return await serve(rpcPort ?? (command === undefined ? USUAL_PORT : 0));
  } catch (thrown) {
    if (!(thrown instanceof SuiteError)) throw thrown;
    throw new Inconclusive(`the sandbox's ${thrown.message.replace("--port", "`rpcPort`, or --rpc-port")}`);
  }
}
