// Other people's contracts. Each ships inside a crate, which `cargo info` downloads and unpacks without compiling it.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { fail, outputOf, place, root } from "./tools.mjs";

const CRATES = {
  "blend-contract-sdk@2.25.0": {
    "wasm/backstop.wasm": "c1f4502a757e25c611f5a159bc1ab0eef64085adac6c68123dca66e87faffbc2",
    "wasm/comet.wasm": "5d721fa580714291f6846fc01738e86d70acb47e449ea75312e272a0f7436dd8",
    "wasm/comet_factory.wasm": "bf7adb09076853eb3aa569278754111d86e161e35e7dc6a984ecde2b9d6700ae",
    "wasm/emitter.wasm": "438a5528cff17ede6fe515f095c43c5f15727af17d006971485e52462e7e7b89",
    "wasm/pool.wasm": "a41fc53d6753b6c04eb15b021c55052366a4c8e0e21bc72700f461264ec1350e",
    "wasm/pool_factory.wasm": "31328050548831f63d2b72e37bcfd0bb7371b7907135755dbe09ed434d755ca9",
  },
  "sep-40-oracle@1.4.0": {
    "src/testutils/mock_sep_40_oracle.wasm": "6571dab599a3bc2ee3877d78c1ab8edcfa9eda212e500a67ccbc132decb658cf",
  },
  "sep-41-token@1.4.0": {
    "src/testutils/mock_sep_41_token.wasm": "0203cccdd43052fd1284086f0e9c310255f095965635a7da658d938a46ac6755",
  },
};

/** Each goes to bench/published, and to the examples that use it. */
const EXAMPLES = {
  amm: ["comet"],
  lending: ["backstop", "comet", "emitter", "pool", "pool_factory", "mock_sep_40_oracle"],
};

function placesFor(file) {
  const examples = Object.keys(EXAMPLES).filter((example) => EXAMPLES[example].includes(basename(file, ".wasm")));
  const folders = [join("bench", "published"), ...examples.map((example) => join("examples", example))];
  return folders.map((folder) => join(folder, basename(file)));
}

export const PUBLISHED_FILES = Object.values(CRATES).flatMap((files) => Object.keys(files).flatMap(placesFor));

export function fetchPublished() {
  const sources = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry", "src");
  for (const [crate, files] of Object.entries(CRATES)) {
    outputOf("cargo", ["info", crate]);
    for (const [file, sha256] of Object.entries(files)) {
      const found = readdirSync(sources)
        .map((registry) => join(sources, registry, crate.replace("@", "-"), file))
        .find((path) => existsSync(path) && createHash("sha256").update(readFileSync(path)).digest("hex") === sha256);
      if (!found) fail(`${crate} under ${sources} has no ${file} with the expected hash.`);
      for (const to of placesFor(file)) place(found, join(root, to));
    }
  }
}
