import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const PATH_WITHOUT_RUST = (process.env.PATH ?? "")
  .split(delimiter)
  .filter((folder) => !["cargo", "rustc", "rustup"].some((tool) => existsSync(join(folder, tool))))
  .join(delimiter);
