// What of the workflows and the action can be tried with no tarball.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { built, project, ROOT } from "../support/project.js";
import { shell } from "../support/runner.js";
import { serving } from "../support/servers.js";

test("no job names a numbered runner image, as GitHub retires each of those", () => {
  const files = readdirSync(join(ROOT, ".github/workflows")).map((name) => `.github/workflows/${name}`);
  const images = [...files, "examples/ci/github-matrix.yml"]
    .flatMap((file) => Object.values<any>(parse(built(file).toString()).jobs))
    .flatMap((job) =>
      job["runs-on"] === "${{ matrix.os }}" ? job.strategy.matrix.include.map(({ os }: any) => os) : job["runs-on"],
    );
  assert.deepEqual(new Set(images), new Set(["ubuntu-latest", "macos-latest", "windows-latest"]));
});

/** A workspace with a small package in `vendor/`, and the action's first step. */
async function installer(t: TestContext) {
  const { folder } = project(t, { "package/dist/lib/cli.js": "", "other/readme": "", "page.tgz": "<html>" });
  await shell("mkdir vendor && tar -czf vendor/squall.tgz package && tar -czf other.tgz other", folder, {});
  const [{ run }] = parse(built("action.yml").toString()).runs.steps;
  const env = { RUNNER_TEMP: join(folder, "temp"), GITHUB_ACTION_PATH: ROOT, npm_config_allow_remote: "none" };
  async function install(PACKAGE: string, RELEASE = "") {
    const ran = await shell(run, folder, { ...env, PACKAGE, RELEASE });
    return {
      ...ran,
      isThere: existsSync(join(folder, "temp/squall-install/node_modules/squall-fuzz/dist/lib/cli.js")),
    };
  }
  const url = await serving(t, ({ url = "" }, response) => {
    if (url === "/v1/squall-fuzz.tgz") response.writeHead(302, { location: "/store?signed=1" }).end();
    else if (url === "/store?signed=1") response.end(readFileSync(join(folder, "vendor/squall.tgz")));
    else response.writeHead(404).end(url);
  });
  return { folder, install, url };
}

test("the action installs from its release, a URL and a path of any shape", async (t) => {
  const { folder, install, url } = await installer(t);
  const absolute = join(folder, "vendor/squall.tgz");
  const given = [
    "",
    `${url}/store?signed=1`,
    "vendor/squall.tgz",
    "./vendor/squall.tgz",
    absolute,
    pathToFileURL(absolute).href,
  ];
  for (const source of given)
    assert.deepEqual(await install(source, `${url}/v1`), { status: 0, log: "", isThere: true }, source);
});

test("the action says why a package cannot be had, keeps no earlier one, and quotes no URL", async (t) => {
  const { install, url } = await installer(t);
  const faults: [string, RegExp][] = [
    [`${url}/THEKEY?token=THEKEY`, /could not be downloaded[^]*404/],
    ["vendor/THEKEY.tgz", /neither a URL nor the path of a file/],
    ["page.tgz", /not a \.tgz file/],
    ["other.tgz", /not squall-fuzz\.tgz/],
  ];
  for (const [source, reason] of faults) {
    await install("vendor/squall.tgz");
    const { status, log, isThere } = await install(source);
    assert.deepEqual([status, isThere, log.includes("THEKEY")], [2, false, false], log);
    assert.match(log, reason);
  }
});
