// As much of node:test as the in-process tests use, on Mocha, for which Stryker knows which tests reach each mutant.
export function test(name, body) {
  globalThis
    .it(name, async () => {
      const cleanUps = [];
      try {
        await body({ after: (cleanUp) => cleanUps.push(cleanUp) });
      } finally {
        for (const cleanUp of cleanUps) await cleanUp();
      }
    })
    .timeout(0);
}
