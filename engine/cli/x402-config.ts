// The suite that `squall x402 init` writes.
import type { TestFacilitatorOptions } from "../services/facilitator/test-facilitator.js";

const CHAINS = {
  stellar: {
    node: "It must use the sandbox as its RPC for stellar:testnet.",
    variables: { RPC_URL: "SQUALL_RPC_URL", SECRET_KEY: "SQUALL_FACILITATOR_SECRET" },
    given: "SQUALL_RPC_URL",
    asset: `"CODE:ISSUER", // the default is Testnet's USDC`,
    maxFee: "50_000, // the most that it should bid, in stroops",
  },
  algorand: {
    node: "It must use the embedded ledger as its algod for TestNet.",
    variables: { ALGOD_URL: "SQUALL_ALGOD_URL", AVM_PRIVATE_KEY: "SQUALL_FACILITATOR_SECRET" },
    given: "SQUALL_ALGOD_URL",
    asset: `"10458941", // the default is TestNet's USDC`,
    maxFee: "20_000, // the most that it should pay for a group, in microAlgos",
  },
};

/** On Windows a command is run by cmd.exe. */
function sampleCommand(variables: Readonly<Record<string, string>>): string {
  const settings = Object.entries(variables).map(([name, source]) =>
    process.platform === "win32" ? `set "${name}=%${source}%" &&` : `${name}=$${source}`,
  );
  return `'${settings.join(" ")} npm start'`;
}

const line = (name: string, value: string | undefined, example: string): string =>
  value === undefined ? `// ${name}: ${example},` : `${name}: ${JSON.stringify(value)},`;

export function configFor(options: Pick<TestFacilitatorOptions, "url" | "chain" | "command" | "algod">): string {
  const { url, chain = "stellar", command, algod } = options;
  const { node, variables, given, asset, maxFee } = CHAINS[chain];
  const realNode = `
    // A real node in its place, with SQUALL_ALGOD_TOKEN set, and a funded account's key in SQUALL_ALGOD_KEY.
    ${line("algod", algod, '"http://127.0.0.1:4001"')}
`;
  return `import { suite } from "squall-fuzz";
import { x402 } from "squall-fuzz/packs";

suite("facilitator", (context) => {
  x402(context, {
    chain: "${chain}",

    // Where it serves /verify, /settle and /supported. With a command and no URL, it is given a free PORT.
    ${line("url", url ?? (command === undefined ? "http://127.0.0.1:4022" : undefined), '"http://127.0.0.1:4022"')}

    // ${node} Unless Squall starts it, that is http://127.0.0.1:8000.
    // A command is given PORT, ${given}, SQUALL_ASSET, and a funded key in SQUALL_FACILITATOR_SECRET.
    ${line("command", command, sampleCommand(variables))}
${chain === "algorand" ? realNode : ""}
    // headers: { authorization: \`Bearer \${process.env.FACILITATOR_KEY}\` },
    // asset: ${asset}
    // otherAssets: "refused", // or "accepted"
    // maxFee: ${maxFee}
  });
});
`;
}
