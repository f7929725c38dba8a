import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { commandLine } from "../../engine/wording/command-line.js";

const onWindows = (...words: string[]) => commandLine(["squall", ...words], "win32");

test("a POSIX shell reads back the words of a command", () => {
  const words = ["my suite", "it's", "$HOME", "`id`", '"', "a\\", "%PATH%", "", "*"];
  const printed = execFileSync("sh", ["-c", commandLine(["printf", "%s\\n", ...words], "linux")], { encoding: "utf8" });
  assert.equal(printed, `${words.join("\n")}\n`);
});

test("on Windows a command is one line for both shells, where there is one", () => {
  const lines: [string[], string][] = [
    [["run", "../a/b.squall.ts", "--seed", "17", "--no-guide"], "squall run ../a/b.squall.ts --seed 17 --no-guide"],
    [["my suites/a.squall.ts", "it's"], `squall "my suites/a.squall.ts" "it's"`],
    [["a&b", "x > 0 | y", "(^)", "a;b", "#1", "@all"], `squall "a&b" "x > 0 | y" "(^)" "a;b" "#1" "@all"`],
    [["U1,S7", "1..=30", "1kb", "007", "-a.b"], `squall "U1,S7" "1..=30" "1kb" "007" "-a.b"`],
    [["fee under 5%"], `squall "fee under 5%"`],
  ];
  for (const [words, line] of lines) assert.equal(onWindows(...words), line);
});

test("where the two shells differ, each has its own line", () => {
  const lines: [string, string, string][] = [
    ["$(calc)", "'$(calc)'", '"$(calc)"'],
    ["it's `x`", "'it''s `x`'", '"it\'s `x`"'],
    ['say "a&b"', `'say "a&b"'`, '"say ""a&b"""'],
    ["%PATH% x", "'%PATH% x'", '^%"PATH"^%" x"'],
    ["a b\\", "'a b\\'", '"a b\\\\"'],
    ["“it’s”", "'“it’’s”'", '"“it’s”"'],
  ];
  for (const [word, powerShell, cmd] of lines)
    assert.equal(onWindows(word), `(in PowerShell) squall ${powerShell}   (in cmd.exe) squall ${cmd}`);
});
