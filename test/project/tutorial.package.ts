// The manual's shell samples, typed as they stand, on the tarball.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { built, project } from "../support/project.js";
import { shell } from "../support/runner.js";

const blocksOf = (page: string) =>
  [
    ...built(page)
      .toString()
      .matchAll(/^```(\w*)\n([^]*?)^```/gm),
  ].map(([, language, text]) => ({ language, text }));

/** Each command must exit with 0, or as its comment says. */
const strictly = (commands: string) =>
  commands.replace(/^(.+?)(?: +# exits with (\d))?$/gm, (_, command: string, status = "0") => {
    return `${command}; [ $? = ${status} ] || exit 9`;
  });

test("the tutorial goes as it says, and then so do the shards of docs/guides/ci.md", async (t) => {
  const { folder, read } = project(t, { "squall-fuzz.tgz": built("build/squall-fuzz.tgz") });
  const blocks = [...blocksOf("docs/start/tutorial.md"), ...blocksOf("docs/guides/ci.md")];
  const script = blocks.map(({ language, text }) => {
    if (language === "ts") return `cat > token.squall.ts <<'END'\n${text}END\n`;
    return language === "sh" ? strictly(text) : "";
  });
  const { status, log } = await shell(script.join(""), folder, { npm_config_cache: join(folder, "cache") });
  assert.equal(status, 0, log);
  for (const { text } of blocks.filter(({ language }) => language === ""))
    for (const line of text.trimEnd().split("\n")) assert.ok(log.includes(line), `${line}\nis not in\n${log}`);
  assert.match(log, /invariant "conserved"[^]*fixed[^]*held/);
  assert.match(read("bug.rs"), /#\[test\]/);
  assert.ok(existsSync(join(folder, "corpus")));
});
