// The addon with overflow checks and debug assertions, under AddressSanitizer and its leak checker.
import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../bench/figures.js";

const ADDON = "sanitized-sandbox.node";

/** Builds it, and gives the environment in which Node loads it. */
export function buildSanitized(): NodeJS.ProcessEnv {
  const host = /host: (\S+)/.exec(execFileSync("rustc", ["-vV"], { encoding: "utf8" }))?.[1] ?? "";
  const target = join(ROOT, "sandbox/target");
  const addon = join(ROOT, "build", ADDON);
  const args = ["build", "--locked", "--profile", "sanitizer", "--features", "system-allocator", "--target", host];
  // Node is not built with it, so the C compiler's runtime is loaded first. The flags are not yet stable.
  const env = {
    ...process.env,
    RUSTC_BOOTSTRAP: "1",
    RUSTFLAGS: "-Zsanitizer=address -Zexternal-clangrt -Cforce-frame-pointers",
    CARGO_TARGET_DIR: target,
  };
  execFileSync("cargo", args, { cwd: join(ROOT, "sandbox"), env, stdio: "inherit" });
  copyFileSync(join(target, host, "sanitizer/libsquall_sandbox.so"), addon);
  return {
    SQUALL_SANDBOX: addon,
    LD_PRELOAD: execFileSync("cc", ["-print-file-name=libasan.so"], { encoding: "utf8" }).trim(),
    // Node has leaks of its own, so the reports decide and not the status.
    ASAN_OPTIONS: "detect_leaks=1:exitcode=0:abort_on_error=0:allocator_may_return_null=1:handle_segv=0",
  };
}

/** Any memory error, and the leaks that were allocated inside the addon. */
export function sanitizerFaults(output: string): string[] {
  const leaks = output.split(/\n(?=(?:Direct|Indirect) leak of)/).filter((it) => it.startsWith("Direct leak"));
  const errors = /ERROR: AddressSanitizer[^]{0,3000}/.exec(output) ?? [];
  return [...errors, ...leaks.map((it) => it.split("\n\n")[0] ?? "").filter((it) => it.includes(ADDON))];
}
